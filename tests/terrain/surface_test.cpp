#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/math.hpp"
#include "terrain/terrain.hpp"

namespace talus {
namespace {

/// The height in the middle of one square, whose corners are given as south-west, south-east, north-west,
/// north-east.
double middle_of(PagedVector<double> corners) {
  return Terrain({.columns = 2, .rows = 2}, std::move(corners)).height_at({-0.5, -0.5});
}

/// 12 x 12 cells of 1 m, with the height that `ground` gives for a column and a row.
Terrain sampled(const auto& ground) {
  const Grid grid{.columns = 12, .rows = 12};
  PagedVector<double> heights(grid.size());
  for (int row = 0; row < 12; ++row) {
    for (int column = 0; column < 12; ++column) heights[grid.index({column, row})] = ground(column, row);
  }
  return {grid, std::move(heights)};
}

TEST(Surface, TakesTheLowerDiagonalWhereItCannotSeeABend) {
  EXPECT_EQ(middle_of({10, 0, 2, 11}), 1);
  EXPECT_EQ(middle_of({0, 10, 11, 2}), 1);
}

TEST(Surface, FollowsAGullyOrARidgeAlongEitherDiagonal) {
  for (const double bank : {3.0, -3.0}) {
    for (const bool is_mirrored : {false, true}) {
      const auto across = [&](int column) { return is_mirrored ? 11 - column : column; };
      const Terrain terrain = sampled([&](int column, int row) {
        return bank * std::abs(across(column) - row) + 0.5 * (across(column) + row);
      });
      for (int i = 0; i < 11; ++i) {
        const Vec2 middle =
            (terrain.grid().centre({across(i), i}) + terrain.grid().centre({across(i + 1), i + 1})) / 2;
        EXPECT_DOUBLE_EQ(terrain.height_at(middle), i + 0.5) << bank << " " << is_mirrored << " " << i;
      }
    }
  }
}

TEST(Surface, HasNoHollowThatItsCellsLack) {
  std::mt19937 random(7);
  int hollows = 0;
  for (int round = 0; round < 200; ++round) {
    const Terrain terrain =
        sampled([&](int column, int /*row*/) { return 0.3 * column + 1e-9 * static_cast<double>(random()); });
    const Grid& grid = terrain.grid();
    for (int row = 1; row < 11; ++row) {
      for (int column = 1; column < 11; ++column) {
        const Vec2 centre = grid.centre({column, row});
        const double height = terrain.height({column, row});
        bool has_lower_cell = false;
        bool has_way_down = false;
        for (const Cell step : {Cell{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}) {
          has_lower_cell |= terrain.height({column + step.column, row + step.row}) < height;
          has_way_down |= terrain.height_at(centre + 0.1 * Vec2(step.column, step.row)) < height;
        }
        ASSERT_EQ(has_way_down, has_lower_cell) << round << ": " << column << ", " << row;
        hollows += has_lower_cell ? 0 : 1;
      }
    }
  }
  EXPECT_GT(hollows, 500) << "real hollows stay";
}

TEST(Surface, IsMissingWhereACornerIsAndBeyondTheOutermostCentres) {
  EXPECT_TRUE(std::isnan(middle_of({1, 1, 1, no_value})));
  const Terrain terrain({.columns = 2, .rows = 2}, {1, 2, 3, 4});
  EXPECT_EQ(terrain.height_at({0, 0}), 4);
  EXPECT_EQ(terrain.height_at({-1, -1}), 1);
  EXPECT_TRUE(std::isnan(terrain.height_at({1e-9, 0})));
}

TEST(LocalFrame, IsTheSameWhereverTheMapLies) {
  const Grid near{.columns = 31, .rows = 20, .cell_size = {0.3, 0.7}};
  Grid far = near;
  far.south_west = {2600000, 5200000};
  EXPECT_EQ(near.to_local({1.234, 5.678}), far.to_local({2600001.234, 5200005.678}));
  EXPECT_EQ(far.cell_at(far.to_local({2600000.44, 5200000.36})), (Cell{1, 1}));
  EXPECT_EQ(far.cell_at(far.to_local({2600000.46, 5200000.34})), (Cell{2, 0}));
}

}  // namespace
}  // namespace talus
