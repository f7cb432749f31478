#include <numbers>

#include "geometry/nearest_point.hpp"
#include "hazard/measuring_lines.hpp"
#include "support/scenes.hpp"

namespace talus::test {
namespace {

std::shared_ptr<const MeasuringLine> house_at(const Vec2& corner, double side) {
  const Polyline ring = {corner, corner + Vec2(side, 0), corner + Vec2(side, side), corner + Vec2(0, side),
                         corner};
  return std::make_shared<const MeasuringLine>(MeasuringLine{"house", true, LineSet({ring})});
}

/// The rock flies east along y = 0 without gravity, from x = -10 and at 10 m/s.
std::vector<Crossing> crossings_of(const Solid& solid, const Quat& orientation,
                                   std::shared_ptr<const MeasuringLine> place,
                                   const Vec3& spin = Vec3::Zero()) {
  Scene scene = scene_of(level(), coulomb(0, 0), solid, placed({-10, 0, 5}, orientation, {10, 0, 0}), 3);
  scene.gravity = 0;
  scene.releases[0].spin = spin;
  scene.measuring_lines = {std::move(place)};
  return outcome_of(scene).crossings;
}

TEST(Crossings, ABallGrazesAHouseThatItsCentreMisses) {
  for (const double offset : {0.3, 0.6, 0.999}) {
    const std::vector<Crossing> found =
        crossings_of(sphere_solid(1), Quat::Identity(), house_at({0, offset}, 8));
    ASSERT_EQ(found.size(), 1U);
    EXPECT_NEAR(found[0].position.x(), -std::sqrt(1 - square(offset)), 1e-8);
    EXPECT_NEAR(found[0].top, 6, 1e-9);
  }
  EXPECT_TRUE(crossings_of(sphere_solid(1), Quat::Identity(), house_at({0, 1.001}, 8)).empty());
}

TEST(Crossings, ABlockCountsByItsRealOutline) {
  const Solid cube = box(2, 2, 2);
  const Quat on_corner = turned(45, Vec3::UnitZ());
  EXPECT_TRUE(crossings_of(cube, Quat::Identity(), house_at({0, 1.001}, 8)).empty());
  EXPECT_TRUE(crossings_of(cube, on_corner, house_at({0, std::numbers::sqrt2 + millimetre}, 8)).empty());
  const std::vector<Crossing> found = crossings_of(cube, on_corner, house_at({0, 1.3}, 8));
  ASSERT_EQ(found.size(), 1U);
  EXPECT_NEAR(found[0].position.x(), 1.3 - std::numbers::sqrt2, 1e-8);

  // A bar that spins flat beside a long wall first touches it with a corner.
  const double spin = 0.4;
  const auto wall = house_at({-20, 1.5}, 60);
  const double angle = std::asin(1.5 / std::hypot(2, 0.1)) - std::atan(0.1 / 2);
  EXPECT_NEAR(crossings_of(box(4, 0.2, 0.3), Quat::Identity(), wall, {0, 0, spin}).at(0).time, angle / spin,
              1e-8);
}

TEST(Crossings, CoverTheStretchOfALineThatTheRockPassesOverAndAllowForItsWidth) {
  MeasuringLine road{"road", false, LineSet({{{-30, -30}, {30, 30}}})};
  const Crossing oblique =
      crossings_of(sphere_solid(1), Quat::Identity(), std::make_shared<const MeasuringLine>(road)).at(0);
  EXPECT_NEAR(oblique.position.x(), -std::numbers::sqrt2, 1e-8);
  EXPECT_NEAR(oblique.first_along, 29 * std::numbers::sqrt2, 0.01);
  EXPECT_NEAR(oblique.last_along, 31 * std::numbers::sqrt2, 0.01);
  road.width = 6;
  EXPECT_NEAR(crossings_of(sphere_solid(1), Quat::Identity(), std::make_shared<const MeasuringLine>(road))
                  .at(0)
                  .position.x(),
              -4 * std::numbers::sqrt2, 1e-8);
}

/// The slow twin: the distance on the map from a sample's hull to a square, by their Minkowski difference.
double gap_to_house(const Solid& solid, const Sample& sample, const MeasuringLine& house) {
  std::vector<Vec3> difference;
  std::vector<std::uint32_t> all;
  for (const Vec3& vertex : solid.is_sphere() ? std::vector<Vec3>{Vec3::Zero()} : solid.hull.vertices) {
    for (const Vec2& corner : house.lines.lines().front()) {
      const Vec2 offset = (sample.position + sample.orientation * vertex).head<2>() - corner;
      all.push_back(static_cast<std::uint32_t>(difference.size()));
      difference.emplace_back(offset.x(), offset.y(), 0);
    }
  }
  return nearest_in_hull(difference, all, Vec3::Zero(), 0).distance() - solid.sphere_radius;
}

TEST(Crossings, OfTumblingRocksAgreeWithTheirPosedHulls) {
  Release release = scattered({-25, 0}, 3, 3, 42);
  release.velocity = {5, 0, 0};
  Scene scene =
      scene_of(rough_slope(120, 2, 40, 0.3), coulomb(0.4, 0.6, 0.1), assorted_rocks(), release, 4, 1e-3);
  scene.measuring_lines = {house_at({-10, -1}, 2), house_at({-12, 2.5}, 1.5), house_at({-8, -5}, 2)};
  int hits = 0;
  int grazes = 0;
  for (const Outcome& outcome : outcomes_of(scene)) {
    for (std::size_t place = 0; place < scene.measuring_lines.size(); ++place) {
      const MeasuringLine& house = *scene.measuring_lines[place];
      double least = infinity;
      double first_touch = infinity;
      bool centre_enters = false;
      for (const Sample& sample : outcome.samples) {
        if (house.lines.distance(sample.position.head<2>()) > 3) continue;
        const double gap = gap_to_house(scene.rocks[outcome.rock].solid, sample, house);
        least = std::min(least, gap);
        if (gap < 1e-9) first_touch = std::min(first_touch, sample.time);
        centre_enters = centre_enters || house.lines.encloses(sample.position.head<2>());
      }
      const auto found = std::ranges::find(outcome.crossings, place, &Crossing::place);
      if (first_touch == infinity) {
        EXPECT_TRUE(found == outcome.crossings.end() || least < 0.01) << "a graze between two samples";
        continue;
      }
      ASSERT_NE(found, outcome.crossings.end()) << outcome.id;
      EXPECT_NEAR(found->time, first_touch - scene.interval / 2, scene.interval / 2 + 1e-9) << outcome.id;
      ++(centre_enters ? hits : grazes);
    }
  }
  EXPECT_GT(hits, 8);
  EXPECT_GT(grazes, 8);
}

TEST(RockSample, TakesTheFirstRocksOfEveryReleaseAlike) {
  const Scene scene{.terrain = level(), .releases = {{.count = 500}, {.count = 3}, {.count = 500}}};
  const auto ids_of = [&](std::uint64_t size) {
    std::vector<std::uint64_t> ids;
    for (std::uint64_t id = 0; id < 1003; ++id) {
      if (RockSample(scene, size).contains(id)) ids.push_back(id);
    }
    return ids;
  };
  EXPECT_EQ(ids_of(11), (std::vector<std::uint64_t>{0, 1, 2, 3, 500, 501, 502, 503, 504, 505, 506}));
  EXPECT_TRUE(ids_of(0).empty());
  EXPECT_EQ(ids_of(UINT64_MAX).size(), 1003U);
}

}  // namespace
}  // namespace talus::test
