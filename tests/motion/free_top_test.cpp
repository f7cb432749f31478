#include <gtest/gtest.h>

#include <algorithm>

#include "core/random.hpp"
#include "geometry/shapes.hpp"
#include "motion/arc.hpp"
#include "motion/free_top.hpp"
#include "motion/gap.hpp"

namespace talus {
namespace {

/// The slow reference: Runge-Kutta steps of dq/dt = spin q / 2.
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
      // The first three spin about a principal axis.
      const Vec3 momentum = 12 * (trial < 3 ? Vec3(start * Vec3::Unit(trial)) : random.direction());
      const FreeTop top(moments.cwiseInverse(), start, momentum);
      const Quat expected = stepped(moments.cwiseInverse(), start, momentum, 1.5);
      EXPECT_LT(top.orientation_at(1.5).angularDistance(expected), 1e-9)
          << moments.transpose() << ", " << trial;
    }
  }
}

double energy_of(const Vec3& inverse_moments, const Quat& orientation, const Vec3& momentum) {
  return inverse_moments.dot((orientation.conjugate() * momentum).cwiseAbs2()) / 2;
}

TEST(FreeTop, OneLongFlightIsManyShortOnes) {
  RandomStream random(4, 0, Draw::shape);
  for (int trial = 0; trial < 100; ++trial) {
    const Vec3 inverse_moments(2, random.uniform(1, 2), 1);
    const Vec3 momentum = 10 * random.direction();
    const Quat start = random.orientation();
    Quat piecewise = start;
    for (int piece = 0; piece < 1000; ++piece) {
      piecewise = FreeTop(inverse_moments, piecewise, momentum).orientation_at(0.01);
    }
    EXPECT_LT(FreeTop(inverse_moments, start, momentum).orientation_at(10).angularDistance(piecewise), 1e-8);
  }
}

TEST(FreeTop, KeepsItsEnergyOnAndNearTheSeparatrix) {
  const Vec3 inverse_moments(2, 1.5, 1);
  for (const Vec3& momentum : {Vec3(0, 10, 0), Vec3(3, 10, 3), Vec3(1e-3, 10, 0), Vec3(1e-14, 10, 2e-14),
                               Vec3(1e-28, 10, 0), Vec3(1e-200, 10, 0)}) {
    const FreeTop top(inverse_moments, Quat::Identity(), momentum);
    const double energy = energy_of(inverse_moments, Quat::Identity(), momentum);
    for (const double time : {0.5, 7.0, 19.0, 111.0, 1e3, 1e5}) {
      EXPECT_NEAR(energy_of(inverse_moments, top.orientation_at(time), momentum) / energy, 1, 1e-11)
          << momentum.transpose() << " after " << time;
    }
  }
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
    const Vec3 foreseen = arc.motion(now).path_of(now.rotation * corner).position_at(span);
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
