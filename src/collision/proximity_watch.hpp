#pragma once

#include <algorithm>
#include <limits>

#include "motion/arc.hpp"

namespace talus {

/// Finds when a body touches something that does not push back, such as a line on the map. It uses
/// conservative advancement, and carries the distance that is known to be free from one arc to the next. So
/// most arcs need no test at all.
class ProximityWatch {
 public:
  /// `gap_of(state)` is how far any point of the body may move before it must be tested again. At most 0
  /// means that it touches, and the watch then goes back to the first instant of that touch. `act(time,
  /// state, touches)` is called after each test. It must see to it that the same touch is not found again, or
  /// return false to end the search.
  void follow(const Body& body, const Arc& arc, double length, const auto& gap_of, const auto& act) {
    const Parabola centre = arc.centre();
    // A rock that is pushed out of an overlap starts a little way from where it was.
    free_ -= (centre.position - position_).lpNorm<1>();
    position_ = centre.position_at(length);
    const double turning = body.shape->is_sphere() ? 0 : body.radius * arc.turning().rate;
    // Mostly a bound that needs no square root is enough.
    const double rough_way =
        length * (centre.velocity.lpNorm<1>() + turning + length * centre.acceleration.lpNorm<1>() / 2);
    if (rough_way < free_) {
      free_ -= rough_way;
      return;
    }
    const double acceleration = centre.acceleration.norm();
    for (double time = 0;;) {
      const double speed = centre.velocity_at(time).norm() + turning;
      const double left = length - time;
      if (const double way = left * (speed + acceleration * left / 2); way < free_) {
        free_ -= way;
        return;
      }
      double before = time;
      if (free_ > 0)
        time = std::min(length, time + first_zero(std::max(free_, least_way), -speed, -acceleration));
      State state = arc.at(time);
      free_ = gap_of(state);
      const bool touches = free_ <= 0;
      for (int pass = 0; touches && before < time && pass < bisections; ++pass) {
        const double middle = (before + time) / 2;
        (gap_of(arc.at(middle)) <= 0 ? time : before) = middle;
      }
      if (touches) state = arc.at(time);
      if (!act(time, state, touches)) return;
      if (touches) free_ = std::max(gap_of(state), std::numeric_limits<double>::min());
    }
  }

 private:
  /// m between two tests. A graze that is less than half as deep may go unseen.
  static constexpr double least_way = 1e-3;
  /// These leave a ten-millionth of that way.
  static constexpr int bisections = 24;

  Vec3 position_ = Vec3::Zero();  ///< where the last arc ended
  double free_ = 0;               ///< m
};

}  // namespace talus
