#pragma once

#include "render/gl.hpp"
#include "render/view.hpp"

namespace talus::viewer {

/// The roads, as triangles on the ground. Each straight piece is a rectangle that reaches beyond its ends, in
/// which terrain.glsl paints a band with round ends. So bends and junctions have no gaps.
class RoadMesh {
 public:
  explicit RoadMesh(const SceneState& state);

  void note_changes(const CellRange& cells);
  /// Takes terrain.glsl with ROAD, in use.
  void draw(const gl::Program& program) const;

 private:
  void build();

  const SceneState* state_;
  gl::VertexArray shape_{{4, 4}};
  Box2 bounds_;
};

}  // namespace talus::viewer
