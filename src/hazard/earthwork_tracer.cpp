#include "hazard/earthwork_tracer.hpp"

#include <algorithm>

#include "hazard/measuring_lines.hpp"

namespace talus {

void EarthworkTracer::start(const Body& body, const State& state) {
  body_ = &body;
  watch_ = {};
  state_ = state;
  approaches_.assign(works_.size(), {});
}

/// Heights count from the natural ground on a dam's line, and from a ditch's floor.
double EarthworkTracer::level_at(const EarthworkLine& work, const Vec2& point) const {
  return terrain_->height_at(work.lines.nearest(point).point) - std::max(work.rise, 0.0);
}

Crossing EarthworkTracer::arrive(std::size_t work, double time, const State& state) {
  const EarthworkLine& line = *works_[work];
  const Vec2 centre = state.position.head<2>();
  const LineSet::Foot foot = line.lines.nearest(centre);
  if (!approaches_[work].is_at(foot))
    approaches_[work] = {.line = foot.piece->line, .came_from_left = foot.is_left};
  Crossing crossing = crossing_at(line.barrier, foot.along, time, *body_, state, level_at(line, centre));
  widen_by_body(crossing, *body_);
  return crossing;
}

double EarthworkTracer::gap_of(const State& state) const {
  double gap = infinity;
  for (std::size_t work = 0; work < works_.size(); ++work) {
    const Approach& approach = approaches_[work];
    const LineSet::Foot foot = works_[work]->lines.nearest(state.position.head<2>());
    const bool is_passing = approach.is_beyond(foot) && !approach.has_passed;
    gap = std::min(gap, approach.is_at(foot) ? std::max(body_->radius / 2, is_passing ? 0 : foot.distance)
                                             : gap_on_map(works_[work]->lines, *body_, state));
  }
  return gap;
}

void EarthworkTracer::follow(double time, const Arc& arc, double length, const State& end,
                             std::vector<BarrierHit>& hits) {
  state_ = end;
  watch_.follow(
      *body_, arc, length, [this](const State& state) { return gap_of(state); },
      [&](double since, const State& state, bool touches) {
        for (std::size_t work = 0; work < works_.size(); ++work) {
          const LineSet& lines = works_[work]->lines;
          if (touches && !approaches_[work].is_at(lines.nearest(state.position.head<2>())) &&
              gap_on_map(lines, *body_, state) <= 0)
            hits.push_back({arrive(work, time + since, state)});
          note_passing(work, state, false);
        }
        return true;
      });
}

/// A rock has passed once it is beyond the line and off the earthwork. One that ends on a dam's back has too.
/// One that is only turned aside has left by an end, unless it comes back.
void EarthworkTracer::note_passing(std::size_t work, const State& state, bool is_last) {
  Approach& approach = approaches_[work];
  if (approach.line == SIZE_MAX || approach.has_passed) return;
  const EarthworkLine& line = *works_[work];
  const Vec2 centre = state.position.head<2>();
  const LineSet::Foot foot = line.lines.nearest(centre);
  if (!approach.is_at(foot)) return;
  const bool is_off = terrain_->earthwork_at(centre) != line.barrier;
  const bool is_at_end = std::ranges::any_of(
      line.lines.ends(), [&](const LineSet::Piece& end) { return (end.to - foot.point).norm() < 1e-6; });
  approach.has_passed = approach.is_beyond(foot) && (is_off || (is_last && line.rise > 0));
  approach.result = approach.has_passed ? BarrierResult::passed_over : BarrierResult::caught;
  if (is_at_end && (is_off || approach.has_passed)) approach.result = BarrierResult::struck_end;
}

void EarthworkTracer::note_impact(const Impact& impact, std::vector<BarrierHit>& hits) {
  if (impact.counterpart != Counterpart::barrier) return;
  const auto found = std::ranges::find(works_, impact.other, &EarthworkLine::barrier);
  if (found == works_.end()) return;
  const auto work = static_cast<std::size_t>(found - works_.begin());
  const EarthworkLine& line = **found;
  Approach& approach = approaches_[work];
  const Vec2 centre = state_.position.head<2>();
  const LineSet::Foot foot = line.lines.nearest(centre);
  const bool is_on_back = line.rise > 0 && approach.is_beyond(foot);
  if (is_on_back || (approach.is_at(foot) && approach.has_passed)) return;

  Crossing blow = arrive(work, impact.time, state_);
  if (blow.energy() <= approach.energy && blow.top <= approach.top) return;
  approach.energy = std::max(approach.energy, blow.energy());
  approach.top = std::max(approach.top, blow.top);
  const double closing = std::max(0.0, -impact.normal.dot(state_.velocity));
  blow.blow_height = impact.point.z() - level_at(line, centre);
  blow.blow_angle = portable::atan(closing / impact.normal.cross(state_.velocity).norm()) / radians(1);
  hits.push_back({blow});
}

void EarthworkTracer::finish(double time, const State& state, std::vector<BarrierHit>& hits) {
  for (std::size_t work = 0; work < works_.size(); ++work) {
    const std::size_t barrier = works_[work]->barrier;
    if (approaches_[work].line == SIZE_MAX && terrain_->earthwork_at(state.position.head<2>()) == barrier)
      hits.push_back({arrive(work, time, state)});
    note_passing(work, state, true);
    for (BarrierHit& hit : hits) {
      if (hit.crossing.place == barrier) hit.result = approaches_[work].result;
    }
  }
}

}  // namespace talus
