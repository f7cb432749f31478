#include <gtest/gtest.h>

#include <algorithm>

#include "core/random.hpp"
#include "dynamics/arc.hpp"
#include "dynamics/free_top.hpp"
#include "dynamics/gap.hpp"
#include "geometry/shapes.hpp"

namespace talus {
namespace {

/// The slow twin: Runge-Kutta steps of dq/dt = spin q / 2.
Quat stepped(const Vec3& inverse_moments, const Quat& start, const Vec3& momentum, double time) {
  using Vec4 = Eigen::Vector4d;
  const auto rate = [&](const Vec4& coefficients) -> Vec4 {
    const Quat q(coefficients);
    const Vec3 spin = inverse_moments.cwiseProduct(q.normalized().conjugate() * momentum);
    return (q * Quat(0, spin.x(), spin.y(), spin.z())).coeffs() / 2;
  };
  constexpr int steps = 4000;
  const double h = time / steps;
  Vec4 q = start.coeffs();
  for (int i = 0; i < steps; ++i) {
    const Vec4 a = rate(q);
    const Vec4 b = rate(q + h / 2 * a);
    const Vec4 c = rate(q + h / 2 * b);
    q += h / 6 * (a + 2 * b + 2 * c + rate(q + h * c));
  }
  return Quat(q).normalized();
}

TEST(FreeTop, AgreesWithSmallSteps) {
  RandomStream random(1, 0, Draw::shape);
  for (const Vec3& moments :
       {Vec3(1, 2, 2.8), Vec3(1, 1, 2), Vec3(1, 9, 9), Vec3(2, 2, 2), Vec3(1, 1.001, 1.002)}) {
    for (int trial = 0; trial < 6; ++trial) {
      const Quat start = random.orientation();
      // The first three spin about a principal axis, where the series degenerate.
      const Vec3 momentum = 12 * (trial < 3 ? Vec3(start * Vec3::Unit(trial)) : random.direction());
      const FreeTop top(moments.cwiseInverse(), start, momentum);
      const Quat expected = stepped(moments.cwiseInverse(), start, momentum, 1.5);
      EXPECT_LT(top.orientation_at(1.5).angularDistance(expected), 1e-9)
          << moments.transpose() << ", " << trial;
    }
  }
}

TEST(FreeTop, DoesNotDependOnEarlierLooks) {
  const Vec3 inverse_moments(1, 0.5, 0.4);
  const FreeTop watched(inverse_moments, Quat::Identity(), {3, 20, 5});
  for (const double time : {0.3, 7.0, 0.01, 2.9}) watched.orientation_at(time);
  const FreeTop unwatched(inverse_moments, Quat::Identity(), {3, 20, 5});
  EXPECT_EQ(watched.orientation_at(3).coeffs(), unwatched.orientation_at(3).coeffs());
}

TEST(Arc, NoCornerStraysFurtherThanItsBound) {
  RandomStream random(2, 0, Draw::shape);
  double closest = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Shape shape(make_solid(box_mesh({random.uniform(0.1, 3), random.uniform(0.1, 3), 1}), 0));
    const Body body(shape, 1, 2700);
    const Arc arc(body,
                  body.launch(Vec3::Zero(), Vec3::Zero(), random.orientation(), 20 * random.direction()), 0);
    const double start = random.uniform(0, 2);
    const double span = random.uniform(0.001, 0.03);
    const State now = arc.at(start);
    const Vec3 corner = shape.corners[0];
    const Vec3 foreseen = arc.motion(now).turning_of(now.rotation * corner).position_at(span);
    const double stray = (arc.at(start + span).rotation * corner - foreseen).norm();
    const double bound = arc.turning().jerk * corner.norm() * cube(span) / 6;
    EXPECT_LE(stray, bound);
    closest = std::max(closest, stray / bound);
  }
  EXPECT_GT(closest, 0.5) << "the bound is needlessly loose";
}

TEST(Gap, StaysAboveTheLevelForTheTimeThatItGives) {
  RandomStream random(3, 0, Draw::shape);
  for (int trial = 0; trial < 5000; ++trial) {
    const Gap gap{cube(random.uniform()), 3 * random.normal(), 30 * random.normal(),
                  trial % 4 == 0 ? 0 : random.uniform(0, 2000)};
    const double time = gap.time_above(0, random.uniform(0, 0.5));
    ASSERT_GT(time, 0);
    for (int i = 0; i <= 50; ++i) {
      const double t = time * i / 50;
      ASSERT_GT(gap.value + gap.rate * t + gap.curvature * t * t / 2 - gap.jerk * cube(t) / 6, -1e-12)
          << trial;
    }
  }
}

}  // namespace
}  // namespace talus
