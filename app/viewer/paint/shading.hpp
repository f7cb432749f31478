#pragma once

#include <vector>

#include "paint/cell_texture.hpp"
#include "play/showing.hpp"

namespace talus::viewer {

/// Towards the sun, which lights the scene from the side as it is first seen.
Vec3 sun_over(const Showing& showing);

/// What terrain.glsl needs to know of each cell: its share of the sun and of the sky, its steepness, and how
/// dry it looks.
class Shading {
 public:
  /// Cells further from a change keep their shade.
  static constexpr int reach = 8;

  explicit Shading(const Showing& showing);

  Texel operator()(Cell cell) const;

 private:
  /// A look towards the sun.
  struct Step {
    Cell offset;
    float inverse_distance;
  };

  const Showing* showing_;
  Eigen::Vector3f sun_;
  std::vector<Step> steps_;
  float patch_cells_;  ///< the size of the patches of dry and lush ground
};

/// Grain that repeats without a seam: clouds, their slope towards the sun, and specks.
CellTexture make_noise(const Vec3& sun);

}  // namespace talus::viewer
