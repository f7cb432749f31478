#pragma once

#include <optional>

#include "core/vector.hpp"
#include "motion/body.hpp"
#include "motion/free_top.hpp"
#include "motion/gap.hpp"

namespace talus {

/// The path of a point under constant acceleration.
struct Parabola {
  Vec3 position;
  Vec3 velocity;
  Vec3 acceleration;

  Vec3 position_at(double time) const { return position + time * (velocity + (time / 2) * acceleration); }
  Vec3 velocity_at(double time) const { return velocity + time * acceleration; }
  Parabola from(double time) const { return {position_at(time), velocity_at(time), acceleration}; }
  /// The signed distance from the plane `normal` . x = `offset`, as a function of time.
  Gap above(const Vec3& normal, double offset, double jerk = 0) const {
    return {normal.dot(position) - offset, normal.dot(velocity), normal.dot(acceleration), jerk};
  }
};

/// A body's motion at one instant: its derivatives, and bounds on its rotation for the rest of the arc.
struct Motion {
  const Body& body;
  const State& state;
  Vec3 acceleration;
  Vec3 angular_acceleration;
  TurningBounds turning;

  Parabola centre() const { return {state.position, state.velocity, acceleration}; }
  /// The derivatives of the point at the end of `arm`.
  Parabola path_of(const Vec3& arm) const {
    const Vec3 rate = state.spin.cross(arm);
    return {state.position + arm, state.velocity + rate,
            acceleration + (angular_acceleration.cross(arm) + state.spin.cross(rate))};
  }
};

/// The bounds for a step of `length` seconds, whose rotation vector has this rate and this acceleration.
TurningBounds turning_within(const Vec3& spin, const Vec3& angular_acceleration, double length);

/// The accelerations and the torque of one time step, from an integrator or from the world's solver.
struct Drive {
  Vec3 acceleration;  ///< of the centre's path
  Vec3 angular_acceleration;
  Vec3 torque;
  Vec3 torque_rate = Vec3::Zero();  ///< N m/s; changes the momentum, but not the path
  /// An integrator's velocity changes by this much more (m/s2) than the velocity along its path.
  Vec3 velocity_lead = Vec3::Zero();
  bool is_flight = false;
};

/// A stretch of smooth motion: one flight, or one time step. It gives the state at any instant in closed
/// form, so collision detection and sampling can query it freely without changing the motion.
class Arc {
 public:
  /// Free flight.
  Arc(const Body& body, const State& start, double gravity);
  /// One step of lasting contact, of at most `length` seconds, under constant force and torque.
  Arc(const Body& body, const State& start, double gravity, const Vec3& acceleration, const Vec3& torque,
      double length);
  /// One step of at most `length` seconds, in which other rocks or an added force may give the body energy.
  Arc(const Body& body, const State& start, const Drive& drive, double length);

  bool is_flight() const { return is_flight_; }
  /// Flight with no horizontal acceleration, so that its path on the map is a straight line.
  bool is_ballistic() const { return is_flight_ && acceleration_.x() == 0 && acceleration_.y() == 0; }
  /// The rates at the start, with which a new arc can continue after an impact.
  Drive drive() const;
  /// The same arc relative to ground that is `height` higher at the start, and rises at `speed`.
  Arc seen_from_rising(double height, double speed) const;
  const State& start() const { return start_; }
  Parabola centre() const { return {start_.position, start_.velocity, acceleration_}; }
  const TurningBounds& turning() const { return turning_; }
  State at(double time) const { return is_stepped() ? stepped(on_path(time), time) : on_path(time); }
  /// As at(), but with the path's own velocities, which a sweep needs. They differ only if is_stepped().
  State on_path(double time) const;
  /// Whether this is one step of an integrator, in place of exact flight.
  bool is_stepped() const { return is_flight_ && !top_; }
  /// `state` comes from on_path().
  Motion motion(const State& state) const;

 private:
  Vec3 angular_acceleration(const State& state) const;
  double lifting_work(double time) const;
  State on_driven_path(double time) const;
  State within_energy(State state, double time) const;
  State stepped(State state, double time) const;

  const Body* body_;
  State start_;
  double gravity_ = 0;
  Vec3 acceleration_;
  Vec3 torque_ = Vec3::Zero();
  Vec3 start_angular_acceleration_;
  Vec3 torque_rate_ = Vec3::Zero();
  Vec3 velocity_lead_ = Vec3::Zero();
  TurningBounds turning_;
  bool is_flight_ = false;
  /// Limits (J) for lasting contact: the energy never exceeds its start, nor its minimum once that is past.
  double start_energy_ = infinity;
  double least_energy_ = 0;
  double time_of_least_energy_ = infinity;
  /// Where a long step of lasting contact ends, since its limits need that before the sweep does.
  double end_time_ = no_value;
  State end_;
  std::optional<FreeTop> top_;  ///< in exact flight only
};

}  // namespace talus
