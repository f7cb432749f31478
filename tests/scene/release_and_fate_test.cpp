#include <gmock/gmock.h>

#include "support/scenes.hpp"
#include "talus/error.hpp"

namespace talus::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Fate, ARockWhoseNumbersFailIsMarkedAndTheOthersGoOn) {
  Scene scene = scene_of(rough_slope(20, 2, 10, 0.1), coulomb(0.3, 0.6), assorted_rocks(),
                         scattered({0, 0}, 1, 1, 3), 20);
  scene.releases = {scene.releases[0], scene.releases[0], scene.releases[0]};
  scene.releases[1].count = 1;
  scene.releases[1].velocity = {0, 0, -1e200};
  const std::vector<Outcome> outcomes = outcomes_of(scene);
  scene.releases[1].velocity.setZero();
  for (const Outcome& sound : outcomes_of(scene)) {
    const Outcome& outcome = outcomes[sound.id];
    EXPECT_EQ(outcome.end, sound.id == 3 ? sound.start : sound.end);
    EXPECT_EQ(outcome.fate, sound.id == 3 ? Fate::failed : sound.fate);
  }
}

TEST(Release, HeightIsTheFallUntilTheFirstTouch) {
  for (const double cell : {0.3, 2.0}) {
    const Scene scene = scene_of(rough_slope(20, cell, 50, 0.3), coulomb(0.3, 0.6), assorted_rocks(),
                                 scattered({-2, 0}, 4, 1.5, 70), 0.6);
    const BruteForceDepth ground(scene.terrain);
    for (const Outcome& outcome : outcomes_of(scene)) {
      SCOPED_TRACE(testing::Message() << "rock " << outcome.id << ", cell " << cell);
      const auto depth_after = [&](double fall) {
        return ground.depth(scene.rocks[outcome.rock].solid, 1, outcome.start - Vec3(0, 0, fall),
                            outcome.samples.at(0).orientation);
      };
      EXPECT_EQ(depth_after(1.5 - millimetre), 0);
      EXPECT_GT(depth_after(1.5 + millimetre), 0);
      ASSERT_FALSE(outcome.impacts.empty());
      EXPECT_NEAR(outcome.impacts[0].time, fall_time(1.5), millimetre / (g * fall_time(1.5)));
    }
  }
}

TEST(Release, RocksTakeTurnsAndAreScaledToTheirVolumes) {
  Scene scene = scene_of(level(), coulomb(0, 0.6), {{"cube", box(1, 1, 1)}, {"ball", sphere_solid(1), 2000}},
                         dropped({0, 0}, 1), 5);
  scene.rocks[0].draw_volume = [](RandomStream& random) { return random.uniform(7, 9); };
  scene.releases[0].count = 6;
  scene.releases[0].orientation = Quat::Identity();
  scene.releases.push_back(dropped({5, 5}, 1));
  scene.releases[1].orientation = Quat::Identity();
  const std::vector<Outcome> outcomes = outcomes_of(scene);
  for (std::size_t id = 0; id < outcomes.size(); ++id) {
    const Outcome& outcome = outcomes[id];
    EXPECT_EQ(outcome.id, id);
    ASSERT_EQ(outcome.rock, id % 2);
    EXPECT_EQ(outcome.start.x(), id < 6 ? 0 : 5);
    EXPECT_NEAR(outcome.scale, id % 2 == 0 ? 2 : 1, id % 2 == 0 ? 0.09 : 0);
    EXPECT_NEAR(outcome.mass / Inertia(scene.rocks[id % 2], outcome.scale).mass, 1, 1e-12);
    EXPECT_NEAR(outcome.end.z(), id % 2 == 0 ? outcome.scale / 2 : 1, 2 * millimetre);
  }
  EXPECT_NE(outcomes[0].scale, outcomes[2].scale);
}

TEST(Release, ARockInTheGroundIsRefusedWithItsDepth) {
  const Terrain spike =
      terrain_of({20, 20}, 0.5, [](double x, double y) { return x == 0 && y == 0 ? 3 : 0; });
  const auto checking = [&](const Solid& solid, const Vec3& centre) {
    Release release = placed(centre);
    release.label = "study.toml:12: release.0";
    return [scene = scene_of(spike, coulomb(0, 0), solid, release, 1)] { check_releases(scene); };
  };
  const auto refusal = [](const char* depth) {
    return ThrowsMessage<InputError>(AllOf(HasSubstr("study.toml:12: release.0"), HasSubstr(depth)));
  };
  EXPECT_THAT(checking(sphere_solid(0.5), {5, 5, 0.13}), refusal("0.37"));
  EXPECT_THAT(checking(box(1, 1, 1), {5, 5, -6.75}), refusal("7.25"));
  EXPECT_THAT(checking(box(4, 3, 0.5), {0.3, 0.2, 3.13}), refusal("0.12"));
  EXPECT_NO_THROW(checking(box(4, 3, 0.5), {0.3, 0.2, 3.25})());
}

TEST(Release, ContactReleaseAndHeightAgreeOnASaddlesDiagonal) {
  struct Saddle {
    PagedVector<double> heights;  // south-west, south-east, north-west, north-east
    double surface;               // half way east and a quarter north
  };
  for (const Saddle& saddle : {Saddle{{0, 1.5, 1, 0.2}, 0.425}, Saddle{{1.2, 0, 0.5, 1}, 0.425},
                               Saddle{{1, 0, 0, 1}, 0.25}, Saddle{{0, 1, 1, 0}, 0.25}}) {
    const Terrain terrain({.columns = 2, .rows = 2, .cell_size = {4, 4}}, saddle.heights);
    const Outcome outcome =
        outcome_of(scene_of(terrain, coulomb(0.5, 0.6), sphere_solid(0.002), dropped({-2, -3}, 1), 0.5));
    EXPECT_NEAR(outcome.start.z(), saddle.surface + 1.002, millimetre);
    EXPECT_NEAR(outcome.samples.at(0).height, outcome.start.z() - saddle.surface, 1e-12);
    ASSERT_FALSE(outcome.impacts.empty());
    EXPECT_NEAR(outcome.impacts[0].point.z(), saddle.surface, millimetre);
  }
}

TEST(Fate, RocksRunDownASteepGullyWhicheverWayItCrossesTheGrid) {
  for (const Vec2& way : {Vec2(1, 0), Vec2(1, 1), Vec2(-1, 1)}) {
    const Vec2 down = way.normalized();
    const Terrain gully = terrain_of({100, 100}, 5, [&](double x, double y) {
      return 1.5 * std::abs(down.x() * y - down.y() * x) - 0.6 * down.dot(Vec2(x, y));
    });
    const Scene scene = scene_of(gully, coulomb(0.1, 0.2), boulder(), scattered(-30 * down, 1, 0.2, 20), 60);
    for (const Outcome& outcome : outcomes_of(scene))
      EXPECT_EQ(outcome.fate, Fate::left_map) << way.transpose() << ": rock " << outcome.id;
  }
}

/// Falls to the east. Its 3 x 3 cells without data leave no surface within 4 m of the origin.
Terrain slope_with_hole() {
  return terrain_of({80, 40}, 2, [](double x, double y) {
    return std::abs(x) < 3 && std::abs(y) < 3 ? no_value : -0.2 * x;
  });
}

TEST(Fate, ARockThatRollsIntoAHoleHasLeftTheMap) {
  for (const Solid& solid : {sphere_solid(0.4), box(1, 1, 0.5)}) {
    const Scene scene = scene_of(slope_with_hole(), coulomb(0.2, 0.1), solid, dropped({-8, 0.3}, 0.1), 30);
    const Results results = simulate(scene);
    const Outcome& outcome = results.outcomes[0];
    EXPECT_EQ(outcome.fate, Fate::left_map);
    EXPECT_LT(outcome.end.head<2>().cwiseAbs().maxCoeff(), 4);
    EXPECT_NEAR(outcome.end.z(), 0, 0.8 + millimetre) << "the rim lies between these heights";
    EXPECT_EQ(results.maps.deposits(scene.terrain.grid().cell_at(outcome.end.head<2>())), 0U);
  }
}

TEST(Fate, ARockThatFliesOverAHoleCarriesOnAndHasNoHeightThere) {
  const Outcome outcome =
      outcome_of(scene_of(slope_with_hole(), coulomb(0, 1), box(1, 1, 0.5),
                          placed({-8.05, 0.3, 4}, Quat::Identity(), {12, 0, 3}), 30, 0.02));
  EXPECT_EQ(outcome.fate, Fate::stopped);
  EXPECT_GT(outcome.end.x(), 4);
  EXPECT_TRUE(std::isfinite(outcome.max_height));
  for (const Sample& sample : outcome.samples) {
    EXPECT_EQ(std::isnan(sample.height), std::abs(sample.position.x()) < 4) << sample.time;
  }
}

TEST(Fate, ARockLeavesAsItsCentrePassesTheOutermostCellCentres) {
  for (const Vec3& heading : {Vec3(1, 0, 0), Vec3(-1, 0.2, 0), Vec3(0.3, 1, 0), Vec3(-1, -1, 0)}) {
    for (const double height : {0.5, 100.0}) {
      const Outcome outcome = outcome_of(scene_of(level(40), coulomb(0, 0), sphere_solid(0.5),
                                                  placed({0, 0, height}, Quat::Identity(), 7 * heading), 30));
      EXPECT_EQ(outcome.fate, Fate::left_map);
      EXPECT_LT((outcome.end - 20 * heading).head<2>().norm(), millimetre) << outcome.end.transpose();
      EXPECT_NEAR(outcome.time, 20.0 / 7, millimetre / 7);
    }
  }
}

}  // namespace
}  // namespace talus::test
