#include "collision/forecast.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "geometry/shapes.hpp"

namespace talus {
namespace {

TEST(Forecast, NoCornerOfAStepThatItCoversStraysBeyondTheMargin) {
  constexpr double margin = 0.005;
  constexpr double step = 0.01;
  constexpr int steps = 6;
  RandomStream random(1, 0, Draw::shape);
  const Shape shape(make_solid(box_mesh({1.2, 0.8, 0.6}), 0));
  const Body body(shape, 1, 2700);
  int covered = 0;
  int refused = 0;
  double furthest = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    State state =
        body.launch(Vec3::Zero(), 2 * random.direction(), random.orientation(), 3 * random.direction());
    const Vec3 turning = 10 * random.direction();
    Drive drive{5 * random.direction(), turning, body.momentum_from(state.rotation, turning)};
    const Arc whole(body, state, drive, steps * step);
    Forecast forecast(whole.motion(state), steps * step, margin);
    const double roughness = trial % 10;
    for (int done = 0; done < steps; ++done) {
      const Arc arc(body, state, drive, step);
      if (!forecast.covers(arc.motion(state), step)) {
        ++refused;
        break;
      }
      ++covered;
      for (const double time : {step / 3, step}) {
        const State real = arc.at(time);
        const State expected = whole.at(done * step + time);
        for (const Vec3& corner : shape.corners) {
          furthest = std::max(
              furthest,
              (real.position - expected.position + (real.rotation - expected.rotation) * corner).norm());
        }
      }
      forecast.advance(step);
      state = arc.at(step);
      drive.acceleration += roughness * random.direction();
      drive.angular_acceleration += roughness * random.direction();
      state.velocity += 0.01 * roughness * random.direction();
    }
  }
  EXPECT_LE(furthest, margin);
  EXPECT_GT(furthest, margin / 2);
  EXPECT_GT(covered, 3000);
  EXPECT_GT(refused, 300);
}

TEST(Gap, ABouncingContactIsFollowedToWhereItLandsAndNoDeeper) {
  for (const double value : {5e-5, 0.0, -5e-5}) {
    const Gap gap{value, 0.1, -10};
    const double time = gap.safe_time(1);
    EXPECT_GE(time, 0.02 * (1 - 1e-12));
    EXPECT_NEAR(value + time * (0.1 - 5 * time), std::min(value, 0.0), 1e-15);
  }
}

}  // namespace
}  // namespace talus
