#pragma once

#include "spheres/balls.hpp"

namespace talus::spheres {

/// Puts the balls on the face-centred lattice that keeps them furthest apart in this box. It is cubic for
/// 4 k^3 balls in a cube; otherwise it may be strained, and its vacancies are spread evenly. Whether the
/// balls are then clear of one another is the caller's to check.
void place_on_lattice(Balls& balls);

}  // namespace talus::spheres
