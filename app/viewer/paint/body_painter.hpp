#pragma once

#include <optional>
#include <vector>

#include "paint/gl.hpp"
#include "paint/sight.hpp"

namespace talus::viewer {

/// Draws rocks, balls, obstacles, earthworks and trees.
class BodyPainter {
 public:
  explicit BodyPainter(const Showing& showing);

  /// Comes before the other two in each picture.
  void place(const Sight& sight);
  void cast_shadows(const Sight& sight) const;
  void draw(const Sight& sight) const;

 private:
  struct Solid {
    explicit Solid(const Mesh& mesh, double its_grain);

    gl::Shape shape{{3}, {3, 3, 4, 3}};
    float grain;  ///< repeats of the noise along a length of 1
  };
  struct Kind {
    Solid fine;  ///< a ball's only casts its shadow
    std::optional<Solid> coarse;
  };

  void place_rocks(const Sight& sight);
  void plant_trees(const Sight& sight);

  const Showing* showing_;
  gl::Program solid_program_;
  gl::Program shadow_program_;
  gl::Program ball_program_;
  std::vector<Kind> kinds_;
  std::vector<Solid> fixed_;
  std::vector<Solid> tree_parts_;  ///< trunks, and the crowns of conifers and of others
  std::optional<Vec3> planted_round_;
  gl::Shape balls_{{2}, {4, 4, 3}};
};

}  // namespace talus::viewer
