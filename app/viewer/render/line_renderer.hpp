#pragma once

#include <map>
#include <vector>

#include "geometry/oriented_box.hpp"
#include "render/gl.hpp"
#include "render/view.hpp"

namespace talus::viewer {

/// Draws lines and translucent surfaces: paths, contact markers, OBB trees, fences, outlines and a box's
/// walls.
class LineRenderer {
 public:
  explicit LineRenderer(const SceneState& state);

  /// Call it after everything opaque has been drawn.
  void draw(const View& view);

 private:
  void set_path_colours(const DisplayOptions& display) const;
  void draw_paths(const View& view);
  void add_box_trees(const View& view, FloatBuffer& lines);
  void draw_vertices(const FloatBuffer& vertices, GLenum mode, double width, double depth_bias = 0);

  const SceneState* state_;
  gl::Program line_program_;
  gl::Program path_program_;
  gl::VertexArray scratch_{{3, 4}};
  std::vector<gl::VertexArray> paths_;  ///< in full chunks, each of which is uploaded once
  std::size_t uploaded_points_ = 0;
  std::map<std::size_t, std::vector<std::vector<OrientedBox>>> box_trees_;  ///< by model
};

}  // namespace talus::viewer
