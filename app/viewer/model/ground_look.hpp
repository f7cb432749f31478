#pragma once

#include <string>

#include "results/colour_scale.hpp"
#include "talus/scenario.hpp"

namespace talus::viewer {

/// How a class of ground looks where it is not steep.
struct GroundLook {
  static constexpr float smooth = 0;   ///< of one even colour
  static constexpr float grown = 0.5;  ///< with lush and dry patches, and bare on steep slopes
  static constexpr float stony = 1;

  Colour tint;
  float texture = grown;  ///< one of the three above, or between two
};

/// A scenario's own class looks like its base. Without one, it looks like the ground that is assumed.
GroundLook look_of(const Scenario& scenario, const std::string& ground);

}  // namespace talus::viewer
