#include "dynamics/arc.hpp"

#include <algorithm>
#include <cmath>

namespace talus {

Arc::Arc(const Body& body, const State& start, double gravity)
    : body_(&body),
      start_(start),
      gravity_(gravity),
      acceleration_(0, 0, -gravity),
      top_(std::in_place, body.inverse_moments, start.orientation, start.momentum) {
  turning_ = top_->bounds();
}

Arc::Arc(const Body& body, const State& start, double gravity, const Vec3& acceleration, const Vec3& torque,
         double length)
    : body_(&body), start_(start), gravity_(gravity), acceleration_(acceleration), torque_(torque) {
  start_angular_acceleration_ = angular_acceleration(start);
  const double change = start_angular_acceleration_.norm();
  const double spin = start.spin.norm() + change * length;
  turning_ = {spin, square(spin) + change, cube(spin) + 4 * spin * change};
}

Vec3 Arc::angular_acceleration(const State& state) const {
  return body_->spin_from(state.rotation, torque_ - state.spin.cross(state.momentum));
}

State Arc::at(double time) const {
  const Parabola path = centre();
  if (top_) {
    return body_->state(path.position_at(time), path.velocity_at(time), top_->orientation_at(time),
                        start_.momentum);
  }
  Quat orientation = turn_by(time * (start_.spin + (time / 2) * start_angular_acceleration_)) * start_.orientation;
  // One Newton step to unit length, which is enough against round-off.
  orientation.coeffs() *= (3 - orientation.squaredNorm()) / 2;
  State state =
      body_->state(path.position_at(time), path.velocity_at(time), orientation, start_.momentum + time * torque_);
  shed_gained_energy(state);
  return state;
}

/// Contact does no positive work, so any gain is the step's truncation error or the price of undoing drift.
void Arc::shed_gained_energy(State& state) const {
  const double kinetic = body_->kinetic_energy(state);
  const double allowed =
      body_->kinetic_energy(start_) - body_->mass * gravity_ * (state.position.z() - start_.position.z());
  if (kinetic <= allowed || kinetic == 0) return;
  const double share = std::sqrt(std::max(allowed, 0.0) / kinetic);
  state.velocity *= share;
  state.momentum *= share;
  state.spin *= share;
}

Motion Arc::motion(const State& state) const {
  return {*body_, state, acceleration_, top_ ? angular_acceleration(state) : start_angular_acceleration_, turning_};
}

}  // namespace talus
