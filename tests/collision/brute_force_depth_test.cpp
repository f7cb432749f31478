#include "support/scenes.hpp"

// The reference that checks the engine's penetration is itself checked here, on poses of known depth.
namespace talus::test {
namespace {

constexpr double exact = 1e-10;

double depth_of(const Terrain& terrain, const Solid& solid, const Vec3& centre,
                const Quat& orientation = Quat::Identity(), double scale = 1) {
  return BruteForceDepth(terrain).depth(solid, scale, centre, orientation);
}

TEST(BruteForceDepth, MeasuresSquareToACliffAndNotVertically) {
  for (const double slope : {0.0, 30.0, 85.0}) {
    const Incline incline{slope, 20};
    const Terrain terrain = incline.terrain(20, 0.5);
    const Quat on_corner = incline.frame() * Quat::FromTwoVectors(Vec3(1, 1, 1), Vec3::UnitZ());
    for (const double depth : {-0.01, 0.0007, 0.02, 3.0}) {
      const auto at = [&](double reach) -> Vec3 { return (reach - depth) * incline.normal(); };
      const double expected = std::max(depth, 0.0);
      EXPECT_NEAR(depth_of(terrain, sphere_solid(0.2), at(0.4), on_corner, 2), expected, exact);
      EXPECT_NEAR(depth_of(terrain, box(1, 1, 1), at(0.5), incline.frame()), expected, exact);
      EXPECT_NEAR(depth_of(terrain, box(1, 1, 1), at(std::sqrt(3.0)), on_corner, 2), expected, exact);
    }
  }
}

TEST(BruteForceDepth, SeesAPeakInAFace) {
  const Terrain spike =
      terrain_of({10, 10}, 0.5, [](double x, double y) { return x == 0 && y == 0 ? 3 : 0; });
  EXPECT_NEAR(depth_of(spike, box(4, 3, 0.5), {0.3, 0.2, 3.248}), 0.002, exact);
  EXPECT_EQ(depth_of(spike, box(4, 3, 0.5), {0.3, 0.2, 3.251}), 0);
  EXPECT_NEAR(depth_of(spike, sphere_solid(1), {0.6, 0, 3.7}), 1 - std::hypot(0.6, 0.7), exact);
  EXPECT_NEAR(depth_of(spike, box(4, 3, 0.05), {0, 0, 2.5}), 0.525, exact) << "pierced right through";
}

TEST(BruteForceDepth, SeesARidgeThroughAnEdge) {
  const Terrain ridge = terrain_of({40, 40}, 4, [](double x, double) { return x == 0 ? 40 : 0; });
  const Quat on_edge = turned(25, Vec3::UnitZ()) * turned(45, Vec3::UnitX());
  const double touching = 40 + std::sqrt(0.5);
  EXPECT_NEAR(depth_of(ridge, box(3, 1, 1), {0, 2, touching - 0.002}, on_edge), 0.002, exact);
  EXPECT_EQ(depth_of(ridge, box(3, 1, 1), {0, 2, touching + 0.001}, on_edge), 0);
}

TEST(BruteForceDepth, CutsASquareAsTheTerrainDoes) {
  const auto middle_of = [](PagedVector<double> heights) {
    const Terrain terrain({.columns = 2, .rows = 2}, std::move(heights));
    return -BruteForceDepth(terrain).height_above({-0.5, -0.5, 0});
  };
  EXPECT_NEAR(middle_of({0, 1.5, 1, 0.2}), 0.1, exact);
  EXPECT_NEAR(middle_of({1, 0, 0.5, 1.2}), 0.25, exact);
  EXPECT_TRUE(std::isnan(middle_of({0, 1, no_value, 0})));
}

TEST(BruteForceDepth, FindsNoGroundInAHoleOrBesideTheMap) {
  const Terrain holed =
      terrain_of({20, 20}, 2, [](double x, double y) { return x == 0 && y == 0 ? no_value : 0; });
  EXPECT_EQ(depth_of(holed, box(1, 1, 1), {0, 0, -0.2}), 0);
  EXPECT_EQ(depth_of(holed, box(1, 1, 1), {12, 0, -0.2}), 0);
  EXPECT_NEAR(depth_of(holed, box(1, 1, 1), {4, 0, -0.2}), 0.7, exact);
}

TEST(BruteForceDepth, LetsARockReachUnderARimButNotThroughIt) {
  const Quat leaning = turned(-30, Vec3::UnitY());
  const Vec3 rim(10, 0.3, 0);
  const Vec3 away = leaning * Vec3::UnitX();
  const Vec3 side = -(leaning * Vec3::UnitZ());
  EXPECT_EQ(depth_of(level(20), box(4, 1, 1), rim + 0.501 * side + 0.2 * away, leaning), 0);
  EXPECT_NEAR(depth_of(level(20), box(4, 1, 1), rim + 0.49 * side + 0.2 * away, leaning), 0.01, exact);
}

}  // namespace
}  // namespace talus::test
