#pragma once

#include "motion/arc.hpp"
#include "motion/tolerances.hpp"

/// When a rock counts as at rest, alone or in an island.
namespace talus {

/// Whether no point of the body moves now, or will move under this drive.
inline bool holds_still(const Body& body, const State& state, const Drive& drive) {
  return state.velocity.squaredNorm() < square(tolerance::rest_speed) &&
         body.fastest_point(state) < tolerance::rest_speed &&
         drive.acceleration.norm() + body.radius * drive.angular_acceleration.norm() <
             tolerance::rest_acceleration;
}

/// Watches for how long a body has stayed near one pose.
class RestWatch {
 public:
  RestWatch() = default;
  /// A body whose shortest steps are `coarseness` times as long as a rock's may creep so much faster. It is
  /// then watched for so much longer.
  RestWatch(const State& state, double now, double coarseness = 1)
      : position_(state.position),
        orientation_(state.orientation),
        moved_at_(now),
        woken_at_(now),
        fast_at_(now),
        coarseness_(coarseness) {}

  /// A hop may end where it began, but it is not rest.
  void note_arc(const Arc& arc, const State& end, double now) {
    if (arc.is_flight() && end.velocity.squaredNorm() > square(tolerance::bounce_speed)) moved_at_ = now;
    if (end.velocity.squaredNorm() > square(creep_speed())) fast_at_ = now;
  }
  /// The body must stay for the whole of tolerance::rest_time again.
  void wake(double now) { woken_at_ = fast_at_ = now; }

  /// Whether no point has moved by `distance` (m) in tolerance::rest_time.
  bool has_stayed(const Body& body, const State& state, double distance, double now) {
    const double turn = 2 * (state.orientation.coeffs() - orientation_.coeffs()).lpNorm<1>();
    if ((state.position - position_).lpNorm<1>() + body.radius * turn > distance) {
      position_ = state.position;
      orientation_ = state.orientation;
      moved_at_ = now;
    }
    return now - std::max(moved_at_, woken_at_) > tolerance::rest_time;
  }

  /// For a body that touches only fixed things, and whose next step has this drive.
  bool is_at_rest(const Body& body, const State& state, const Drive& drive, double now) {
    // Nothing can lift a body from rest. If a step would, the body is wedged and the solver did not converge.
    const bool is_wedged =
        drive.acceleration.z() > tolerance::rest_acceleration && body.kinetic_energy(state) == 0;
    const bool is_stopped = is_wedged || holds_still(body, state, drive);
    const bool has_lingered = has_stayed(body, state, tolerance::skin, now);
    if (is_stopped) note_stop(now);
    if (body.fastest_point(state) > creep_speed()) fast_at_ = now;
    return is_stopped || has_lingered || now - fast_at_ > coarseness_ * tolerance::creep_time;
  }
  /// Notes that the body has come to a dead stop just now, unless it has long been still.
  void note_stop(double now) {
    if (has_moved() && has_just_moved(now)) moved_at_ = now;
  }

  /// Whether it has moved noticeably since it was woken, and when it last did.
  bool has_moved() const { return moved_at_ >= woken_at_; }
  bool has_just_moved(double now) const { return now - moved_at_ <= tolerance::rest_time; }
  double moved_at() const { return moved_at_; }

 private:
  double creep_speed() const { return coarseness_ * tolerance::creep_speed; }

  Vec3 position_ = Vec3::Zero();
  Quat orientation_ = Quat::Identity();
  double moved_at_ = 0;
  double woken_at_ = 0;
  double fast_at_ = 0;  ///< when it was last faster than creep_speed()
  double coarseness_ = 1;
};

}  // namespace talus
