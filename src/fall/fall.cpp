#include "fall/fall.hpp"

#include <algorithm>
#include <utility>

namespace talus {
namespace {

// A piece's shortest steps are this many times as long as a rock's.
constexpr double piece_steps = 4;
// m/s. A piece does not bounce from a slower impact, which would lift it by a millimetre at most.
constexpr double piece_bounce_speed = 0.15;

}  // namespace

void Fall::reset(const Body& body, const State& start, double time) {
  body_ = &body;
  now_ = {.time = time, .state = start};
  rest_ = {start, time};
  check_ = {};
  warm_start_.clear();
  breaking_energy_ = infinity;
  net_loads_ = nullptr;
  end_at_net_.reset();
}

void Fall::start(const Body& body, const State& start, FallObserver& observer, std::uint64_t layout) {
  reset(body, start, 0);
  is_piece_ = false;
  ground_contact_.start(body, start, contacts_, layout);
  give_way(observer);
}

void Fall::start_piece(const Body& body, const State& start, double time, const GroundMemory& memory) {
  reset(body, start, time);
  is_piece_ = true;
  rest_ = {start, time, piece_steps};
  ground_contact_.start_piece(body, start, contacts_, memory);
}

FallResult Fall::run(const Body& body, const State& start, double duration, FallObserver& observer,
                     std::uint64_t layout) {
  this->start(body, start, observer, layout);
  std::optional<Fate> fate;
  while (!fate) fate = advance(duration, observer);
  return result(*fate);
}

FallResult Fall::result(Fate fate) const {
  FallResult result = now_;
  result.fate = fate;
  if (fate == Fate::stopped || fate == Fate::failed) result.state.halt();
  return result;
}

std::optional<Fate> Fall::advance(double duration, FallObserver& observer) {
  if (end_at_net_) return end_arc(*std::exchange(end_at_net_, std::nullopt), duration, observer);
  if (ground_contact_.lands_in_water(now_.state, contacts_)) return Fate::stopped;
  if (is_impact(now_.state, contacts_) && breaks_in_impact(observer)) return Fate::broke;

  const double time_left = duration - now_.time;
  const double fine = (is_piece_ ? piece_steps : 1) * std::min(surroundings_.step, tolerance::fine_step);
  const StepRange range{std::min(fine, time_left), std::min(std::max(fine, surroundings_.step), time_left)};
  const std::optional<Step> step = stepper_.plan(*body_, now_.state, contacts_, ground_contact_, warm_start_,
                                                 surroundings_.gravity, range);
  if (step) {
    if (rest_.is_at_rest(*body_, now_.state, step->drive, now_.time)) return Fate::stopped;
    const Arc arc(*body_, now_.state, surroundings_.gravity, step->drive.acceleration, step->drive.torque,
                  step->length);
    return follow(arc, step->length, duration, observer);
  }
  return fly(duration, observer);
}

/// Resolves the impact, and returns whether its blow breaks the body.
bool Fall::breaks_in_impact(FallObserver& observer) {
  const bool can_break = breaking_energy_ < infinity;
  if (can_break) blow_ = ground_contact_.blow(now_.state, contacts_);
  const double loss = ground_contact_.brake_impact(now_.state, contacts_);
  for (Contact& contact : contacts_) {
    if (is_piece_ && contact.rate(now_.state) > -piece_bounce_speed) contact.restitution = 0;
  }
  impact_solver_.resolve_alone(*body_, now_.state, contacts_, is_piece_);
  impact_solver_.add_loss(0, loss);
  impacts_.clear();
  impact_solver_.list(now_.time, impacts_);
  for (const Impact& impact : impacts_) observer.on_impact(impact);
  return can_break && blow_.energy > breaking_energy_;
}

std::optional<Fate> Fall::fly(double duration, FallObserver& observer) {
  const State& state = now_.state;
  const double free = ground_contact_.unbraked_time(state);
  double length = std::min(duration - now_.time, free > 0 ? free : ground_contact_.braked_step(state));
  if (surroundings_.integrator == Integrator::exact) {
    return follow(Arc(*body_, state, surroundings_.gravity), length, duration, observer, free == 0);
  }
  length = longest_flight_step(state, std::min(surroundings_.step, length));
  return follow(flight_step(surroundings_.integrator, *body_, state, surroundings_.gravity, length, {}),
                length, duration, observer, free == 0);
}

/// Reports encounters to the observer. Returns whether a net has caught the body.
bool Fall::give_way(FallObserver& observer) {
  for (const Encounter& encounter : ground_contact_.give_way(now_.state, contacts_, net_loads_)) {
    if (net_loads_ != nullptr) net_loads_->add(encounter, *body_);
    observer.on_encounter(now_.time - encounter.ago, encounter);
    if (const auto impact = impact_of(encounter, *body_, now_.time)) observer.on_impact(*impact);
  }
  return ground_contact_.is_caught();
}

std::optional<Fate> Fall::follow(const Arc& arc, double length, double duration, FallObserver& observer,
                                 bool is_braked) {
  if (!check_.passes(arc, now_.time)) return Fate::failed;
  const Sweep::End end = ground_contact_.follow(arc, length, contacts_);
  if (!is_sound(end.state)) return Fate::failed;
  observer.on_arc(now_.time, arc, end.time, end.state);
  ground_contact_.commit(arc, end.time, !arc.is_flight());
  for (const Contact& contact : contacts_)
    now_.max_penetration = std::max(now_.max_penetration, -contact.gap);
  now_.state = end.state;
  now_.time = end.time >= duration - now_.time ? duration : now_.time + end.time;
  rest_.note_arc(arc, end.state, now_.time);

  // Braking is applied at the end of a stretch of flight, so that the arc itself stays exact.
  if (is_braked) now_.state.velocity += end.time * ground_contact_.braking(end.state, end.time);
  if (net_loads_ == nullptr || !ground_contact_.is_at_net()) return end_arc(end.left_map, duration, observer);
  end_at_net_ = end.left_map;
  return std::nullopt;
}

std::optional<Fate> Fall::end_arc(bool has_left_map, double duration, FallObserver& observer) {
  if (give_way(observer)) return Fate::caught;
  if (has_left_map) return Fate::left_map;
  if (now_.time >= duration) return Fate::timed_out;
  return std::nullopt;
}

}  // namespace talus
