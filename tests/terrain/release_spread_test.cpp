#include "terrain/release_spread.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "core/math.hpp"
#include "terrain/cell_sampler.hpp"

namespace talus {
namespace {

constexpr int draws = 20000;
const Box2 everywhere(Vec2::Constant(-infinity), Vec2::Constant(infinity));

/// From -10 to 10 both ways: level in the west, and falling by 60 degrees, so twice as large, east of x = 0.
Terrain ledge(std::optional<Cell> hole = {}) {
  const Grid grid{.columns = 11, .rows = 11, .cell_size = {2, 2}};
  PagedVector<double> heights(grid.size());
  for (std::size_t i = 0; i < heights.size(); ++i) {
    heights[i] = -std::numbers::sqrt3 * std::max(2 * static_cast<double>(i % 11) - 10, 0.0);
  }
  if (hole) heights[grid.index(*hole)] = no_value;
  return {grid, std::move(heights)};
}

/// Whether the share of starts that meet a condition is within four standard deviations of what is expected.
testing::AssertionResult has_share(const Spread& spread, double expected,
                                   const std::function<bool(const Vec2&)>& condition) {
  int count = 0;
  for (int n = 0; n < draws; ++n) {
    RandomStream random(1, n, Draw::place);
    count += condition(spread.place(n, random)) ? 1 : 0;
  }
  const double share = static_cast<double>(count) / draws;
  return testing::AssertionResult(std::abs(share - expected) <=
                                  4 * std::sqrt(expected * (1 - expected) / draws))
         << "the share is " << share;
}

bool is_east(const Vec2& at) {
  return at.x() > 0;
}

TEST(TakingTurns, GivesEachKindOfRockEachPoint) {
  RandomStream random(1, 0, Draw::place);
  for (std::size_t points = 1; points <= 6; ++points) {
    for (std::size_t kinds = 1; kinds <= 6; ++kinds) {
      std::vector<Vec2> places(points);
      for (std::size_t i = 0; i < points; ++i) places[i] = {static_cast<double>(i), 0};
      const Placement place = take_turns(places, kinds);
      std::set<std::pair<double, std::size_t>> pairs;
      for (std::size_t n = 0; n < points * kinds; ++n) pairs.emplace(place(n, random).x(), n % kinds);
      EXPECT_EQ(pairs.size(), points * kinds) << points << " points, " << kinds << " kinds";
    }
  }
}

TEST(Spread, AlongALineIsUniformByLengthOnTheSurface) {
  const Spread spread = spread_along(ledge(), std::vector<Polyline>{{{-5, 0.5}, {5, 0.5}, {5, 5.5}}});
  EXPECT_NEAR(spread.on_map, 15, 1e-12);
  EXPECT_NEAR(spread.on_surface, 20, 1e-12);
  EXPECT_TRUE(has_share(spread, 0.75, is_east));
  EXPECT_TRUE(has_share(spread, 0.25, [](const Vec2& at) { return at.y() > 0.5; }));
  EXPECT_TRUE(has_share(spread, 0.01, [](const Vec2& at) { return at.x() < -4.8; }));
}

TEST(Spread, WithinAPolygonIsUniformByAreaOnTheSurface) {
  const Polygon frame = {{{-5, -5}, {5, -5}, {5, 5}, {-5, 5}}, {{-3, -1}, {-1, -1}, {-1, 4}, {-3, 4}}};
  const Spread spread = spread_within(ledge(), {&frame, 1});
  EXPECT_NEAR(spread.on_map, 90, 1e-11);
  EXPECT_NEAR(spread.on_surface, 140, 1e-11);
  EXPECT_TRUE(has_share(spread, 100.0 / 140, is_east));
  EXPECT_TRUE(has_share(
      spread, 0, [](const Vec2& at) { return std::abs(at.x() + 2) < 1 && std::abs(at.y() - 1.5) < 2.5; }));
  EXPECT_TRUE(has_share(spread, 2.0 / 140, [](const Vec2& at) { return at.x() > 4 && at.y() > 4; }));
}

TEST(Spread, CoversAnyStarShapedPolygonExactly) {
  const Terrain terrain = ledge();
  for (int seed = 0; seed < 100; ++seed) {
    RandomStream random(seed, 0, Draw::place);
    const int corners = 3 + seed % 20;
    const double size = seed % 2 == 0 ? 9 : 0.01;
    const double way = seed % 3 == 0 ? -1 : 1;
    Polyline ring;
    for (int i = 0; i < corners; ++i) {
      const double angle = way * 2 * pi * i / corners;
      ring.emplace_back(Vec2(0.3, 0) +
                        size * random.uniform(0.1, 1) * Vec2(std::cos(angle), std::sin(angle)));
    }
    double twice_area = 0;
    for (int i = 0; i < corners; ++i) {
      const Vec2& next = ring[(i + 1) % corners];
      twice_area += way * (ring[i].x() * next.y() - ring[i].y() * next.x());
    }
    EXPECT_NEAR(spread_within(terrain, std::vector<Polygon>{{ring}}).on_map / twice_area, 0.5, 1e-6) << seed;
  }
}

TEST(Spread, OverAWideTerrainIsUniformAndIgnoresLaterChanges) {
  const Grid grid{.columns = 401, .rows = 11};
  PagedVector<double> heights(grid.size());
  grid.cells().for_each(
      [&](Cell cell) { heights[grid.index(cell)] = -std::numbers::sqrt3 * std::max(cell.column - 200, 0); });
  Terrain terrain(grid, heights);
  const Polygon frame = {{{-150.5, -4.5}, {150.5, -4.5}, {150.5, 4.5}, {-150.5, 4.5}},
                         {{70.2, 0.2}, {70.7, 0.2}, {70.7, 0.7}, {70.2, 0.7}}};
  const Spread within = spread_within(terrain, {&frame, 1});
  const Spread steep = spread_above_slope(terrain, 45);
  grid.cells().for_each([&](Cell cell) { terrain.set_height(cell, 0); });

  EXPECT_NEAR(within.on_map, 301 * 9 - 0.25, 1e-8);
  EXPECT_NEAR(within.on_surface, 3 * 150.5 * 9 - 0.5, 1e-8);
  EXPECT_TRUE(has_share(within, (2 * 150.5 * 9 - 0.5) / within.on_surface, is_east));
  EXPECT_TRUE(has_share(within, 2 * 5 * 9 / within.on_surface,
                        [](const Vec2& at) { return at.x() > 0 && at.x() < 5; }));
  EXPECT_NEAR(steep.on_surface, 2 * 200 * 10, 1e-8);
  EXPECT_TRUE(has_share(steep, 1, is_east));
  EXPECT_TRUE(has_share(steep, 0.025, [](const Vec2& at) { return at.x() > 195; }));
}

TEST(Spread, LeavesOutHolesAndWhatIsOffTheMap) {
  const Terrain terrain = ledge(Cell{2, 5});
  const Spread area = spread_within(terrain, std::vector<Polygon>{{{{-99, -99}, {99, -99}, {0, 99}}}});
  EXPECT_NEAR(area.on_map, 400 - 16, 1e-9);
  const Spread line = spread_along(terrain, std::vector<Polyline>{{{-1e6, 0.5}, {1e6, 0.5}}});
  EXPECT_NEAR(line.on_map, 20 - 4, 1e-6);
  for (const Spread* spread : {&area, &line}) {
    EXPECT_TRUE(has_share(*spread, 0, [&](const Vec2& at) { return std::isnan(terrain.height_at(at)); }));
  }
  EXPECT_FALSE(spread_within(terrain, std::vector<Polygon>{{{{20, 20}, {30, 20}, {30, 30}}}}).place);
  EXPECT_FALSE(spread_along(terrain, std::vector<Polyline>{{{-7, 0}, {-5, 1}}}).place);
}

TEST(Spread, AboveASlopeTakesOnlyWhatIsSteeper) {
  const Terrain terrain = ledge();
  EXPECT_NEAR(spread_above_slope(terrain, 61).steepest, 60, 1e-12);
  const Spread spread = spread_above_slope(terrain, 59.9);
  EXPECT_NEAR(spread.on_surface, 400, 1e-10);
  EXPECT_TRUE(has_share(spread, 1, is_east));
  EXPECT_TRUE(has_share(spread, 0.05, [](const Vec2& at) { return at.y() > 9; }));
  EXPECT_FALSE(spread_above_slope(terrain, 60.1).place);
}

Polygon rectangle(double west, double east) {
  return {{{west, -1}, {east, -1}, {east, 2}, {west, 2}}};
}

TEST(Spread, WithinPolygonsAndAboveASlopeTakesWhatIsBoth) {
  const Spread spread = spread_within(ledge(), std::vector<Polygon>{rectangle(-3, 5)}, 45);
  EXPECT_NEAR(spread.on_surface, 2 * 5 * 3, 1e-10);
  EXPECT_NEAR(spread.too_gentle, 3 * 3, 1e-10);
  EXPECT_TRUE(has_share(spread, 1, is_east));
  EXPECT_TRUE(has_share(spread, 0.2, [](const Vec2& at) { return at.x() > 4; }));
  // It only touches the steep ground.
  const Spread level = spread_within(ledge(), std::vector<Polygon>{rectangle(-3, 0)}, 45);
  EXPECT_FALSE(level.place);
  EXPECT_EQ(level.steepest, 0);
}

/// Cells of 1 x 3 m, from (-4, -1) to the east.
Spread over_a_row(const std::vector<double>& weights, std::optional<double> slope_above) {
  CellSampler sampler(ledge(), slope_above);
  sampler.measure({static_cast<int>(weights.size()), 1, weights, true,
                   [](const Vec2& cell) { return Vec2(cell.x() - 4, 3 * cell.y() - 1); }, everywhere});
  return std::move(sampler).spread();
}

TEST(Spread, WeightsMultiplyTheAreaOfTheSurface) {
  for (const double scale : {1e-300, 1.0, 3e8}) {
    std::vector<double> weights = {3, 3, 3, 3, 5, 1, 1, 1};
    for (double& weight : weights) weight *= scale;
    const Spread all = over_a_row(weights, {});
    EXPECT_NEAR(all.on_surface, 3 * (4 + 2 + 6), 1e-10);
    EXPECT_TRUE(has_share(all, (5 * 2 + 6.0) / (3 * 4 + 5 * 2 + 6), is_east));
    EXPECT_TRUE(
        has_share(over_a_row(weights, 45), 6.0 / (5 * 2 + 6), [](const Vec2& at) { return at.x() > 1; }));
  }
  EXPECT_FALSE(over_a_row({1, 1, 1, 1}, 45).place);
}

// The twin takes each cell as a polygon of its own. The cells are turned, mirrored, and from far smaller to
// far larger than the terrain's. In the last two cases they fit the terrain's.
TEST(Spread, OverARastersCellsIsThatOverTheirPolygons) {
  for (std::uint64_t seed = 0; seed < 14; ++seed) {
    RandomStream random(seed, 0, Draw::place);
    const Grid grid{.columns = 60, .rows = 50, .cell_size = {1, 1.5}};
    PagedVector<double> heights(grid.size());
    for (double& height : heights) height = random.uniform() < 0.01 ? no_value : 2 * random.uniform();
    const Terrain terrain(grid, std::move(heights));

    const double size = 0.2 * std::pow(1.7, static_cast<double>(seed));
    const bool fits = seed >= 12;
    const int count = seed < 6 || fits ? 45 : 7;
    Vec2 along = size * Vec2(random.uniform() + 0.1, random.uniform() - 0.5).normalized();
    Vec2 across = (seed % 2 == 0 ? 0.7 : -1) * Vec2(-along.y(), along.x());
    if (fits) {
      along = {seed % 2 == 0 ? 1 : 2, 0};
      across = {0, -1.5};
    }
    const auto to_local = [&](const Vec2& cell) -> Vec2 {
      return (cell.x() - count / 2.0) * along + (cell.y() - count / 2.0) * across;
    };
    std::vector<double> values;
    Spread twin;
    double whole = 0;
    double weight = 0;
    double weight_in_the_east = 0;
    CellBlock{{0, 0}, {count - 1, count - 1}}.for_each([&](Cell cell) {
      const double value = values.emplace_back(10 * random.uniform() - 3);
      if (value <= 0) return;
      const auto corner = [&](int right, int up) {
        return to_local(Vec2(cell.column + right, cell.row + up));
      };
      Polyline ring = {corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)};
      const Spread own = spread_within(terrain, std::vector<Polygon>{{ring}}, 35);
      twin.on_surface += own.on_surface;
      twin.on_map += own.on_map;
      twin.too_gentle += own.too_gentle;
      whole += std::abs(cross(along, across));
      weight += value * own.on_surface;
      Polyline east;
      keep_left_of(ring, {0, 0}, {0, -1}, east);
      if (east.size() >= 3)
        weight_in_the_east += value * spread_within(terrain, std::vector<Polygon>{{east}}, 35).on_surface;
    });

    CellSampler sampler(terrain, 35);
    sampler.measure({count, count, values, true, to_local, everywhere});
    const double share_on_map = sampler.cells_on_map() * std::abs(cross(along, across)) / whole;
    EXPECT_NEAR(share_on_map, (twin.on_map + twin.too_gentle) / whole, 1e-8) << seed;
    const Spread spread = std::move(sampler).spread();
    EXPECT_NEAR(spread.on_surface / twin.on_surface, 1, 1e-8) << seed;
    EXPECT_NEAR(spread.too_gentle / twin.too_gentle, 1, 1e-8) << seed;
    EXPECT_TRUE(has_share(spread, weight_in_the_east / weight, is_east)) << seed;
    EXPECT_TRUE(has_share(spread, 1, [&](const Vec2& at) { return slope_at(terrain, at) > 35; })) << seed;
  }
}

TEST(Spread, AlongALineTakesTheSlopeOfTheGroundAndNotOfTheLine) {
  const Spread spread = spread_along(ledge(), std::vector<Polyline>{{{-5, 0.5}, {5, 0.5}, {5, 5.5}}}, 45);
  EXPECT_NEAR(spread.on_surface, 10 + 5, 1e-10);
  EXPECT_NEAR(spread.too_gentle, 5, 1e-10);
  EXPECT_TRUE(has_share(spread, 1.0 / 3, [](const Vec2& at) { return at.y() > 0.5; }));
}

TEST(Slope, OnAnEdgeIsThatOfTheSteeperSide) {
  EXPECT_EQ(slope_at(ledge(), {-0.001, 1}), 0);
  for (const Vec2& point : {Vec2(0, 1), Vec2(0, 2), Vec2(10, 10), Vec2(3.3, -1.1)})
    EXPECT_NEAR(slope_at(ledge(), point), 60, 1e-12) << point.transpose();
}

}  // namespace
}  // namespace talus
