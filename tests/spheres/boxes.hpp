#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "spheres/triple.hpp"
#include "talus/box.hpp"

/// For the runs of millions of collisions, which reach no code that the short ones miss.
#ifdef __SANITIZE_ADDRESS__
#define TALUS_LONG_TEST() GTEST_SKIP() << "too long under the sanitizers"
#else
#define TALUS_LONG_TEST() static_cast<void>(0)
#endif

namespace talus::spheres {

inline constexpr std::array all_periodic{Boundary::periodic, Boundary::periodic, Boundary::periodic};

inline BoxSpec fluid(std::uint64_t count, double packing, Arrangement start = Arrangement::fcc) {
  return {.count = count, .start = start, .packing = packing, .boundary = all_periodic};
}

inline BoxSpec listed(std::vector<BallSpec> balls, const Triple& size) {
  return {.balls = std::move(balls), .size = size};
}

inline double length(const Triple& vector) {
  return std::sqrt(dot(vector, vector));
}

inline std::vector<BallState> states(const Box& box) {
  std::vector<BallState> balls;
  balls.reserve(box.count());
  for (std::uint32_t id = 0; id < box.count(); ++id) balls.push_back(box.ball(id));
  return balls;
}

/// Every number of a box, to be compared exactly.
inline std::vector<double> fingerprint(const Box& box) {
  const BoxTotals totals = box.totals();
  std::vector<double> numbers{static_cast<double>(totals.collisions), totals.virial, totals.kinetic_action};
  for (const BallState& ball : states(box)) {
    for (const Triple& part : {ball.position, ball.velocity, ball.spin}) {
      numbers.insert(numbers.end(), part.begin(), part.end());
    }
    numbers.insert(numbers.end(), ball.orientation.begin(), ball.orientation.end());
  }
  return numbers;
}

/// Over all pairs and walls, as a share of the smaller diameter. It is negative if nothing touches.
inline double overlap_of_all_pairs(const Box& box) {
  const std::vector<BallState> balls = states(box);
  const Triple size = box.size();
  const auto boundary = box.boundary();
  double deepest = -1;
  for (std::size_t i = 0; i < balls.size(); ++i) {
    const BallState& a = balls[i];
    for (int axis = 0; axis < 3; ++axis) {
      const double inset = boundary[axis] == Boundary::walls ? a.radius : 0;
      const double outside = inset - std::min(a.position[axis], size[axis] - a.position[axis]);
      deepest = std::max(deepest, outside / (2 * a.radius));
    }
    for (std::size_t j = 0; j < i; ++j) {
      const BallState& b = balls[j];
      Triple r = a.position - b.position;
      for (int axis = 0; axis < 3; ++axis) {
        if (boundary[axis] == Boundary::periodic)
          r[axis] = std::min(std::abs(r[axis]), size[axis] - std::abs(r[axis]));
      }
      if (dot(r, r) > 2 * (a.radius + b.radius) * (a.radius + b.radius)) continue;
      deepest = std::max(deepest, (a.radius + b.radius - length(r)) / (2 * std::min(a.radius, b.radius)));
    }
  }
  return deepest;
}

template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

inline std::string refusal(const BoxSpec& spec, const BoxOptions& options = {}) {
  return refusal_of([&] { const Box box(spec, options); });
}

}  // namespace talus::spheres
