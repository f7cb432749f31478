#include "hazard/statistics/risk.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"

namespace talus {

double lethality_at(const PlaceSpec& place, double energy) {
  const auto& table = place.lethality;
  const auto above = std::ranges::upper_bound(table, energy, {}, [](const auto& row) { return row[0]; });
  if (above == table.end()) return table.back()[1];
  const auto [high, at_high] = *above;
  if (above == table.begin()) return at_high * energy / high;
  const auto [low, at_low] = *(above - 1);
  return at_low + (at_high - at_low) * portable::log(energy / low) / portable::log(high / low);
}

Harm harm_of(const PlaceSpec& place, const Crossing& crossing, double diameter, double people) {
  const double lethality =
      lethality_at(place, in_kilojoules(std::max(crossing.energy(), crossing.peak_energy)));
  if (!place.traffic) return {*place.presence * lethality * people, *place.presence * lethality};

  // A vehicle is in danger on a stretch of road, and so for a share of the day.
  const double struck = (*place.vehicle_length + diameter) * lethality;
  const double driven_into = crossing.stops ? *place.stopping_distance * *place.crash_lethality : 0;
  const double way_in_a_day = *place.speed * 1000 * 24;  // m
  const double per_daily_trip = (struck + driven_into) / way_in_a_day;
  return {per_daily_trip * *place.traffic * *place.occupancy, per_daily_trip * *place.trips};
}

}  // namespace talus
