#include "terrain/splits.hpp"

#include <cmath>

#include "core/math.hpp"

namespace talus {
namespace {

/// The heights of a square's corner, and of its two neighbours outside the square.
struct SquareCorner {
  double height = 0;
  double beyond_column = 0;  ///< NaN in a hole or off the map
  double beyond_row = 0;
};

struct Diagonal {
  SquareCorner from;
  SquareCorner to;

  double middle() const { return (from.height + to.height) / 2; }
};

/// The sum of the two second differences at a corner, positive in a hollow. One that lacks a height is 0.
double bend_at(const SquareCorner& corner, double next_in_row, double next_in_column) {
  const double along_row = corner.beyond_column - 2 * corner.height + next_in_row;
  const double along_column = corner.beyond_row - 2 * corner.height + next_in_column;
  return (std::isnan(along_row) ? 0 : along_row) + (std::isnan(along_column) ? 0 : along_column);
}

/// Whether the diagonal leads down from a corner that has no lower neighbour in its row or its column.
bool is_only_way_down(const Diagonal& diagonal, const Diagonal& other) {
  const SquareCorner& upper = diagonal.from.height > diagonal.to.height ? diagonal.from : diagonal.to;
  return diagonal.from.height != diagonal.to.height && upper.height <= other.from.height &&
         upper.height <= other.to.height && !(upper.beyond_column < upper.height) &&
         !(upper.beyond_row < upper.height);
}

}  // namespace

PagedVector<Split> split_squares(const Grid& grid, std::span<const double> heights) {
  const auto height = [&](Cell cell) { return grid.contains(cell) ? heights[grid.index(cell)] : no_value; };
  PagedVector<Split> splits(grid.size(), Split::no_surface);
  grid.squares().for_each([&](Cell square) {
    const auto corner = [&](int east, int north) {
      const Cell cell{square.column + east, square.row + north};
      return SquareCorner{heights[grid.index(cell)], height({cell.column + 2 * east - 1, cell.row}),
                          height({cell.column, cell.row + 2 * north - 1})};
    };
    const Diagonal rising{corner(0, 0), corner(1, 1)};
    const Diagonal falling{corner(1, 0), corner(0, 1)};
    if (std::isnan(rising.middle() + falling.middle())) return;
    const double bend = bend_at(rising.from, falling.from.height, falling.to.height) +
                        bend_at(rising.to, falling.to.height, falling.from.height) +
                        bend_at(falling.from, rising.from.height, rising.to.height) +
                        bend_at(falling.to, rising.to.height, rising.from.height);
    // A way down stays open even where the ground bulges, so that no hollow is made that the cells lack.
    const bool takes_lower =
        bend >= 0 || is_only_way_down(rising, falling) || is_only_way_down(falling, rising);
    const double excess = rising.middle() - falling.middle();
    const bool rises = takes_lower ? excess < 0 : excess > 0;
    splits[grid.index(square)] = rises ? Split::south_west_to_north_east : Split::north_west_to_south_east;
  });
  return splits;
}

}  // namespace talus
