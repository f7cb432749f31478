#pragma once

#include "spheres/balls.hpp"
#include "talus/box.hpp"

namespace talus::spheres {

struct Start {
  Balls balls;
  double density = 0;  ///< kg/m3, for balls that come without a mass; 0 if nothing has set it yet
};

/// The balls of a spec at time 0, each in the box and clear of the others. Throws an InputError.
Start make_start(const BoxSpec& spec, const BoxOptions& options);

Arrangement arrangement_of(const BoxSpec& spec);

/// A ball with no radius gets one from the range `radii`.
Motion motion_of(const BallSpec& ball, const std::array<double, 2>& radii, std::uint64_t seed, Id id);
Turning turning_of(const BallSpec& ball);

}  // namespace talus::spheres
