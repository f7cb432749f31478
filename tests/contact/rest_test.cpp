#include "contact/rest.hpp"

#include <gtest/gtest.h>

#include "support/scenes.hpp"

namespace talus::test {
namespace {

/// When a block that slides at `speed`, and gains `acceleration`, first counts as at rest.
double time_of_rest(double speed, double acceleration, double coarseness = 1) {
  const Shape shape(box(1, 1, 1));
  const Body body(shape, 1, 2700);
  const auto at = [&](double time) {
    return body.launch({time * (speed + acceleration * time / 2), 0, 0}, {speed + acceleration * time, 0, 0},
                       Quat::Identity(), Vec3::Zero());
  };
  RestWatch watch(at(0), 0, coarseness);
  for (int step = 0; step < 2000; ++step) {
    const double time = 0.01 * step;
    if (watch.is_at_rest(body, at(time), {{acceleration, 0, 0}, Vec3::Zero(), Vec3::Zero()}, time))
      return time;
  }
  return infinity;
}

TEST(RestWatch, EndsACreepButNoSlideThatGathersSpeed) {
  EXPECT_NEAR(time_of_rest(5e-4, 0), 4, 0.02);
  EXPECT_EQ(time_of_rest(3e-3, 0), infinity);
  EXPECT_EQ(time_of_rest(0, 1.1e-3), infinity);
}

TEST(RestWatch, EndsTheFasterCreepOfCoarseStepsButNoSlideThatGathersSpeed) {
  EXPECT_NEAR(time_of_rest(4.3e-3, 0, 4), 16, 0.02);
  EXPECT_EQ(time_of_rest(9e-3, 0, 4), infinity);
  EXPECT_EQ(time_of_rest(0, 1.1e-3, 4), infinity);
}

}  // namespace
}  // namespace talus::test
