#pragma once

#include <array>
#include <map>
#include <vector>

#include "geometry/oriented_box.hpp"
#include "paint/gl.hpp"
#include "paint/sight.hpp"

namespace talus::viewer {

/// Draws all that is thin or lets the light through: paths, marks, boxes, nets and walls.
class LinePainter {
 public:
  explicit LinePainter(const Showing& showing);

  /// After all that is solid.
  void draw(const Sight& sight);

 private:
  void draw_paths(const Sight& sight);
  void add_box_trees(const Sight& sight, Floats& lines);
  void paint(const Floats& vertices, GLenum mode, double width, double pull = 0);

  const Showing* showing_;
  gl::Program ink_program_;
  gl::Program path_program_;
  gl::Shape scratch_{{3, 4}};
  std::vector<gl::Shape> paths_;  ///< in pieces of equal length, which never change
  std::size_t sealed_points_ = 0;
  std::map<std::size_t, std::vector<std::vector<OrientedBox>>> box_trees_;  ///< by model
};

}  // namespace talus::viewer
