#pragma once

#include <cstdint>

#include "core/vector.hpp"

/// What the solvers of contacts are given.
namespace talus {

/// The inverse mass and inertia of a body, in the map's axes.
struct InverseMass {
  double inverse_mass = 0;
  Mat3 inverse_inertia;
};

struct Twist {
  Vec3 velocity;
  Vec3 spin;
};

/// In a contact, the ground has this number in place of a second body's.
inline constexpr std::uint32_t ground_body = UINT32_MAX;

/// A contact between two bodies, or between `first` and the ground. Vectors are along the map's axes.
struct Constraint {
  std::uint32_t first;
  std::uint32_t second;
  Vec3 first_arm;
  Vec3 second_arm;
  Vec3 normal;  ///< into `first`
  double friction;
  Vec3 bias;     ///< m/s, added to the contact's relative velocity in the constraint
  Vec3 impulse;  ///< N s, on `first`: the initial guess
};

/// At a contact with the ground, with its bias.
inline Vec3 velocity_of(const Constraint& contact, const Twist& twist) {
  return twist.velocity + twist.spin.cross(contact.first_arm) + contact.bias;
}

}  // namespace talus
