#include "world/run/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/archive.hpp"
#include "hazard/recording.hpp"

namespace talus::world {
namespace {

// Two times count as equal if they differ by less than this share of the interval between samples.
constexpr double round_off = 1e-9;

Fate fate_of(const PendingRock& rock, const Status& status) {
  const bool rests = rock.is_buried || status.phase == Phase::asleep;
  return rests && status.fate != Fate::failed ? Fate::stopped : status.fate;
}

}  // namespace

struct Recorder::Recording {
  Recording(Body its_body, const Scene& scene, const Terrain& terrain)
      : body(std::move(its_body)), tracer(scene, terrain) {}

  Body body;
  RockTracer tracer;
  double samples_due = 0;  ///< the next sample's time, as a multiple of the interval
  Sample last;             ///< at the end of its last arc, if its trajectory is kept
};

Recorder::Recorder(const Scene& scene, ScenarioRunner& runner, HazardMaps& maps)
    : scene_(&scene),
      runner_(&runner),
      maps_(&maps),
      terrain_(runner.surroundings().terrain),
      kept_(scene, scene.trajectories),
      swath_(scene.terrain.grid()) {
  runner.listen(this);
}

Recorder::~Recorder() {
  runner_->listen(nullptr);
}

Outcome& Recorder::open(RockId rock) {
  outcomes_.resize(runner_->rocks().count());
  recordings_.resize(outcomes_.size());
  const PendingRock& pending = runner_->rocks()[rock];
  const Body body = runner_->rocks().body(rock);
  return outcomes_[rock] = {.id = rock,
                            .rock = pending.shape,
                            .scale = body.scale,
                            .mass = body.mass,
                            .start = pending.start.position,
                            .end = pending.start.position,
                            .time = runner_->time(),
                            .max_height = no_value};
}

void Recorder::on_entry(RockId rock) {
  Outcome& outcome = open(rock);
  const State& start = runner_->rocks()[rock].start;
  recordings_[rock] = std::make_unique<Recording>(runner_->rocks().body(rock), *scene_,
                                                  terrain_ != nullptr ? *terrain_ : scene_->terrain);
  Recording& recording = *recordings_[rock];
  recording.samples_due = std::ceil(runner_->time() / scene_->interval - round_off);
  recording.last = sample(runner_->time(), recording.body, start);
  outcome.max_speed = start.velocity.norm();
  outcome.max_energy = recording.last.energy;
  if (terrain_ != nullptr) recording.tracer.start(runner_->time(), recording.body, start, outcome);
}

Sample Recorder::sample(double time, const Body& body, const State& state) const {
  const auto ground_height = [&](const Vec2& place) { return runner_->ground_height(place, time); };
  return sample_of(time, body, state, scene_->terrain.grid(), ground_height);
}

/// Adds the samples for a gap between two arcs, in which the rock has slept.
void Recorder::repeat_rest(Recording& recording, Outcome& outcome, double until) const {
  for (; recording.samples_due < until / scene_->interval - round_off; ++recording.samples_due) {
    outcome.samples.push_back({.time = recording.samples_due * scene_->interval,
                               .position = recording.last.position,
                               .orientation = recording.last.orientation,
                               .height = recording.last.height});
  }
}

void Recorder::on_arc(RockId rock, double time, const Arc& arc, double length, const State& end) {
  if (!recordings_[rock]) return;
  Recording& recording = *recordings_[rock];
  Outcome& outcome = outcomes_[rock];
  if (terrain_ != nullptr) {
    if (runner_->has_moved_ground()) recording.tracer.note_moved_ground();
    recording.tracer.on_arc(time, arc, length, end, outcome);
  } else {
    for (const State* state : {&arc.start(), &end}) {
      outcome.max_speed = std::max(outcome.max_speed, state->velocity.norm());
      outcome.max_energy = std::max(outcome.max_energy, recording.body.kinetic_energy(*state));
    }
  }
  if (!is_kept(rock)) return;
  repeat_rest(recording, outcome, time);
  for (; recording.samples_due < (time + length) / scene_->interval - round_off; ++recording.samples_due) {
    const double due = recording.samples_due * scene_->interval;
    outcome.samples.push_back(sample(due, recording.body, arc.at(std::max(0.0, due - time))));
  }
  recording.last = sample(time + length, recording.body, end);
}

void Recorder::on_impact(const Impact& impact) {
  Outcome& outcome = outcomes_[impact.rock];
  // An impact between two rocks is reported for both, and counts once.
  if (impact.counterpart != Counterpart::rock || impact.rock < impact.other) ++outcome.impact_count;
  if (is_kept(impact.rock)) outcome.impacts.push_back(impact);
  if (recordings_[impact.rock]) recordings_[impact.rock]->tracer.on_impact(impact, outcome);
}

void Recorder::on_encounter(RockId rock, double time, const Encounter& encounter) {
  recordings_[rock]->tracer.on_encounter(time, encounter, outcomes_[rock]);
}

void Recorder::on_departure(RockId rock) {
  const std::unique_ptr<Recording> recording = std::move(recordings_[rock]);
  Outcome& outcome = outcomes_[rock];
  const PendingRock& pending = runner_->rocks()[rock];
  const Status status = runner_->engine().status(rock);
  State state = runner_->engine().state(rock);
  outcome.fate = fate_of(pending, status);
  if (outcome.fate == Fate::stopped || outcome.fate == Fate::caught) state.halt();
  outcome.end = state.position;
  outcome.time = status.phase == Phase::moving ? runner_->time() : status.since;
  outcome.max_penetration = status.max_penetration;

  if (is_kept(rock)) {
    repeat_rest(*recording, outcome, outcome.time);
    // Rest is detected only some time after it began, so the samples since then are dropped.
    const double latest = outcome.time - round_off * scene_->interval;
    std::erase_if(outcome.samples, [&](const Sample& sample) { return sample.time >= latest; });
    outcome.samples.push_back(sample(runner_->time(), recording->body, state));
    outcome.samples.back().time = outcome.time;
  }
  if (terrain_ == nullptr) return;
  const std::span<const Stride> path = recording->tracer.finish(state, outcome, *maps_);
  maps_->add_passages(swath_.passages(path, recording->body.equal_radius()), scene_->release_of(rock));
}

std::vector<Outcome> Recorder::finish() {
  runner_->engine().synchronise();
  for (RockId rock = 0; rock < runner_->rocks().count(); ++rock) {
    const PendingRock& pending = runner_->rocks()[rock];
    if (!pending.has_entered()) {
      open(rock);
    } else if (recordings_[rock]) {
      on_departure(rock);
    }
  }
  return std::move(outcomes_);
}

template <class Archive>
void Recorder::serialize(Archive& archive) {
  std::vector<Outcome> outcomes = std::move(outcomes_);
  archive(outcomes);
  for (RockId rock = 0; rock < outcomes.size(); ++rock) {
    bool is_recorded = rock < recordings_.size() && recordings_[rock];
    archive(is_recorded);
    if (!is_recorded) continue;
    if (is_loading<Archive>) on_entry(rock);
    Recording& recording = *recordings_[rock];
    archive(recording.samples_due, recording.last);
    if (terrain_ != nullptr) archive(recording.tracer);
  }
  outcomes_ = std::move(outcomes);
  recordings_.resize(outcomes_.size());
}
template void Recorder::serialize(Saver&);
template void Recorder::serialize(Loader&);

}  // namespace talus::world
