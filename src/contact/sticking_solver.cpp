#include "contact/sticking_solver.hpp"

#include <algorithm>
#include <cmath>

#include "contact/friction_cone.hpp"
#include "core/math.hpp"

namespace talus {
namespace {

// An impulse along the line between two contacts does not move the body. This much compliance along that
// line, as a share of the inverse mass, picks the one that is nearest to the guess. The velocities err by
// about as much, and round-off would add more with less.
constexpr double compliance = 1e-8;
// A body that is wedged between two contacts needs endless impulses. They are taken for that if they exceed
// this multiple of the impulse that would stop the contacts of a point mass.
constexpr double wedging_factor = 10;

bool is_in_cone(const Vec3& impulse, const Vec3& normal, double friction) {
  const double pressing = impulse.dot(normal);
  return pressing > 0 && impulse.squaredNorm() <= (1 + square(friction)) * square(pressing);
}

Twist pushed(const InverseMass& inverse, const Twist& twist, const Vec3& arm, const Vec3& impulse) {
  return {twist.velocity + inverse.inverse_mass * impulse,
          twist.spin + inverse.inverse_inertia * arm.cross(impulse)};
}

/// The change in the velocity of the point at `arm`, for each unit of impulse at `pushed_arm`.
Mat3 response(const InverseMass& inverse, const Vec3& arm, const Vec3& pushed_arm) {
  Mat3 spins;
  for (int row = 0; row < 3; ++row) spins.row(row) = inverse.inverse_inertia.col(row).cross(pushed_arm);
  Mat3 matrix;
  for (int column = 0; column < 3; ++column) matrix.col(column) = spins.col(column).cross(arm);
  matrix.diagonal().array() += inverse.inverse_mass;
  return matrix;
}

/// The contact that closes fastest, or none if all open. Those that are `held` do not count. One at rest
/// does, so that a face which lies still is left to Gauss-Seidel, which spreads its load over all its
/// corners.
Constraint* fastest_closing(std::span<Constraint> contacts, const Twist& twist, double residual,
                            const Constraint* held, const Constraint* also_held = nullptr) {
  Constraint* closing = nullptr;
  double fastest = residual;
  for (Constraint& contact : contacts) {
    if (&contact == held || &contact == also_held) continue;
    const double rate = contact.normal.dot(velocity_of(contact, twist));
    if (rate >= fastest) continue;
    closing = &contact;
    fastest = rate;
  }
  return closing;
}

/// The motion of a body if the contact `pivot` sticks.
struct Pivoting {
  Pivoting(const InverseMass& its_inverse, const Twist& unpushed, const Constraint& contact)
      : inverse(its_inverse),
        pivot(contact),
        effective_mass(response(inverse, pivot.first_arm, pivot.first_arm).inverse()),
        impulse(-(effective_mass * velocity_of(pivot, unpushed))),
        twist(pushed(inverse, unpushed, pivot.first_arm, impulse)) {}

  /// Lets one more contact press, by Coulomb's law. What it feels of the body is the Schur complement.
  void press(const Constraint& contact, double residual) {
    const Mat3 coupling = response(inverse, pivot.first_arm, contact.first_arm);
    const Mat3 relief = effective_mass * coupling;
    const Mat3 axes = contact_axes(contact.normal);
    Mat3 felt = response(inverse, contact.first_arm, contact.first_arm) - coupling.transpose() * relief;

    // No motion changes the distance between the two, so a mismatch within the residual is let go.
    const Vec3 along = (contact.first_arm - pivot.first_arm).normalized();
    Vec3 velocity = velocity_of(contact, twist);
    if (std::abs(along.dot(velocity)) <= residual) velocity -= along.dot(velocity) * along;
    const Vec3 yielding = (compliance * inverse.inverse_mass) * along;
    felt += yielding * along.transpose();
    velocity -= along.dot(contact.impulse) * yielding;
    other_impulse =
        axes.transpose() * FrictionCone(axes * felt * axes.transpose())
                               .inelastic_impulse(axes * velocity, contact.friction, axes * contact.impulse);
    const Vec3 change = -(relief * other_impulse);
    impulse += change;
    twist =
        pushed(inverse, pushed(inverse, twist, contact.first_arm, other_impulse), pivot.first_arm, change);
  }

  const InverseMass& inverse;
  const Constraint& pivot;
  Mat3 effective_mass;
  Vec3 impulse;
  Twist twist;
  Vec3 other_impulse = Vec3::Zero();
};

/// Tries `pivot` as the contact that sticks. Sets `next` to the other contact that pressed, if any did.
bool solve_about(const InverseMass& inverse, Twist& twist, std::span<Constraint> contacts, Constraint& pivot,
                 double residual, Constraint*& next) {
  Pivoting motion(inverse, twist, pivot);
  next = fastest_closing(contacts, motion.twist, residual, &pivot);
  if (next != nullptr) {
    motion.press(*next, residual);
    const double stopping = velocity_of(pivot, twist).norm() + velocity_of(*next, twist).norm();
    if (!(inverse.inverse_mass * motion.other_impulse.norm() <= wedging_factor * stopping) ||
        fastest_closing(contacts, motion.twist, residual, &pivot, next) != nullptr) {
      return false;
    }
  }
  if (!is_in_cone(motion.impulse, pivot.normal, pivot.friction)) return false;
  for (Constraint& contact : contacts) contact.impulse.setZero();
  pivot.impulse = motion.impulse;
  if (next != nullptr) next->impulse = motion.other_impulse;
  twist = motion.twist;
  return true;
}

}  // namespace

bool has_stuck(const Constraint& contact) {
  return is_in_cone(contact.impulse, contact.normal, 0.98 * contact.friction);
}

bool solve_sticking(const InverseMass& inverse, Twist& twist, std::span<Constraint> contacts,
                    double residual) {
  const auto stuck = std::ranges::find_if(contacts, has_stuck);
  Constraint* first = stuck != contacts.end() ? &*stuck : fastest_closing(contacts, twist, residual, nullptr);
  Constraint* second = nullptr;
  Constraint* third = nullptr;
  return first != nullptr &&
         (solve_about(inverse, twist, contacts, *first, residual, second) ||
          (second != nullptr && solve_about(inverse, twist, contacts, *second, residual, third)));
}

}  // namespace talus
