#include "hazard/measuring_lines.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

// These are multiples of a rock's reach: its radius, and half the width of the line.
// While it is on a line, it is tested each time that it has moved this far.
constexpr double crossing_stride = 0.125;
// A rock that runs further than this along a line crosses it anew.
constexpr double longest_crossing = 4;

}  // namespace

std::size_t MeasuringLine::feature_of(std::size_t line) const {
  return std::ranges::upper_bound(features, line, {}, &Feature::first_line) - features.begin() - 1;
}

std::span<const Polyline> MeasuringLine::lines_of(std::size_t feature) const {
  const std::span all = lines.lines();
  const std::size_t end = feature + 1 < features.size() ? features[feature + 1].first_line : all.size();
  return all.first(end).subspan(features[feature].first_line);
}

std::vector<std::size_t> MeasuringLine::features_around(const Vec2& point) const {
  std::vector<std::size_t> around;
  if (!is_area) return around;
  for (const std::size_t line : lines.lines_east_of(point)) {
    if (std::erase(around, feature_of(line)) == 0) around.push_back(feature_of(line));
  }
  return around;
}

Crossing crossing_at(std::size_t place, double along, double time, const Body& body, const State& state,
                     double level) {
  return {place,
          along,
          time,
          state.position,
          state.velocity,
          body.mass * state.velocity.squaredNorm() / 2,
          Body::turning_energy(state),
          state.position.z() + reach_towards(Vec3::UnitZ(), body, state) - level};
}

void CrossingTracer::start(double time, const Body& body, const State& state,
                           std::vector<Crossing>& crossings) {
  body_ = &body;
  watch_ = {};
  open_.clear();
  const Vec2 centre = state.position.head<2>();
  for (std::size_t place = 0; place < lines_.size(); ++place) {
    for (const std::size_t feature : lines_[place]->features_around(centre)) {
      open_.push_back({place, feature, crossings.size()});
      crossings.push_back(crossing_at(place, no_value, time, body, state, terrain_->height_at(centre)));
      crossings.back().feature = feature;
    }
  }
  look(time, state, crossings);
}

void CrossingTracer::follow(double time, const Arc& arc, double length, std::vector<Crossing>& crossings) {
  watch_.follow(
      *body_, arc, length, [this](const State& state) { return gap_of(state); },
      [&](double since, const State& state, bool touches) {
        if (touches || !open_.empty()) look(time + since, state, crossings);
        return true;
      });
}

bool CrossingTracer::is_open(std::size_t place, std::size_t feature) const {
  return std::ranges::any_of(
      open_, [&](const Open& open) { return open.place == place && open.feature == feature; });
}

double CrossingTracer::gap_of(const State& state) const {
  const Vec2 centre = state.position.head<2>();
  const Silhouette silhouette(*body_, state);
  double gap = infinity;
  for (std::size_t place = 0; place < lines_.size(); ++place) {
    const MeasuringLine& line = *lines_[place];
    const double reach = reach_of(line);
    if (const double distance = line.lines.distance(centre); distance > 1.5 * reach) {
      gap = std::min(gap, distance - reach);
      continue;
    }
    gap = std::min(gap, reach);
    for (const LineSet::Foot& foot : line.lines.near(centre, 2 * reach)) {
      if (is_open(place, line.feature_of(foot.piece->line))) {
        gap = std::min(gap, crossing_stride * reach);
      } else if (foot.distance - reach < gap) {
        gap = std::min(gap, silhouette.gap_to(*foot.piece) - line.width / 2);
      }
    }
  }
  return gap;
}

/// Whether the rock's centre is inside the feature, or a piece of the feature `is_near` the rock.
bool CrossingTracer::is_within(const Open& open, const State& state, const auto& is_near) const {
  const MeasuringLine& line = *lines_[open.place];
  const Vec2 centre = state.position.head<2>();
  const auto is_its_own_and_near = [&](const LineSet::Foot& foot) {
    return line.feature_of(foot.piece->line) == open.feature && is_near(*foot.piece);
  };
  return std::ranges::any_of(line.lines.near(centre, (1 + crossing_stride) * reach_of(line)),
                             is_its_own_and_near) ||
         std::ranges::count(line.features_around(centre), open.feature) > 0;
}

void CrossingTracer::look(double time, const State& state, std::vector<Crossing>& crossings) {
  std::erase_if(open_, [&](const Open& open) {
    return !is_within(open, state, [](const LineSet::Piece& /*piece*/) { return true; });
  });
  const Silhouette silhouette(*body_, state);
  for (std::size_t place = 0; place < lines_.size(); ++place) {
    const MeasuringLine& line = *lines_[place];
    // The margin is for round-off, since a sphere touches at exactly its reach.
    for (const LineSet::Foot& foot : line.lines.near(state.position.head<2>(), 1.01 * reach_of(line))) {
      if (silhouette.gap_to(*foot.piece) > line.width / 2) continue;
      note_touch(place, foot, silhouette.chord_of(*foot.piece).value_or(std::array{foot.along, foot.along}),
                 time, state, crossings);
    }
  }
  note_energy(state, crossings);
}

void CrossingTracer::note_energy(const State& state, std::vector<Crossing>& crossings) const {
  for (const Open& open : open_) {
    double& peak = crossings[open.crossing].peak_energy;
    if (lines_[open.place]->is_area) peak = std::max(peak, body_->kinetic_energy(state));
  }
}

/// Widens the open crossing that this touch belongs to, or else adds one.
void CrossingTracer::note_touch(std::size_t place, const LineSet::Foot& foot, std::array<double, 2> chord,
                                double time, const State& state, std::vector<Crossing>& crossings) {
  const MeasuringLine& line = *lines_[place];
  const std::size_t feature = line.feature_of(foot.piece->line);
  const auto own = std::ranges::find_if(open_, [&](const Open& open) {
    return open.place == place && open.feature == feature &&
           std::abs(crossings[open.crossing].along - foot.along) <= longest_crossing * reach_of(line);
  });
  const bool is_new = own == open_.end();
  // Leaving an area is no crossing.
  if (is_new && line.is_area && is_open(place, feature)) return;
  if (is_new) {
    open_.push_back({place, feature, crossings.size()});
    crossings.push_back(crossing_at(place, foot.along, time, *body_, state, terrain_->height_at(foot.point)));
    crossings.back().feature = feature;
  }
  Crossing& crossing = is_new ? crossings.back() : crossings[own->crossing];
  crossing.first_along = std::min(crossing.first_along, chord[0]);
  crossing.last_along = std::max(crossing.last_along, chord[1]);
}

void CrossingTracer::rest(const State& state, std::vector<Crossing>& crossings) const {
  for (const Open& open : open_) {
    crossings[open.crossing].stops = is_within(open, state, [&](const LineSet::Piece& piece) {
      return Silhouette(*body_, state).gap_to(piece) <= lines_[open.place]->width / 2;
    });
  }
}

}  // namespace talus
