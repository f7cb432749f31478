#include "world/engine.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "world/limits.hpp"

namespace talus::world {
namespace {

QueuedEvent next_in(EventQueue& queue) {
  return queue.empty() ? QueuedEvent{infinity} : queue.next();
}

/// `time`, or the first time that is measurably later than `now`, so that the clock always advances.
double later(double now, double time) {
  return std::max(time, now + std::max(tolerance::least_advance, 4e-16 * now));
}

}  // namespace

Engine::Engine(const Settings& settings)
    : conditions_{.moving_ground = settings.moving_ground, .observer = settings.observer},
      workers_(settings.threads),
      island_solvers_(workers_.count()),
      impact_group_(rocks_, broad_phase_, conditions_, [this](Rock& rock) { wake(rock); }) {
  conditions_.set_surroundings(settings.surroundings);
  if (settings.is_packed) conditions_.large_islands = limit::LargeIslands::packed(conditions_.substep);
  broad_phase_.set_margin(conditions_.large_islands.lookout);
}

bool Engine::advance(double time, bool stops_at_impact) {
  MovingGround* const ground = conditions_.moving_ground;
  if (ground != nullptr && !is_at_sync_point_) ground->advance_to(conditions_.ground_time);
  has_had_impact_ = false;
  while (awake_count_ > 0) {
    const double substep = next_substep();
    const QueuedEvent of_rock = next_in(rock_queue_);
    const QueuedEvent of_pair = next_in(pair_queue_);
    const double next = std::min({substep, of_rock.time, of_pair.time});
    if (((stops_at_impact && has_had_impact_) || !broken_.empty()) && next > conditions_.now) break;
    if (next >= time) {
      if (time == conditions_.next_sync) {
        conditions_.now = time;
        synchronise();
      }
      break;
    }
    conditions_.now = next;
    if (substep == next) {
      start_substep();
      continue;
    }
    if (next >= conditions_.substep_end) {
      conditions_.substep_end = std::min(conditions_.next_multiple(1), conditions_.next_sync);
    }
    if (of_rock.time > next) {
      handle_pair_event(of_pair.item);
    } else if (Rock& rock = *rocks_[of_rock.item]; next < rock.arc_end()) {
      renew_box(rock);
    } else {
      finish_arc(rock);
    }
  }
  if (awake_count_ == 0) synchronise();
  has_had_impact_ = stops_at_impact && has_had_impact_;
  if (!has_had_impact_ && broken_.empty()) conditions_.now = time;
  time_ = conditions_.now;
  if (ground != nullptr) ground->advance_to(time_);
  return has_had_impact_;
}

/// While all rocks fly, no substep is needed before the next sync point.
double Engine::next_substep() const {
  if (is_disturbed_ || is_at_sync_point_) return conditions_.now;
  return due_.empty() && !conditions_.is_ground_moving() ? conditions_.next_sync : conditions_.substep_end;
}

void Engine::synchronise() {
  if (is_at_sync_point_) return;
  is_at_sync_point_ = true;
  ++conditions_.sync_count;
  std::erase_if(awake_,
                [](Rock* rock) { return !(rock->is_listed_awake = rock->status.phase == Phase::moving); });
  workers_.for_each(awake_.size(), [&](std::size_t i) {
    awake_[i]->end_arc(conditions_);
    awake_[i]->drop_ground_cache();
  });
}

/// Ends the arcs of the rocks that are due, resolves their impacts with the ground, and solves their islands.
void Engine::start_substep() {
  const double now = conditions_.now;
  if (now >= conditions_.next_sync) synchronise();
  conditions_.ground_time = now;
  if (conditions_.moving_ground != nullptr) conditions_.moving_ground->advance_to(now);
  collect_due();
  const double last_end = std::max(now, conditions_.substep_end);
  conditions_.substep_end = std::min(conditions_.next_multiple(1), conditions_.next_sync);

  flags_.resize(seeds_.size());
  workers_.for_each(seeds_.size(), [&](std::size_t i) {
    if (i + 1 < seeds_.size()) seeds_[i + 1]->prefetch();
    Rock& rock = *seeds_[i];
    const bool keeps_flying = rock.is_flying() && rock.arc_end() > last_end;
    flags_[i] = !keeps_flying && rock.check_events(conditions_) ? 1 : 0;
  });
  for (std::size_t i = 0; i < flags_.size(); ++i) {
    Rock* const rock = seeds_[i];
    if (rock->ground_speed_range() > 0) {
      conditions_.substep_end = std::min(conditions_.substep_end,
                                         later(now, now + limit::ground_warp / rock->ground_speed_range()));
    }
    if (flags_[i] == 0 || !handle_encounters(*rock) || !rock->hits_ground(conditions_)) continue;
    resolve_impact({&rock, 1});
    seeds_.insert(seeds_.end(), impact_group_.affected().begin(), impact_group_.affected().end());
  }
  std::erase_if(seeds_, [](const Rock* rock) { return rock->status.phase != Phase::moving; });
  build_islands(seeds_, true);
  solve_islands();
}

/// Fills `seeds_` with the rocks that need a new arc. After a sync point, that is all moving rocks.
void Engine::collect_due() {
  seeds_.clear();
  for (Rock* rock : due_) {
    rock->is_listed_due = false;
    if (rock->status.phase == Phase::moving && !is_at_sync_point_) seeds_.push_back(rock);
  }
  due_.clear();
  if (is_at_sync_point_) {
    std::ranges::sort(awake_, {}, &Rock::id);
    std::ranges::copy_if(awake_, std::back_inserter(seeds_),
                         [](const Rock* rock) { return rock->status.phase == Phase::moving; });
    conditions_.next_sync =
        conditions_.next_multiple(limit::steps_between_syncs * conditions_.substeps_a_step);
    if (conditions_.is_ground_moving()) {
      conditions_.next_sync = std::min(conditions_.next_sync, conditions_.moving_ground->next_stop());
    }
  }
  is_at_sync_point_ = is_disturbed_ = false;
}

void Engine::finish_arc(Rock& rock) {
  Rock* const alone = &rock;
  if (rock.check_events(conditions_)) {
    if (!handle_encounters(rock)) return;
    if (rock.hits_ground(conditions_)) {
      resolve_impact({&alone, 1});
      replan(impact_group_.affected(), impact_group_.in_large_island());
      return;
    }
  }
  replan({&alone, 1}, rock.in_large_island);
}

void Engine::handle_pair_event(PairId pair) {
  if (!broad_phase_.cache(pair).is_close) {
    update_pair(pair);
    run_queries();
    return;
  }
  const std::array<Rock*, 2> rocks = {&first_of(pair), &second_of(pair)};
  NarrowPhasePair& close = broad_phase_.narrow_phase(pair);
  close.prefetch();
  for (const Rock* rock : rocks) rock->prefetch_motion();
  for (Rock* rock : rocks) rock->update_state(conditions_.now);
  close.query(*rocks[0], *rocks[1], conditions_);
  if (close.is_impact(*rocks[0], *rocks[1])) {
    resolve_impact(rocks);
    replan(impact_group_.affected(), impact_group_.in_large_island());
    return;
  }
  // If either rock is in an island already, a slow contact is left to the next substep.
  const bool is_new = rocks[0]->impact_threshold == 0 && rocks[1]->impact_threshold == 0;
  if (is_new && close.is_lasting(*rocks[0], *rocks[1], conditions_.substep)) {
    if (build_islands(rocks, false)) {
      solve_islands();
    } else {
      for (Rock* rock : rocks) list_as_due(*rock);
    }
  }
  queries_.push_back({pair, broad_phase_.horizon(pair, conditions_.now), 0});
  run_queries();
}

void Engine::renew_box(Rock& rock) {
  made_.clear();
  ended_.clear();
  broad_phase_.move_proxy(rock, conditions_.now, made_, ended_);
  pair_queue_.grow(broad_phase_.pair_limit());
  for (const PairId pair : ended_) pair_queue_.remove(pair);
  if (rock.is_between_arcs()) return;
  for (const PairId pair : made_) update_pair(pair);
  run_queries();
  schedule(rock);
}

/// Reports the trees and nets that the rock has met. If it has a fate, removes it and returns false.
bool Engine::handle_encounters(Rock& rock) {
  for (const Encounter& met : std::exchange(rock.encounters, {})) {
    if (rock.event) conditions_.net_loads[*rock.event].add(met, rock.body);
    if (conditions_.observer != nullptr)
      conditions_.observer->on_encounter(rock.id, conditions_.now - met.ago, met);
    if (std::optional<Impact> impact = impact_of(met, rock.body, conditions_.now)) {
      impact->rock = rock.id;
      report(*impact);
    }
    if (met.counterpart == Counterpart::tree && met.result == Encounter::Result::broke) {
      conditions_.felled_stems.push_back(met.other);
      // Whatever leans on the stem has lost its support.
      disturb_within({met.point.array() - 2 * rock.body.radius, met.point.array() + 2 * rock.body.radius});
    }
  }
  if (!rock.fate) return true;
  rock.status.fate = *rock.fate;
  take_out(rock, Phase::ended);
  return false;
}

void Engine::resolve_impact(std::span<Rock* const> rocks) {
  impact_group_.resolve(rocks, ++groups_);
  for (const Impact& impact : impact_group_.impacts()) report(impact);
  for (Rock* rock : impact_group_.affected()) {
    if (!rock->can_break() || rock->blow.energy <= rock->breaking_energy) continue;
    rock->breaking_energy = infinity;
    broken_.push_back(rock->id);
  }
}

void Engine::report(const Impact& impact) {
  has_had_impact_ = true;
  if (conditions_.observer != nullptr) conditions_.observer->on_impact(impact);
}

/// Gives rocks new arcs in the middle of a substep. A small island is solved again. In a large one that would
/// cost too much, so the rocks keep their forces until the next substep.
void Engine::replan(std::span<Rock* const> rocks, bool in_large_island) {
  if (!in_large_island && build_islands(rocks, false)) {
    solve_islands();
    return;
  }
  for (Rock* rock : rocks) {
    rock->continue_arc(conditions_);
    list_as_due(*rock);
  }
  start_arcs(rocks);
}

/// Builds the islands of the seeds, by a breadth-first search through lasting contacts. Unless it
/// `allows_large` islands, it gives up on reaching one and returns false.
bool Engine::build_islands(std::span<Rock* const> seeds, bool allows_large) {
  const double now = conditions_.now;
  island_builder_.start(++groups_);
  for (Rock* rock : seeds) {
    rock->update_state(now);
    island_builder_.add(*rock);
  }
  ++stamp_;
  for (std::size_t done = 0; done < island_builder_.rocks().size();) {
    const std::span<Rock* const> reached = island_builder_.rocks().subspan(done);
    done += reached.size();
    if (!allows_large && (done > limit::large_island || std::ranges::any_of(reached, &Rock::in_large_island)))
      return false;
    list_near(reached);
    add_lasting_pairs(allows_large);
  }
  return true;
}

/// Fills `near_` with the rocks' pairs that may touch, and prepares them, so that threads can query them.
void Engine::list_near(std::span<Rock* const> rocks) {
  near_.clear();
  broad_phase_.for_each_neighbour(rocks, [&](BroadPhase::Neighbour neighbour) {
    const auto [pair, other] = neighbour;
    BroadPhase::PairCache& cache = broad_phase_.cache(pair);
    if (!cache.is_close || std::exchange(cache.stamp, stamp_) == stamp_) return;
    if (!broad_phase_.may_touch(pair, conditions_.now)) return;
    rocks_[other]->update_state(conditions_.now);
    broad_phase_.narrow_phase(pair);
    near_.push_back(pair);
  });
}

/// Runs the narrow phase on `near_`, and gives the pairs in lasting contact to the island builder.
void Engine::add_lasting_pairs(bool allows_anchors) {
  flags_.resize(near_.size());
  workers_.for_each(near_.size(), [&](std::size_t i) {
    broad_phase_.prefetch_ahead(i, near_.size(), [&](std::size_t ahead) { return near_[ahead]; });
    NarrowPhasePair& pair = broad_phase_.narrow_phase(near_[i]);
    const Rock& first = first_of(near_[i]);
    const Rock& second = second_of(near_[i]);
    pair.query(first, second, conditions_);
    flags_[i] = pair.is_lasting(first, second, conditions_.substep) ? 1 : 0;
    if (flags_[i] == 0) pair.warm_start.clear();
    if (first.status.phase != Phase::asleep && second.status.phase != Phase::asleep)
      pair.last_free_load = pair.warm_start.total();
  });
  for (std::size_t i = 0; i < near_.size(); ++i) {
    const bool is_lasting = flags_[i] != 0;
    const ContactPair pair{&first_of(near_[i]), &second_of(near_[i]), &broad_phase_.narrow_phase(near_[i])};
    const bool is_first_free = island_builder_.is_free(*pair.first);
    const Rock& reached = is_first_free ? *pair.first : *pair.second;
    Rock& other = is_first_free ? *pair.second : *pair.first;
    if (allows_anchors && other.status.phase == Phase::asleep && other.in_large_island) {
      if (!stays_asleep(other, reached, *pair.narrow_phase, is_lasting)) island_builder_.add(other);
    } else if (is_lasting) {
      island_builder_.add(other);
    }
    if (is_lasting) island_builder_.add(pair);
  }
}

/// A rock of a pile was in balance when it fell asleep. It still is while its neighbours keep their places
/// and their forces on it.
bool Engine::stays_asleep(const Rock& rock, const Rock& neighbour, const NarrowPhasePair& pair,
                          bool is_lasting) const {
  if (is_lasting &&
      (neighbour.is_flying() || neighbour.on_moving_ground || neighbour.rest.has_just_moved(conditions_.now)))
    return false;
  const Wrench load = pair.warm_start.total();
  const double most = limit::waking_load * rock.body.mass * conditions_.surroundings.gravity;
  return (load.force - pair.last_free_load.force).norm() <= most &&
         (load.torque - pair.last_free_load.torque).norm() <= most * rock.body.radius;
}

void Engine::solve_islands() {
  for (Rock* rock : island_builder_.rocks()) {
    if (rock->status.phase == Phase::asleep) wake(*rock);
  }
  const std::span<const Island> islands = island_builder_.islands();
  const auto plan = [&](std::size_t begin, std::size_t end) {
    for (const Island& island : islands.subspan(begin, end - begin)) {
      // A flying rock keeps its arc, unless the solver finds that a contact presses on it.
      for (Rock* rock : island.rocks) {
        if (!rock->is_flying() && !rock->is_anchor) rock->interrupt(conditions_);
      }
      island_solvers_[workers_.current()].plan(island, conditions_);
      if (island.rocks.size() == 1 && island.rocks[0]->needs_sweep()) island.rocks[0]->sweep(conditions_);
    }
  };
  if (islands.size() > 1 && island_builder_.rocks().size() > 2 * limit::large_island) {
    workers_.share(islands.size(), plan);
  } else {
    plan(0, islands.size());
  }
  renewed_.clear();
  for (Rock* rock : island_builder_.rocks()) {
    if (rock->status.phase == Phase::asleep) --awake_count_;
    if (rock->is_between_arcs() || rock->arc_start() == conditions_.now) renewed_.push_back(rock);
  }
  start_arcs(renewed_);
}

/// Tests new arcs against the ground and against all neighbours, and queues their next events. Some of the
/// rocks may have just fallen asleep.
void Engine::start_arcs(std::span<Rock* const> rocks) {
  workers_.for_each(rocks.size(), [&](std::size_t i) {
    if (i + 1 < rocks.size()) rocks[i + 1]->prefetch();
    if (rocks[i]->needs_sweep()) rocks[i]->sweep(conditions_);
  });
  for (Rock* rock : rocks) {
    broad_phase_.track(*rock, conditions_.now);
    schedule(*rock);
  }
  ++stamp_;
  broad_phase_.for_each_neighbour(rocks, [&](BroadPhase::Neighbour neighbour) {
    if (std::exchange(broad_phase_.cache(neighbour.pair).stamp, stamp_) != stamp_)
      update_pair(neighbour.pair);
  });
  run_queries();
}

/// Queues the rock's next event: it leaves its box, or its arc ends in the middle of a substep.
void Engine::schedule(Rock& rock) {
  const double end = rock.arc_end();
  if (end <= conditions_.substep_end) list_as_due(rock);
  double time = later(conditions_.now, broad_phase_.time_of_leaving(rock.id, conditions_.now));
  if (time >= end) time = end == conditions_.substep_end || end == conditions_.next_sync ? infinity : end;
  if (time < infinity) {
    rock_queue_.schedule(rock.id, time);
  } else {
    rock_queue_.remove(rock.id);
  }
}

/// Puts off the pair's next event for as long as the broad phase allows, or lists it for run_queries().
void Engine::update_pair(PairId pair) {
  const double now = conditions_.now;
  const double horizon = broad_phase_.horizon(pair, now);
  if (horizon == infinity) {
    broad_phase_.cache(pair).is_close = true;
    schedule(pair, infinity);
    return;
  }
  const double apart = broad_phase_.time_apart(pair, now, horizon);
  const bool is_close = (apart < horizon && apart < conditions_.substep) || horizon == 0;
  broad_phase_.cache(pair).is_close = is_close;
  if (is_close) {
    queries_.push_back({pair, horizon, 0});
  } else {
    schedule(pair, apart < horizon ? now + apart : infinity);
  }
}

/// The narrow phase: runs the listed distance queries in parallel, and queues each pair's next one.
void Engine::run_queries() {
  const double now = conditions_.now;
  for (const Query& query : queries_ | std::views::take(look_ahead_distance)) {
    broad_phase_.narrow_phase(query.pair).prefetch();
    first_of(query.pair).prefetch_motion();
    second_of(query.pair).prefetch_motion();
  }
  for (const Query& query : queries_) {
    first_of(query.pair).update_state(now);
    second_of(query.pair).update_state(now);
  }
  workers_.for_each(queries_.size(), [&](std::size_t i) {
    broad_phase_.prefetch_ahead(i, queries_.size(), [&](std::size_t ahead) { return queries_[ahead].pair; });
    Query& query = queries_[i];
    NarrowPhasePair& pair = broad_phase_.narrow_phase(query.pair);
    const Rock& first = first_of(query.pair);
    const Rock& second = second_of(query.pair);
    pair.query(first, second, conditions_);
    broad_phase_.cache_plane(query.pair, now);
    if (query.horizon == infinity) {
      query.safe = infinity;
    } else {
      query.safe = pair.is_impact(first, second) ? -1 : pair.safe_time(first, second, query.horizon);
    }
  });
  for (const auto [pair, horizon, safe] : queries_) {
    if (safe < 0) {
      schedule(pair, now);
    } else {
      schedule(pair, safe < horizon ? later(now, now + safe) : infinity);
    }
  }
  queries_.clear();
}

void Engine::schedule(PairId pair, double time) {
  bool& is_scheduled = broad_phase_.cache(pair).is_scheduled;
  if (time < conditions_.next_sync) {
    pair_queue_.schedule(pair, time);
    is_scheduled = true;
  } else if (std::exchange(is_scheduled, false)) {
    pair_queue_.remove(pair);
  }
}

void Engine::wake(Rock& rock) {
  rock.wake(conditions_.now);
  ++awake_count_;
  if (!std::exchange(rock.is_listed_awake, true)) awake_.push_back(&rock);
}

void Engine::list_as_due(Rock& rock) {
  if (!std::exchange(rock.is_listed_due, true)) due_.push_back(&rock);
}

void Engine::take_out(Rock& rock, Phase phase) {
  rock.end_arc(conditions_);
  if (rock.status.phase == Phase::moving) --awake_count_;
  rock.status.phase = phase;
  rock.status.since = conditions_.now;
  if (phase == Phase::ended && !rock.status.has_left_map()) rock.state.halt();
  for (const auto [pair, other] : broad_phase_.neighbours(rock.id)) {
    Rock& neighbour = *rocks_[other];
    if (neighbour.status.phase == Phase::asleep && broad_phase_.may_touch(pair, conditions_.now))
      disturb(neighbour);
  }
  ended_.clear();
  broad_phase_.remove(rock.id, ended_);
  for (const PairId pair : ended_) pair_queue_.remove(pair);
  rock_queue_.remove(rock.id);
}

}  // namespace talus::world
