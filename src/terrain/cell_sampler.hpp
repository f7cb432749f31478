#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/shared_vector.hpp"
#include "terrain/surface_sampling.hpp"

namespace talus {

/// A raster whose cells above 0 shed rocks. Its grid need not be the terrain's.
struct SourceCells {
  int columns = 0;
  int rows = 0;
  std::span<const double> values;  ///< row by row
  bool is_weighted = false;        ///< whether the density of starts is in proportion to the values
  /// From a column and a row, which are whole at the corners of cells. NaN where there is no such place.
  std::function<Vec2(const Vec2&)> to_local;
  Box2 on_map;  ///< columns and rows, beyond which the terrain does not reach
};

/// Draws points over the surface within a raster's cells.
///
/// It cuts the raster into blocks of 32 x 32 parts. A part is a cell, or a piece of one if the cells are much
/// larger than the terrain's. Only the blocks need to be in memory. The parts' chances are a long array, of
/// which a draw reads one page. It then cuts that one part into triangles again.
class CellSampler {
 public:
  /// `slope_above` is in degrees.
  CellSampler(Terrain terrain, std::optional<double> slope_above);

  /// To be called once.
  void measure(const SourceCells& cells);

  /// How many of the source cells lie on the surface, and not off the map or over holes.
  double cells_on_map() const { return cells_on_map_; }
  Spread spread() &&;

  /// It leaves out the chances, so that processes can share those in a file.
  void serialize(auto& archive) { archive(filter_, blocks_, cells_on_map_, chance_count_); }
  std::size_t chance_count() const { return chance_count_; }
  SharedVector<float>& chances() { return chances_; }

 private:
  struct Block {
    std::array<Vec2, 4> corners;  ///< in the local frame, row by row
    Vec2 first_cell;              ///< in the raster's columns and rows
    Vec2 size;                    ///< the same
    std::size_t first_chance = 0;

    /// A point in it, from shares of its two sides.
    Vec2 at(const Vec2& share) const;
    void outline_of(std::size_t part, Polyline& ring) const;
  };

  void find_blocks(const SourceCells& cells, const Box2& within, std::vector<Block>& found) const;
  void measure_block(const SourceCells& cells, const Block& block, std::span<float> chances);
  Vec2 draw(RandomStream& random) const;

  Terrain terrain_;
  SlopeFilter filter_;
  WeightedChoice<Block> blocks_;
  SharedVector<float> chances_;  ///< of each part, within its block
  std::size_t chance_count_ = 0;
  double cells_on_map_ = 0;
};

}  // namespace talus
