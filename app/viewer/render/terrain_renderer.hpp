#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "render/road_mesh.hpp"
#include "render/shading.hpp"
#include "render/view.hpp"

namespace talus::viewer {

/// Draws a terrain as a quadtree of tiles, which are made when they are first needed. The finest have the
/// same triangles that the rocks collide with.
class TerrainRenderer {
 public:
  explicit TerrainRenderer(const SceneState& state);

  void note_changes(const CellRange& cells);
  void draw(const View& view);
  /// Call it after the ground and the earthworks have been drawn, and before what stands on them.
  void draw_roads(const View& view);

 private:
  /// The stride in cells, and the first column and row.
  using Key = std::array<int, 3>;
  struct Tile {
    gl::VertexArray shape = gl::VertexArray({4});
    Box3 bounds;
    double error = 0;  ///< m between it and the true surface, roughly
    std::uint64_t last_used = 0;
  };

  const Tile& tile(const Key& key);
  void measure(const Key& key, Tile& tile) const;
  void build(const Key& key, Tile& tile) const;
  std::vector<const Tile*> select_tiles(const View& view);
  void set_overlay(const std::shared_ptr<const Overlay>& overlay);
  const gl::Program& use_program(const View& view, bool is_road);

  const SceneState* state_;
  Shading shading_;
  CellTexture relief_;
  CellTexture ground_;
  RoadMesh roads_;
  std::optional<CellTexture> overlay_texture_;
  std::shared_ptr<const Overlay> overlay_;
  std::map<std::string, gl::Program> programs_;  ///< by their defines
  std::vector<Cell> reshaped_;                   ///< the squares of dams and ditches
  double base_;                                  ///< the height of the foot of the walls round the terrain
  std::map<Key, Tile> tiles_;
  std::uint64_t pictures_ = 0;
};

}  // namespace talus::viewer
