#include "terrain/generate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "terrain/release_spread.hpp"

namespace talus {
namespace {

double height_at(const Terrain& terrain, double x, double y) {
  return terrain.height_at(terrain.grid().to_local({x, y}));
}

Terrain as_terrain(Relief relief) {
  return {relief.grid, std::move(relief.heights)};
}

TEST(GeneratedGrid, HasCentresFromTheOriginToAtLeastItsSize) {
  const Grid grid = generated_grid({2.1, 1}, 0.3);
  EXPECT_EQ(grid.columns, 8);
  EXPECT_EQ(grid.rows, 5);
  EXPECT_EQ(grid.south_west, Vec2(0, 0));
}

TEST(GeneratedPlane, FallsTowardsItsAspect) {
  for (const double aspect : {0, 30, 90, 135, 180, 270, 360, -45, -360}) {
    const Terrain plane = as_terrain(generate_plane({20, 10}, 2, 35, aspect));
    const double along = 7.3 * std::sin(radians(aspect)) + 4.1 * std::cos(radians(aspect));
    EXPECT_NEAR(height_at(plane, 7.3, 4.1), -std::tan(radians(35)) * along, 1e-12) << aspect;
  }
}

TEST(GeneratedPlane, IsExactlyLevelAcrossAFallAlongAnAxis) {
  const Terrain east = as_terrain(generate_plane({20, 1000}, 2, 35, 90));
  EXPECT_EQ(height_at(east, 6, 0), height_at(east, 6, 1000));
  const Terrain south = as_terrain(generate_plane({1000, 20}, 2, 35, 180));
  EXPECT_EQ(height_at(south, 0, 6), height_at(south, 1000, 6));
}

TEST(GeneratedMountain, HasACliffAGullyAFanAndAFloor) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    const Terrain mountain = as_terrain(generate_mountain({1000, 700}, 5, seed));
    EXPECT_GT(spread_above_slope(mountain, 55).on_surface, 10000);
    double gully = infinity;
    double fan = -infinity;
    for (int y = 340; y <= 440; y += 5) {
      gully = std::min(gully, height_at(mountain, 100, y));
      fan = std::max(fan, height_at(mountain, 350, y));
    }
    EXPECT_LT(gully + 30, std::min(height_at(mountain, 100, 280), height_at(mountain, 100, 500)));
    EXPECT_GT(fan - 10, height_at(mountain, 350, 250));
    EXPECT_NEAR(height_at(mountain, 650, 350), height_at(mountain, 820, 350), 3);
  }
}

TEST(GeneratedMountain, KeepsItsFormAtAnySizeAndChangesWithItsSeed) {
  const Terrain large = as_terrain(generate_mountain({1000, 700}, 50));
  const Terrain small = as_terrain(generate_mountain({100, 70}, 2.5));
  for (int x = 0; x <= 100; x += 5)
    EXPECT_NEAR(10 * height_at(small, x, 30), height_at(large, 10 * x, 300), 1e-9);
  EXPECT_NE(generate_mountain({100, 70}, 10, 1).heights, generate_mountain({100, 70}, 10, 2).heights);
}

}  // namespace
}  // namespace talus
