#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "paint/shading.hpp"
#include "paint/sight.hpp"

namespace talus::viewer {

/// Draws a terrain as a quadtree of tiles, which are made when they are first needed. The finest have the
/// very triangles that the rocks meet.
class TerrainPainter {
 public:
  explicit TerrainPainter(const Showing& showing);

  void note_changes(const CellRange& cells);
  void draw(const Sight& sight);

 private:
  /// The stride in cells, and the first column and row.
  using Key = std::array<int, 3>;
  struct Tile {
    gl::Shape shape = gl::Shape({4});
    Box3 bounds;
    double error = 0;  ///< m between it and the true surface, roughly
    std::uint64_t last_used = 0;
  };

  const Tile& tile(const Key& key);
  void measure(const Key& key, Tile& tile) const;
  void build(const Key& key, Tile& tile) const;
  std::vector<const Tile*> choose(const Sight& sight);
  void lay(const std::shared_ptr<const Drape>& drape);

  const Showing* showing_;
  Shading shading_;
  CellTexture relief_;
  std::optional<CellTexture> drape_texture_;
  std::shared_ptr<const Drape> drape_;
  std::array<std::optional<gl::Program>, 4> programs_;  ///< with and without shadows and a drape
  std::vector<Cell> reshaped_;                          ///< the squares of dams and ditches
  double base_;                                         ///< the height at which the walls round it end
  std::map<Key, Tile> tiles_;
  std::uint64_t pictures_ = 0;
};

}  // namespace talus::viewer
