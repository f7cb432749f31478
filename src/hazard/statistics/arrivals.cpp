#include "hazard/statistics/arrivals.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "hazard/statistics/energy_line.hpp"

namespace talus {
namespace {

/// Sorts the items by a key, and calls `visit` with each group that has the same.
template <class Item, class Key, class Visitor>
void for_each_group(std::span<Item> items, const Key& key, const Visitor& visit) {
  std::ranges::stable_sort(items, {}, key);
  for (auto first = items.begin(); first != items.end();) {
    const auto end = std::ranges::upper_bound(first, items.end(), key(*first), {}, key);
    visit(std::span(first, end));
    first = end;
  }
}

}  // namespace

struct ArrivalTally::Visit {
  Crossing crossing;
  std::optional<BarrierResult> result;
  bool is_real = true;  ///< or else one that a lost rock might have made
};

struct ArrivalTally::Rock {
  const Outcome& outcome;
  std::size_t release;
  double weight;
  double diameter;  ///< m, as a ball of equal volume
};

ArrivalTally::ArrivalTally(const Scene& scene, const Scenario& scenario)
    : scene_(scene), scenario_(scenario), places_(places_of(scene, scenario)) {
  for (std::size_t i = 0; i < places_.size(); ++i) {
    if (places_[i].is_barrier()) barriers_[places_[i].index] = i;
  }
  if (!places_.empty()) is_source_.resize(scene.terrain.grid().size());
}

void ArrivalTally::add(std::span<const Outcome> outcomes) {
  if (places_.empty()) return;
  const Grid& grid = scene_.terrain.grid();
  std::vector<std::vector<Visit>> visits(places_.size());
  for (const Outcome& outcome : outcomes) {
    const std::size_t release = scene_.release_of(outcome.id);
    const double weight = scene_.has_rates() ? scene_.releases[release].rate_per_rock() /
                                                   scene_.releases.front().rate_per_rock()
                                             : 1;
    const double volume = outcome.mass / scene_.rocks[outcome.rock].density;
    const Rock rock{outcome, release, weight, portable::cbrt(6 / pi * volume)};
    const std::size_t source = grid.index(grid.cell_at(outcome.start.head<2>()));
    is_source_[source] = true;

    for (const Crossing& crossing : outcome.crossings) visits.at(crossing.place).push_back({crossing});
    for (const BarrierHit& hit : outcome.barrier_hits)
      visits[barriers_.at(hit.crossing.place)].push_back({hit.crossing, hit.result});
    for (std::size_t i = 0; i < places_.size(); ++i) {
      if (!visits[i].empty()) ++places_[i].sources[source];
      count_in_segments(rock, visits[i], places_[i]);
      if (is_cut_short(outcome.fate)) add_possible_visits(rock, scene_.gravity, places_[i], visits[i]);
      if (!visits[i].empty()) add_visits(rock, visits[i], places_[i]);
      visits[i].clear();
    }
  }
}

/// Appends a visit of the worst kind to each feature that a lost rock has not reached, and still could.
void ArrivalTally::add_possible_visits(const Rock& rock, double gravity, const Place& place,
                                       std::vector<Visit>& visits) {
  const EnergyLine line(rock.outcome, gravity);
  const std::size_t real = visits.size();
  for (auto segment = place.segments.begin(); segment != place.segments.end();) {
    const std::size_t feature = segment->feature;
    double energy = 0;
    for (; segment != place.segments.end() && segment->feature == feature; ++segment)
      energy = std::max(energy, line.energy_at(*segment));
    const auto is_there = [&](const Visit& visit) { return visit.crossing.feature == feature; };
    if (energy == 0 || std::ranges::any_of(std::span(visits).first(real), is_there)) continue;
    const Crossing worst{.velocity = Vec3::Constant(no_value),
                         .translation_energy = energy,
                         .top = line.height_from(energy) + rock.diameter,
                         .feature = feature,
                         .stops = true};
    visits.push_back({.crossing = worst, .is_real = false});
  }
}

/// A road is in danger at each crossing. The people in a house die only once.
Harm ArrivalTally::harm_at(const Rock& rock, std::span<const Visit> visits, const Place& feature) {
  Harm all;
  if (!feature.has_risk()) return all;
  for (const Visit& visit : visits) {
    const Harm one = harm_of(*feature.spec, visit.crossing, rock.diameter, feature.people);
    all = feature.is_area() ? Harm{std::max(all.deaths, one.deaths), std::max(all.individual, one.individual)}
                            : Harm{all.deaths + one.deaths, all.individual + one.individual};
  }
  return all;
}

/// Counts one rock at a place and at its features. Its real visits come first.
void ArrivalTally::add_visits(const Rock& rock, std::span<Visit> visits, Place& place) {
  const auto count_at = [&](Place& target, std::span<const Visit> all, const Harm& real_harm,
                            const Harm& all_harm) {
    const std::span real = all.first(std::ranges::count(all, true, &Visit::is_real));
    if (real.size() < all.size()) {
      if (!target.with_lost) target.with_lost = target.arrivals;
      ++target.lost;
    }
    if (!real.empty()) count(rock, real, real_harm, target.arrivals);
    if (target.with_lost) count(rock, all, all_harm, *target.with_lost);
  };
  Harm real_harm;
  Harm all_harm;
  const auto feature_of = [](const Visit& visit) { return visit.crossing.feature; };
  for_each_group(visits, feature_of, [&](std::span<const Visit> own) {
    Place& feature = place.features.empty() ? place : place.features.at(feature_of(own.front()));
    const Harm harm = harm_at(rock, own, feature);
    all_harm += harm;
    if (own.front().is_real) real_harm += harm;
    if (&feature != &place) count_at(feature, own, harm, harm);
  });
  std::ranges::stable_partition(visits, &Visit::is_real);
  count_at(place, visits, real_harm, all_harm);
}

void ArrivalTally::count_in_segments(const Rock& rock, std::span<const Visit> visits, Place& place) {
  std::vector<PlaceSegment>& segments = place.segments;
  std::map<std::size_t, std::vector<Visit>> by_segment;
  for (const Visit& visit : visits) {
    const Crossing& crossing = visit.crossing;
    if (std::isnan(crossing.along)) continue;
    for (auto segment = std::ranges::lower_bound(segments, crossing.first_along, {}, &PlaceSegment::to);
         segment != segments.end() && segment->from <= crossing.last_along; ++segment) {
      if (segment->feature == crossing.feature) by_segment[segment - segments.begin()].push_back(visit);
    }
  }
  for (const auto& [index, own] : by_segment) {
    const Place& feature = place.features.empty() ? place : place.features[segments[index].feature];
    count(rock, own, harm_at(rock, own, feature), segments[index].arrivals);
  }
}

void ArrivalTally::count(const Rock& rock, std::span<const Visit> visits, const Harm& harm,
                         Arrivals& arrivals) {
  Measures greatest;
  greatest.fill(no_value);
  for (const Visit& visit : visits) {
    std::ranges::transform(greatest, measures_of(visit.crossing), greatest.begin(),
                           [](double one, double other) { return std::fmax(one, other); });
  }
  ++arrivals.rocks;
  if (std::ranges::any_of(visits, [](const Visit& visit) { return visit.crossing.stops; }))
    ++arrivals.stopped;
  arrivals.weight += rock.weight;
  arrivals.squared_weight += square(rock.weight);
  arrivals.diameter = std::max(arrivals.diameter, rock.diameter);
  for (std::size_t i = 0; i < greatest.size(); ++i) arrivals.values[i].add(greatest[i], rock.weight);

  const Distribution none(arrivals.bins);
  Arrivals::FromRelease& own =
      arrivals.by_release.try_emplace(rock.release, Arrivals::FromRelease{0, none, none}).first->second;
  ++own.rocks;
  own.energy.add(greatest[static_cast<std::size_t>(Measure::energy)]);
  own.top.add(greatest[static_cast<std::size_t>(Measure::top)]);
  own.harm += harm;

  // A rock that meets a net more than once counts by its last meeting. A meeting on its way back, as when it
  // rolls back from a dam, does not count.
  const auto goes_on = [&](const Visit& visit) {
    return visit.crossing.velocity.head<2>().dot(visits.front().crossing.velocity.head<2>()) >= 0;
  };
  if (const auto result = std::find_if(visits.rbegin(), visits.rend() - 1, goes_on)->result) {
    ++arrivals.results[static_cast<std::size_t>(*result)];
    arrivals.result_weights[static_cast<std::size_t>(*result)] += rock.weight;
  }
}

double ArrivalTally::rocks_from(Cell cell, const Place& place) const {
  const std::size_t index = scene_.terrain.grid().index(cell);
  if (!is_source_[index]) return no_value;
  const auto found = place.sources.find(index);
  return found == place.sources.end() ? 0 : found->second;
}

}  // namespace talus
