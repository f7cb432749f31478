#include <gtest/gtest.h>

#include "dynamics/integrator.hpp"
#include "support/scenes.hpp"

namespace talus::test {
namespace {

Sample after_flight(Stepping stepping, double step) {
  Scene scene = scene_of(level(), coulomb(0, 0.5), box(1, 2, 3),
                         placed({0, 0, 50}, turned(30, {1, 2, 3}), {3, 0, 0}, {1, 3, 0.5}), 1, 1);
  scene.stepping = stepping;
  scene.step = step;
  return outcome_of(scene).samples.back();
}

TEST(EnsembleIntegrators, ConvergeOnTheFreeTopAtTheirOrders) {
  const Sample reference = after_flight(Stepping::exact, 1);
  for (const auto& [stepping, order] :
       {std::pair(Stepping::euler, 1), {Stepping::midpoint, 2}, {Stepping::rk4, 4}}) {
    const double coarse = after_flight(stepping, 1.0 / 64).orientation.angularDistance(reference.orientation);
    const double fine = after_flight(stepping, 1.0 / 128).orientation.angularDistance(reference.orientation);
    EXPECT_NEAR(std::log2(coarse / fine), order, 0.15);
  }
  EXPECT_NEAR(after_flight(Stepping::euler, 1.0 / 64).position.z() - reference.position.z(), g / 128, 1e-9);
  EXPECT_NEAR(after_flight(Stepping::midpoint, 1.0 / 64).position.z(), reference.position.z(), 1e-9);
}

TEST(EnsembleIntegrators, LetNoRockIntoTheGroundAtLongSteps) {
  for (const Stepping stepping : {Stepping::euler, Stepping::midpoint, Stepping::rk4}) {
    Release release = scattered({-10, 0}, 3, 2, 7);
    release.velocity = {20, 0, -100};
    release.spin = {10, 30, 5};
    Scene scene =
        scene_of(rough_slope(200, 1, 30, 0.2), coulomb(0.2, 0.6), assorted_rocks(), release, 1, 0.01);
    scene.stepping = stepping;
    scene.step = 0.02;
    for (const Outcome& outcome : outcomes_of(scene)) {
      EXPECT_GT(outcome.impact_count, 0U);
      EXPECT_TRUE(stays_out_of_ground(scene, outcome));
    }
  }
}

}  // namespace
}  // namespace talus::test
