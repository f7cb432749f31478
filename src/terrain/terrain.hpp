#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/shared_vector.hpp"
#include "core/vector.hpp"
#include "terrain/grid.hpp"
#include "terrain/splits.hpp"

namespace talus {

/// An index into a scene's ground classes.
using Zone = std::uint8_t;

/// How far the hard surface lies below the terrain for one body, in the zones that are soft.
struct Sinking {
  double depth = 0;
  std::bitset<256> zones;
};

class Earthworks;

/// The ground: a surface of triangles through the cells' centres. All points are in the grid's local frame.
/// A copy takes no memory until it is changed.
class Terrain {
 public:
  /// Heights and zones are in the order of Grid::index. A height of NaN is a hole; no zones means zone 0
  /// everywhere. The grid has at least 2 x 2 cells.
  Terrain(Grid grid, PagedVector<double> heights, PagedVector<Zone> zones = {});

  /// What it holds for each cell.
  struct Cells {
    SharedVector<double> heights;
    SharedVector<Zone> zones;
    SharedVector<Split> splits;
  };
  Cells cells() const { return {heights_, zones_, splits_}; }
  /// From the cells of another terrain on this grid, without a look at any.
  Terrain(Cells cells, Grid grid)
      : grid_(std::move(grid)),
        heights_(std::move(cells.heights)),
        zones_(std::move(cells.zones)),
        splits_(std::move(cells.splits)) {}

  const Grid& grid() const { return grid_; }
  double height(Cell cell) const { return heights_[grid_.index(cell)]; }
  /// Squares keep their diagonals, so this must neither make a hole nor fill one.
  void set_height(Cell cell, double height) { heights_.set(grid_.index(cell), height); }
  Vec3 corner(Cell cell) const {
    const Vec2 centre = grid_.centre(cell);
    return {centre.x(), centre.y(), height(cell)};
  }
  /// The same, lowered to the hard surface. Corners of a dam's or a ditch's squares are not lowered.
  Vec3 corner(Cell cell, const Sinking& sinking) const;
  Zone zone_at(const Vec2& point) const {
    return earthworks_ ? built_zone_at(point) : natural_zone_at(point);
  }
  Zone natural_zone_at(const Vec2& point) const {
    return zones_.empty() ? 0 : zones_[grid_.index(grid_.cell_at(point))];
  }

  /// Gives cells a zone of fresh rock, on which no tree stands.
  void lay_bare(std::span<const Cell> cells, Zone zone);
  bool is_bare(const Vec2& point) const { return bare_zones_.any() && bare_zones_[natural_zone_at(point)]; }

  /// A square outside the grid has no surface.
  Split split(Cell square) const {
    return grid_.contains(square) ? splits_[grid_.index(square)] : Split::no_surface;
  }
  /// The cells at the corners of a square's two triangles, anticlockwise from above, the southern one first.
  std::array<std::array<Cell, 3>, 2> triangles(Cell square) const;

  /// The height of the surface; NaN over a hole or off the map.
  double height_at(const Vec2& point) const;
  /// The height of the surface or, over a hole, of its rim: a blend of the nearest heights to the north,
  /// east, south and west that continues a plane exactly. Infinite where there are none.
  double rim_height_at(const Vec2& point) const;

  /// Adds dams and ditches, which replace the triangles of some squares. The heights of those squares must
  /// not change afterwards. height(), corner() and triangles() still give the natural ground.
  void build(std::shared_ptr<const Earthworks> earthworks) { earthworks_ = std::move(earthworks); }
  const Earthworks* earthworks() const { return earthworks_.get(); }
  bool is_reshaped(Cell square) const;
  /// The dam or ditch at a point, as its index among the scenario's barriers.
  std::optional<std::size_t> earthwork_at(const Vec2& point) const;

 private:
  Zone built_zone_at(const Vec2& point) const;

  Grid grid_;
  SharedVector<double> heights_;
  SharedVector<Zone> zones_;
  std::bitset<256> bare_zones_;
  SharedVector<Split> splits_;
  std::shared_ptr<const Earthworks> earthworks_;
};

}  // namespace talus
