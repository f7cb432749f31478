#pragma once

#include "motion/arc.hpp"

namespace talus {

/// One step of lasting contact, continued for several more. The steps that really follow are much like it, so
/// one neighbour list serves them all, for as long as no point of the body strays from it by over a margin.
class Forecast {
 public:
  /// Covers nothing.
  Forecast() = default;
  /// `motion` must have the bounds on its turning for the whole `horizon` (s). `margin` is in m.
  Forecast(const Motion& motion, double horizon, double margin)
      : velocity_(motion.state.velocity),
        acceleration_(motion.acceleration),
        spin_(motion.state.spin),
        angular_acceleration_(motion.angular_acceleration),
        time_left_(horizon),
        margin_left_(margin - coning(motion, horizon)) {}

  /// Whether the body stays within the margin for a step of `length` seconds that starts with this motion.
  bool covers(const Motion& motion, double length) {
    if (length > time_left_) return false;
    const Vec3 velocity = motion.state.velocity - velocity_;
    const Vec3 spin = motion.state.spin - spin_;
    const auto speed_at = [&](double time) {
      return (velocity + time * (motion.acceleration - acceleration_)).norm() +
             lever(motion) * (spin + time * (motion.angular_acceleration - angular_acceleration_)).norm();
    };
    // The relative speed is convex in time, so the trapezoidal rule gives a bound.
    straying_ = length * (speed_at(0) + speed_at(length)) / 2 + coning(motion, length);
    return straying_ <= margin_left_;
  }

  /// The body has followed the step that was last covered for `time` seconds.
  void advance(double time) {
    velocity_ += time * acceleration_;
    spin_ += time * angular_acceleration_;
    time_left_ -= time;
    margin_left_ -= straying_;
  }

 private:
  static double lever(const Motion& motion) {
    return motion.body.shape->is_sphere() ? 0 : motion.body.radius;
  }
  /// m. Within a radian, a step's spin differs from the rate of its rotation vector by at most
  /// |spin| |angular acceleration| t^2 / 3. The bound on the jerk is at least four times that product.
  static double coning(const Motion& motion, double time) {
    return lever(motion) * motion.turning.jerk * cube(time) / 36;
  }

  Vec3 velocity_ = Vec3::Zero();
  Vec3 acceleration_ = Vec3::Zero();
  Vec3 spin_ = Vec3::Zero();
  Vec3 angular_acceleration_ = Vec3::Zero();
  double time_left_ = 0;
  double margin_left_ = 0;  ///< m
  double straying_ = 0;     ///< m, in the step that was last covered
};

}  // namespace talus
