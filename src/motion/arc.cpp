#include "motion/arc.hpp"

#include <algorithm>
#include <cmath>

namespace talus {

TurningBounds turning_within(const Vec3& spin, const Vec3& angular_acceleration, double length) {
  const double change = angular_acceleration.norm();
  const double rate = spin.norm() + change * length;
  return {rate, square(rate) + change, cube(rate) + 4 * rate * change};
}

Arc::Arc(const Body& body, const State& start, double gravity)
    : body_(&body),
      start_(start),
      gravity_(gravity),
      acceleration_(0, 0, -gravity),
      is_flight_(true),
      top_(std::in_place, body.inverse_moments, start.orientation, start.momentum) {
  turning_ = top_->bounds();
}

Arc::Arc(const Body& body, const State& start, double gravity, const Vec3& acceleration, const Vec3& torque,
         double length)
    : body_(&body), start_(start), gravity_(gravity), acceleration_(acceleration), torque_(torque) {
  start_angular_acceleration_ = angular_acceleration(start);
  turning_ = turning_within(start.spin, start_angular_acceleration_, length);

  // The energy is least where the power of the contact forces turns positive. That power is nearly linear in
  // time, and the energy at the end of a long step tells how it bends.
  const auto energy_in = [&](const State& state, double time) {
    return body.kinetic_energy(state) + lifting_work(time);
  };
  const Vec3 force = body.mass * (acceleration + Vec3(0, 0, gravity));
  const double energy = body.kinetic_energy(start);
  const double power = force.dot(start.velocity) + torque.dot(start.spin);
  const double power_rate = force.dot(acceleration) + torque.dot(start_angular_acceleration_);
  double bend = 0;
  if (length > tolerance::fine_step) {
    end_time_ = length;
    end_ = on_driven_path(length);
    bend = 6 * (energy_in(end_, length) - energy - length * (power + length * power_rate / 2)) / cube(length);
  }
  // Of the two zeros of power + power_rate t + bend t^2 / 2, this is the one at which it rises.
  const double root = std::sqrt(square(power_rate) - 2 * bend * power);
  const double time = power_rate > 0 ? -2 * power / (power_rate + root) : (root - power_rate) / bend;
  if (time > 0 && time < length) {
    least_energy_ = std::min(energy, energy_in(on_driven_path(time), time));
    time_of_least_energy_ = time;
  }
  start_energy_ = energy;
}

// NOLINTNEXTLINE(modernize-pass-by-value): a State holds nothing that could be moved.
Arc::Arc(const Body& body, const State& start, const Drive& drive, double length)
    : body_(&body),
      start_(start),
      acceleration_(drive.acceleration),
      torque_(drive.torque),
      start_angular_acceleration_(drive.angular_acceleration),
      torque_rate_(drive.torque_rate),
      velocity_lead_(drive.velocity_lead),
      is_flight_(drive.is_flight) {
  turning_ = turning_within(start.spin, start_angular_acceleration_, length);
}

Drive Arc::drive() const {
  return {acceleration_ + velocity_lead_, angular_acceleration(start_), torque_};
}

Arc Arc::seen_from_rising(double height, double speed) const {
  Arc seen = *this;
  seen.start_.position.z() -= height;
  seen.start_.velocity.z() -= speed;
  seen.end_time_ = no_value;
  return seen;
}

double Arc::lifting_work(double time) const {
  return body_->mass * gravity_ * time * (start_.velocity.z() + acceleration_.z() * time / 2);
}

Vec3 Arc::angular_acceleration(const State& state) const {
  return body_->spin_from(state.rotation, torque_ - state.spin.cross(state.momentum));
}

State Arc::stepped(State state, double time) const {
  state.velocity += time * velocity_lead_;
  state.spin = body_->spin_from(state.rotation, state.momentum);
  return state;
}

State Arc::on_path(double time) const {
  if (!top_) return within_energy(time == end_time_ ? end_ : on_driven_path(time), time);
  const Parabola path = centre();
  return body_->state(path.position_at(time), path.velocity_at(time), top_->orientation_at(time),
                      start_.momentum);
}

State Arc::on_driven_path(double time) const {
  const Parabola path = centre();
  const Vec3 turn = time * (start_.spin + (time / 2) * start_angular_acceleration_);
  Quat orientation = turn_by(turn) * start_.orientation;
  // One Newton step to unit length, which is enough against round-off.
  orientation.coeffs() *= (3 - orientation.squaredNorm()) / 2;
  State state = body_->state(path.position_at(time), path.velocity_at(time), orientation,
                             start_.momentum + time * (torque_ + (time / 2) * torque_rate_));
  if (is_flight_) {
    // The spin follows from the rotation vector and its rate, by the series of the exponential map.
    const Vec3 rate = start_.spin + time * start_angular_acceleration_;
    state.spin = rate + turn.cross(rate) / 2 + turn.cross(turn.cross(rate)) / 6;
  }
  return state;
}

/// Contact does no positive work, so a gain comes from truncation or from drift correction. This removes it.
State Arc::within_energy(State state, double time) const {
  if (start_energy_ == infinity) return state;
  body_->limit_kinetic_energy(
      state, (time > time_of_least_energy_ ? least_energy_ : start_energy_) - lifting_work(time));
  return state;
}

Motion Arc::motion(const State& state) const {
  return {*body_, state, acceleration_, top_ ? angular_acceleration(state) : start_angular_acceleration_,
          turning_};
}

}  // namespace talus
