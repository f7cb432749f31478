#include "world/island_solver.hpp"

#include <algorithm>
#include <cmath>

#include "collision/contact_kinematics.hpp"
#include "world/limits.hpp"

namespace talus::world {
namespace {

/// A gap may close within the step, so that the contact is stopped as it arrives (a speculative contact).
Drift drift_in_island(double step, double recovery_speed) {
  return {limit::depth, 0, std::max(limit::recovery_time, 2 * step), step, recovery_speed, infinity};
}

/// A rock that has just been struck has not moved far yet, so the pile must have been awake for a while too.
bool has_settled(const Island& island, double now) {
  double heaviest = 0;
  for (const Rock* rock : island.rocks) heaviest = std::max(heaviest, rock->body.mass);
  bool is_settled = true;
  for (Rock* rock : island.rocks) {
    if (rock->is_anchor) continue;
    const double distance = rock->body.mass < limit::light_share * heaviest ? limit::rattle : limit::settled;
    is_settled = rock->settling.has_stayed(rock->body, rock->state, distance, now) && is_settled &&
                 now - rock->settling.moved_at() > limit::settling_time;
  }
  return is_settled;
}

}  // namespace

void IslandSolver::plan(const Island& island, const Conditions& conditions) {
  if (Rock& only = *island.rocks[0];
      island.rocks.size() == 1 && !only.on_moving_ground && !conditions.field) {
    if (only.is_between_arcs()) step_alone(only, conditions);
    return;
  }
  is_large_ =
      island.rocks.size() > limit::large_island || std::ranges::any_of(island.rocks, &Rock::is_anchor);
  step_ = conditions.substep;
  impact_threshold_ = is_large_ ? conditions.large_island_threshold() : tolerance::bounce_speed;
  for (Rock* rock : island.rocks) {
    if (rock->is_anchor) continue;
    if (is_large_) {
      rock->interrupt(conditions);
    } else {
      step_ = longest_step(rock->body, rock->state.spin, step_);
    }
  }
  solve(island, conditions);
  if (!try_to_sleep(island, conditions)) drive(island, conditions);
}

void IslandSolver::solve(const Island& island, const Conditions& conditions) {
  solver_.start(step_, conditions.surroundings.gravity,
                drift_in_island(step_, conditions.large_islands.recovery_speed));
  members_.clear();
  for (std::size_t i = 0; i < island.rocks.size(); ++i) {
    look_ahead(
        i, island.rocks.size(), [&](std::size_t ahead) { island.rocks[ahead]->prefetch(); },
        [&](std::size_t ahead) { island.rocks[ahead]->prefetch_ground(); });
    add_rock(*island.rocks[i], conditions);
  }
  const std::span pairs = island.pairs;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    look_ahead(
        i, pairs.size(), [&](std::size_t ahead) { pairs[ahead].narrow_phase->prefetch(); },
        [&](std::size_t ahead) { pairs[ahead].narrow_phase->prefetch_contacts(); });
    add_pair(pairs[i]);
  }
  using enum StepSolver::Effort;
  const StepSolver::Effort if_large = conditions.large_islands.is_packed ? packed_island : large_island;
  solver_.solve(is_large_ ? if_large : exact);
  for (Rock* rock : island.rocks) {
    if (rock->is_between_arcs() && !rock->is_anchor) rock->presses_ground = !rock->warm_start.forces.empty();
  }
}

// Turns the solved velocities into arcs. If the whole island is in the air, the torques vary so that the
// forces keep their lines of action about its centre of mass, which conserves angular momentum.
void IslandSolver::drive(const Island& island, const Conditions& conditions) {
  const Vec3 gravity(0, 0, -conditions.surroundings.gravity);
  bool is_in_air = !conditions.field;
  Vec3 momentum = Vec3::Zero();
  double mass = 0;
  for (const Rock* rock : island.rocks) {
    is_in_air = is_in_air && !members_[rock->place_in_group].is_on_ground;
    momentum += rock->body.mass * rock->state.velocity;
    mass += rock->body.mass;
  }
  for (Rock* rock : island.rocks) {
    if (rock->status.phase == Phase::asleep) continue;
    const std::uint32_t index = rock->place_in_group;
    if (!is_large_ && !solver_.is_pressed(index) && !members_[index].is_braked) {
      if (rock->is_between_arcs()) rock->fly(conditions);
      continue;
    }
    rock->interrupt(conditions);
    const State& state = rock->state;
    Drive drive = solver_.drive(index);
    if (is_in_air) {
      drive.torque_rate =
          rock->body.mass * (drive.acceleration - gravity).cross(state.velocity - momentum / mass);
    }
    rock->impact_threshold = impact_threshold_;
    rock->in_large_island = is_large_;
    rock->drive(drive, step_, conditions);
  }
}

/// A rock that touches only ground that stands still is stepped exactly as in an ensemble.
void IslandSolver::step_alone(Rock& rock, const Conditions& conditions) {
  const Surroundings& surroundings = conditions.surroundings;
  const std::optional<Step> step =
      stepper_.plan(rock.body, rock.state, rock.ground, rock.ground_contact, rock.warm_start,
                    surroundings.gravity, {conditions.substep, conditions.substep});
  if (!step && surroundings.gravity == 0 && rock.body.fastest_point(rock.state) == 0) {
    rock.rest.note_stop(conditions.now);
    rock.fall_asleep();
  } else if (!step) {
    rock.fly(conditions);
  } else if (rock.rest.is_at_rest(rock.body, rock.state, step->drive, conditions.now)) {
    rock.in_large_island = false;
    rock.fall_asleep();
  } else {
    rock.step(*step, conditions);
  }
}

void IslandSolver::add_rock(Rock& rock, const Conditions& conditions) {
  const double step = step_;
  const State& state = rock.state;
  const Body& body = rock.body;
  rock.place_in_group = static_cast<std::uint32_t>(members_.size());
  if (rock.is_anchor) {
    solver_.add_fixed_body(body, state);
    members_.push_back({.is_on_ground = true, .has_stayed = true});
    return;
  }

  contacts_.clear();
  ground_speeds_.clear();
  Resistance resistance;
  if (rock.is_between_arcs()) {
    for (const Contact& contact : rock.ground) {
      if (rock.ground_rate(contact, conditions) < -impact_threshold_) continue;
      contacts_.push_back(contact);
      ground_speeds_.push_back(rock.ground_speed(contact, conditions));
    }
    resistance = rock.ground_contact.apply_ground_laws(state, contacts_, state.velocity.norm() * step / 2);
    if (contacts_.empty()) resistance.drag = rock.ground_contact.drag_on_rocks(state);
    resistance.braking = rock.ground_contact.braking(state, step);
  }
  Wrench added =
      conditions.field ? conditions.field(rock.id, body, state, conditions.now + step / 2) : Wrench{};
  if (!std::isfinite(added.force.sum() + added.torque.sum())) {
    // The solver would spread the NaN to the whole island.
    added = {};
    rock.interrupt(conditions);
    rock.fail();
  }
  solver_.add_body(body, state, resistance, added);
  solver_.add_ground_contacts(contacts_, rock.warm_start, ground_speeds_);
  members_.push_back({.is_braked = !resistance.braking.isZero(0), .is_on_ground = !contacts_.empty()});
}

void IslandSolver::add_pair(const ContactPair& pair) {
  Rock& first = *pair.first;
  Rock& second = *pair.second;
  const double threshold = std::max(impact_threshold_, is_large_ ? pair.narrow_phase->packed_threshold() : 0);
  contacts_.clear();
  for (Contact contact : pair.narrow_phase->contacts()) {
    touch(first, second, contact);
    if (opening_rate(first.state, second.state, contact) >= -threshold) contacts_.push_back(contact);
  }
  solver_.add_pair_contacts(first.place_in_group, second.place_in_group, contacts_,
                            pair.narrow_phase->warm_start);
}

/// Puts the island to sleep if it is at rest, and returns whether it did.
bool IslandSolver::try_to_sleep(const Island& island, const Conditions& conditions) {
  bool may_sleep = !conditions.field;
  bool is_supported = false;
  bool has_stayed = true;
  bool is_exact = true;
  bool is_weightless_at_rest = conditions.surroundings.gravity == 0;
  for (Rock* rock : island.rocks) {
    is_supported = is_supported || rock->presses_ground || rock->is_anchor;
    if (rock->is_anchor) continue;
    may_sleep = may_sleep && !rock->on_moving_ground;
    Member& member = members_[rock->place_in_group];
    member.has_stayed = rock->rest.has_stayed(rock->body, rock->state, limit::creep, conditions.now);
    has_stayed = has_stayed && member.has_stayed;
    is_exact = is_exact && holds_still(rock->body, rock->state, solver_.drive(rock->place_in_group));
    is_weightless_at_rest = is_weightless_at_rest && rock->body.fastest_point(rock->state) == 0;
  }
  if (conditions.large_islands.is_packed) has_stayed = has_settled(island, conditions.now) || has_stayed;
  if (!may_sleep) return false;
  if (!(is_supported ? has_stayed || is_exact : is_weightless_at_rest && is_exact)) {
    if (is_large_ && is_supported) put_still_parts_to_sleep(island, conditions);
    return false;
  }
  for (Rock* rock : island.rocks) {
    if (rock->is_anchor) continue;
    rock->end_arc(conditions);
    rock->in_large_island = is_large_;
    if (is_exact) rock->rest.note_stop(conditions.now);
    rock->fall_asleep();
  }
  return true;
}

/// A rock sleeps once it and all that it touches are still. So those around a moving rock stay free to give
/// way.
void IslandSolver::put_still_parts_to_sleep(const Island& island, const Conditions& conditions) {
  for (const ContactPair& pair : island.pairs) {
    Member& first = members_[pair.first->place_in_group];
    Member& second = members_[pair.second->place_in_group];
    first.is_by_moving_rock = first.is_by_moving_rock || !second.has_stayed;
    second.is_by_moving_rock = second.is_by_moving_rock || !first.has_stayed;
  }
  for (Rock* rock : island.rocks) {
    const Member& member = members_[rock->place_in_group];
    if (rock->is_anchor || !member.has_stayed || member.is_by_moving_rock) continue;
    rock->end_arc(conditions);
    rock->in_large_island = true;
    rock->fall_asleep();
  }
}

}  // namespace talus::world
