#include "ensemble/rock_runner.hpp"

#include <algorithm>
#include <utility>

namespace talus {

Outcome RockRunner::run(std::uint64_t id) {
  const Launch launch = launcher_->draw(id);
  const State start = launch.state(fall_);
  body_ = &launch.body;
  outcome_ = {
      .id = id, .rock = launch.rock, .scale = body_->scale, .mass = body_->mass, .start = start.position};
  is_kept_ = kept_.contains(id);
  tracer_.start(0, *body_, start, outcome_);

  const FallResult result = fall_.run(*body_, start, scene_->duration, *this, id);
  outcome_.end = result.state.position;
  outcome_.time = result.time;
  outcome_.fate = result.fate;
  outcome_.max_penetration = result.max_penetration;
  if (is_kept_) add_sample(result.time, result.state);

  add_to_maps(tracer_.finish(result.state, outcome_, *maps_), launch.release - scene_->releases.data());
  return std::move(outcome_);
}

void RockRunner::add_to_maps(std::span<const Stride> path, std::size_t release) {
  const double radius = body_->equal_radius();
  passages_.add(swath_.passages(path, radius), release);
  if (maps_->targets().classes() == 0) return;
  // Where the cells are wider than the target, a rock must not slip between their centres.
  const double reach =
      std::max(scene_->target_width / 2 + radius, scene_->terrain.grid().cell_size.maxCoeff() / 2);
  maps_->targets().add_rock(release, outcome_.start.head<2>(),
                            swath_.target_hits(path, reach, scene_->intensities));
}

void RockRunner::on_arc(double time, const Arc& arc, double length, const State& end) {
  if (stop_ != nullptr && stop_->load(std::memory_order_relaxed)) throw Dropped{};
  tracer_.on_arc(time, arc, length, end, outcome_);
  if (!is_kept_) return;
  while (true) {
    const double due = static_cast<double>(outcome_.samples.size()) * scene_->interval;
    if (due >= std::min(time + length, scene_->duration)) return;
    add_sample(due, arc.at(due - time));
  }
}

void RockRunner::add_sample(double time, const State& state) {
  const Terrain& terrain = scene_->terrain;
  const auto ground_height = [&](const Vec2& place) { return terrain.height_at(place); };
  outcome_.samples.push_back(sample_of(time, *body_, state, terrain.grid(), ground_height));
}

void RockRunner::on_encounter(double time, const Encounter& encounter) {
  tracer_.on_encounter(time, encounter, outcome_);
}

void RockRunner::on_impact(const Impact& impact) {
  ++outcome_.impact_count;
  tracer_.on_impact(impact, outcome_);
  if (is_kept_) outcome_.impacts.emplace_back(impact).rock = outcome_.id;
}

}  // namespace talus
