#pragma once

#include <span>

#include "contact/constraint.hpp"

namespace talus {

/// Whether a contact's impulse lies well inside its friction cone, so that it is likely to go on sticking.
bool has_stuck(const Constraint& contact);

/// Solves the contacts of one body with the ground in closed form, where one of them sticks and at most one
/// more presses. The body then turns about a corner or an edge. Gauss-Seidel needs dozens of passes for an
/// edge, as its two ends can push against one another without moving the body.
///
/// It sets `twist` and each `impulse`, or returns false and changes nothing if it finds no such solution. Any
/// further contact must open faster than `residual` (m/s).
bool solve_sticking(const InverseMass& inverse, Twist& twist, std::span<Constraint> contacts,
                    double residual);

}  // namespace talus
