#pragma once

#include "course.hpp"
#include "support/brute_force_depth.hpp"

namespace talus::bench {

/// m, over all frames of a slide.
struct Depths {
  double in_rock = 0;
  double in_ground = 0;
  double typical = 0;  ///< the median, over the frames, of the deepest of either
};

/// Judges any engine's frames by brute force, with none of Talus's own contact code.
Depths measure_depths(const Scene& scene, const Translation& translation, const Slide& slide,
                      test::Diagonals diagonals);

}  // namespace talus::bench
