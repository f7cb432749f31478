#include "dynamics/fall.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "dynamics/impact.hpp"

namespace talus {
namespace {

/// When a centre passes the outermost cell centres, if it does within `limit`.
double time_on_map(const Grid& grid, const Parabola& centre, double limit) {
  const Vec2 low = grid.centre({0, 0});
  const Vec2 high = grid.centre({grid.columns - 1, grid.rows - 1});
  double time = infinity;
  for (int axis = 0; axis < 2; ++axis) {
    const double velocity = centre.velocity[axis];
    const double acceleration = centre.acceleration[axis];
    const double below = std::max(0.0, centre.position[axis] - low[axis]);
    const double above = std::max(0.0, high[axis] - centre.position[axis]);
    if (limit * (std::abs(velocity) + limit * std::abs(acceleration)) < std::min(below, above)) continue;
    time = std::min(
        {time, first_zero(below, velocity, acceleration), first_zero(above, -velocity, -acceleration)});
  }
  return time;
}

}  // namespace

FallResult Fall::run(const Body& body, const State& start, double duration, FallObserver& observer) {
  body_ = &body;
  now_ = {.state = start};
  anchor_ = {0, start.position, start.orientation};
  slippage_ = 0;
  forgetting_ = 0;
  lasting_.forget();
  sweep_.start(body, start, contacts_);

  std::optional<Ending> ending;
  while (!ending) ending = advance(duration, observer);
  now_.ending = *ending;
  if (now_.ending == Ending::at_rest) halt();
  return now_;
}

/// One impact if it is due, then one step or one flight.
std::optional<Ending> Fall::advance(double duration, FallObserver& observer) {
  if (lands_in_water()) return Ending::at_rest;
  if (is_impact(now_.state, contacts_)) resolve_impact(observer);

  const double time_left = duration - now_.time;
  std::optional<Step> step = plan_step(time_left);
  if (step && cannot_afford(*step)) {
    halt();
    step = plan_step(time_left);
  }
  if (step) {
    if (is_at_rest(*step)) return Ending::at_rest;
    const Arc arc(*body_, now_.state, surroundings_.gravity, step->acceleration, step->torque, step->length);
    return follow(arc, step->length, duration, observer);
  }
  if (surroundings_.stepping != Stepping::exact) {
    const double length = longest_flight_step(now_.state, std::min(surroundings_.step, time_left));
    return follow(flight_step(surroundings_.stepping, *body_, now_.state, surroundings_.gravity, length, {}),
                  length, duration, observer);
  }
  return follow(Arc(*body_, now_.state, surroundings_.gravity), time_left, duration, observer);
}

const Ground& Fall::ground_at(const Contact& contact) const {
  return surroundings_.grounds[surroundings_.terrain->zone_at((now_.state.position + contact.arm).head<2>())];
}

bool Fall::lands_in_water() const {
  return std::ranges::any_of(contacts_, [&](const Contact& contact) {
    return ground_at(contact).law == Law::water && contact.rate(now_.state) <= tolerance::lasting_speed;
  });
}

/// Gives each contact its ground's values. Where zones meet, the body feels the greatest of their
/// resistances.
Resistance Fall::read_ground(Contacts& contacts, double slippage) {
  Resistance resistance;
  forgetting_ = 0;
  bool ploughs = false;
  for (Contact& contact : contacts) {
    const Ground& ground = ground_at(contact);
    contact.friction = ground.friction_at(slippage);
    contact.restitution = ground.law == Law::coulomb ? ground.restitution : 0;
    resistance.rolling =
        std::max(resistance.rolling,
                 body_->shape->is_sphere() ? ground.sphere_rolling_resistance : ground.rolling_resistance);
    if (ground.law != Law::slip) continue;
    ploughs = true;
    resistance.drag = std::max(resistance.drag, ground.drag);
    forgetting_ = std::max(forgetting_, ground.beta);
  }
  if (!ploughs) slippage_ = 0;
  return resistance;
}

void Fall::resolve_impact(FallObserver& observer) {
  read_ground(contacts_, slippage_);
  const State after = strike(*body_, now_.state, contacts_, solver_);
  observer.on_impact(now_.time, now_.state, after, contacts_);
  now_.state = after;
}

std::optional<Step> Fall::plan_step(double time_left) {
  const State& state = now_.state;
  if (std::ranges::none_of(contacts_, [&](const Contact& contact) { return contact.is_lasting(state); })) {
    return std::nullopt;
  }
  lasting_contacts_.clear();
  for (const Contact& contact : contacts_) {
    // One that opens slowly may be back within the step.
    if (std::abs(contact.rate(state)) <= tolerance::bounce_speed) lasting_contacts_.push_back(contact);
  }
  const double length = longest_step(*body_, state.spin, std::min(surroundings_.step, time_left));
  const Resistance resistance =
      read_ground(lasting_contacts_, slippage_ + state.velocity.norm() * length / 2);
  return lasting_.plan(*body_, state, surroundings_.gravity, resistance, length, lasting_contacts_, solver_);
}

/// A step spreads a stop over its whole length, and so may lift a very slow body higher than its energy
/// allows.
bool Fall::cannot_afford(const Step& step) const {
  const double speed = now_.state.velocity.z();
  const double acceleration = step.acceleration.z();
  if (speed <= 0) return false;
  const double time = speed + acceleration * step.length < 0 ? speed / -acceleration : step.length;
  const double rise = time * (speed + acceleration * time / 2);
  return body_->mass * surroundings_.gravity * rise > body_->kinetic_energy(now_.state);
}

void Fall::halt() {
  now_.state.velocity.setZero();
  now_.state.momentum.setZero();
  now_.state.spin.setZero();
}

bool Fall::is_at_rest(const Step& step) {
  const State& state = now_.state;
  const double radius = body_->radius;
  const double turn = 2 * (state.orientation.coeffs() - anchor_.orientation.coeffs()).lpNorm<1>();
  if ((state.position - anchor_.position).lpNorm<1>() + radius * turn > tolerance::skin) {
    anchor_ = {now_.time, state.position, state.orientation};
  }
  if (now_.time - anchor_.time > tolerance::rest_time) return true;
  return state.velocity.squaredNorm() < square(tolerance::rest_speed) &&
         body_->fastest_point(state) < tolerance::rest_speed &&
         step.acceleration.norm() + radius * body_->spin_from(state.rotation, step.torque).norm() <
             tolerance::rest_acceleration;
}

std::optional<Ending> Fall::follow(const Arc& arc, double length, double duration, FallObserver& observer) {
  if (!std::isfinite(body_->kinetic_energy(arc.start()) + arc.centre().acceleration.sum())) {
    throw std::runtime_error(fmt::format("its speed is no longer a number at {} s", now_.time));
  }
  const double exit = time_on_map(surroundings_.terrain->grid(), arc.centre(), length);
  const Sweep::End end = sweep_.follow(arc, std::min(length, exit), contacts_);
  observer.on_arc(now_.time, arc, end.time, end.state);

  if (!arc.is_flight()) {
    slippage_ += arc.centre().velocity_at(end.time / 2).norm() * end.time;
  } else if (slippage_ > 0) {
    slippage_ *= portable::exp(-forgetting_ * end.time);
  }
  for (const Contact& contact : contacts_)
    now_.max_penetration = std::max(now_.max_penetration, -contact.gap);
  now_.state = end.state;
  now_.time = end.time >= duration - now_.time ? duration : now_.time + end.time;

  if (end.sank_into_hole || end.time >= exit) return Ending::left_map;
  if (now_.time >= duration) return Ending::out_of_time;
  return std::nullopt;
}

double Fall::touching_height(const Body& body, const Vec2& place, const Quat& orientation) {
  const auto [low, high] =
      height_range(*surroundings_.terrain, {place.array() - body.radius, place.array() + body.radius});
  const double start = high + body.radius + 2 * tolerance::skin;
  const Arc lowering(
      body, body.launch({place.x(), place.y(), start}, -Vec3::UnitZ(), orientation, Vec3::Zero()), 0);
  sweep_.start(body, lowering.start(), contacts_);
  return sweep_.follow(lowering, start - low, contacts_).state.position.z();
}

}  // namespace talus
