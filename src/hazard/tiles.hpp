#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "terrain/grid.hpp"

namespace talus {

/// The maps keep their cells in square tiles, which exist only where rocks came.
class Tiling {
 public:
  static constexpr int side = 16;
  static constexpr std::size_t cells = std::size_t{side} * side;

  explicit Tiling(const Grid& grid)
      : columns_((grid.columns + side - 1) / side), rows_((grid.rows + side - 1) / side) {}

  std::size_t size() const { return columns_ * rows_; }
  std::size_t tile_of(Cell cell) const {
    return static_cast<std::size_t>(cell.row) / side * columns_ +
           static_cast<std::size_t>(cell.column) / side;
  }
  static std::size_t place_in_tile(Cell cell) {
    return static_cast<std::size_t>(cell.row) % side * side + static_cast<std::size_t>(cell.column) % side;
  }
  /// It may lie beyond the grid's edge.
  Cell cell_at(std::size_t tile, std::size_t place) const {
    return {static_cast<int>(tile % columns_ * side + place % side),
            static_cast<int>(tile / columns_ * side + place / side)};
  }

 private:
  std::size_t columns_;
  std::size_t rows_;
};

/// A set of the cells of one tile, with one bit for each.
struct TileMask {
  std::array<std::uint16_t, Tiling::side> rows{};

  void add(const TileMask& other) {
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] |= other.rows[i];
  }
  TileMask without(const TileMask& other) const {
    TileMask rest;
    for (std::size_t i = 0; i < rows.size(); ++i) rest.rows[i] = rows[i] & ~other.rows[i];
    return rest;
  }
  /// Calls `visit` with the place of each cell in its tile.
  void for_each(const auto& visit) const {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (unsigned bits = rows[i]; bits != 0; bits &= bits - 1)
        visit(i * Tiling::side + std::countr_zero(bits));
    }
  }
};

}  // namespace talus
