#pragma once

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "motion/tolerances.hpp"

namespace talus {

/// The first time at which value + rate t + curvature t^2 / 2 falls below 0. `value` must not be negative.
inline double first_zero(double value, double rate, double curvature) {
  const double discriminant = rate * rate - 2 * curvature * value;
  if (rate < 0) return discriminant < 0 ? infinity : 2 * value / (std::sqrt(discriminant) - rate);
  return curvature >= 0 ? infinity : (rate + std::sqrt(discriminant)) / -curvature;
}

/// A lower bound on the distance between two features: value + rate t + curvature t^2 / 2 - jerk t^3 / 6.
/// Each step of conservative advancement goes as far as it stays positive. Only the jerk is a bound: the true
/// curvature allows long steps, as the low corners of a spinning rock curve away from the ground.
struct Gap {
  double value = 0;
  double rate = 0;
  double curvature = 0;
  double jerk = 0;

  /// The time, up to `horizon`, for which the distance is certain to stay above `level`.
  [[gnu::always_inline]] double time_above(double level, double horizon) const {
    const double room = value - level;
    if (room < 0) return 0;
    // Up to a time T, the cubic term is at most jerk T t^2 / 6.
    const double bent = curvature - jerk * horizon * (1.0 / 3);
    if (room + rate * horizon / 2 > 0 && room + horizon * (rate + bent * horizon / 2) > 0) return horizon;
    return time_to_close(room, bent, horizon);
  }

  /// The slow path of time_above(), which few distance queries reach.
  double time_to_close(double room, double bent, double horizon) const {
    const double time = first_zero(room, rate, bent);
    if (time >= horizon) return horizon;
    if (jerk == 0) return time;
    const double nearer =
        std::min({horizon, first_zero(room, rate, curvature), std::max(2 * time, 3 * curvature / jerk)});
    return std::max(time, std::min(nearer, first_zero(room, rate, curvature - jerk * nearer * (1.0 / 3))));
  }

  /// The lowest value that a sweep allows: 0 until the features touch, and then `slack` below the gap.
  double floor(double slack = tolerance::slack) const {
    const bool is_approaching =
        value > tolerance::skin || (value > tolerance::arrival && rate < -tolerance::lasting_speed);
    return is_approaching ? 0 : value - slack;
  }

  /// When to query a bouncing contact again, on its way back down, or each bounce would sink by a slack.
  double time_to_recheck() const {
    const bool bounces = value <= tolerance::skin && rate > tolerance::lasting_speed && curvature < 0;
    return bounces ? 1.5 * rate / -curvature : infinity;
  }

  /// When the gap would reach floor() if there were no jerk, or time_to_recheck() if that is sooner.
  double time_to_floor() const {
    return std::min(time_to_recheck(), first_zero(value - floor(), rate, curvature));
  }

  /// The time, up to `horizon`, for which the body can move without missing a contact.
  double safe_time(double horizon) const {
    // A contact that clearly bounces needs no slack, so the sweep can go straight to where it lands.
    if (rate > 2 * tolerance::lasting_speed) return time_above(std::min(value, 0.0), horizon);
    return time_above(floor(), std::min(horizon, time_to_recheck()));
  }
};

/// How far ahead a distance query between two features has to bound their gap.
struct Horizon {
  double limit = 0;   ///< s: the bounds need not be valid beyond this
  double enough = 0;  ///< s: the query may stop once it has shown this much to be free
  double speed = 0;   ///< m/s: a bound on the speed of any point of the body
};

/// The result of a distance query: lower bounds on the time of impact of two features.
struct TimeBound {
  double clearance = 0;  ///< m that any point of the body must move before they can touch
  double apart = 0;      ///< s for which they do not touch
  double safe = 0;       ///< s for which the body can move without missing a contact
};

}  // namespace talus
