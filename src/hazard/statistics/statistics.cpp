#include "hazard/statistics/statistics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/units.hpp"

namespace talus {
namespace {

void add_place_figures(const ArrivalTally& tally, const Place& place, const std::string& name,
                       std::vector<Figure>& figures) {
  const PlaceFigures own(tally, place);
  const auto add = [&](const char* quantity, const Estimate& estimate, double upper = no_value) {
    figures.push_back({place.kind_name(), name, quantity, estimate.value, estimate.low, estimate.high,
                       place.arrivals.rocks, upper});
  };
  add("share", own.share, own.upper.share.value);
  if (tally.scene().has_rates()) add("frequency", own.frequency, own.upper.frequency.value);
  add("design_energy", own.design_energy, own.upper.design_energy.value);
  add("design_height", own.design_height, own.upper.design_height.value);
  if (tally.scene().has_events()) add("volume", {place.arrivals.mean_volume()});
  if (place.has_risk()) {
    add("deaths", own.deaths, own.upper.deaths.value);
    add("individual_risk", own.individual_risk, own.upper.individual_risk.value);
  }
  if (!place.is_barrier()) return;
  if (place.height > 0) add("caught", place.arrivals.share_with(BarrierResult::caught));
  add("required_height", {own.required_height}, own.upper.required_height);
  if (place.is_net()) add("fence_class", {own.fence_class});
  if (place.is_earthwork()) add("freeboard", {own.freeboard});
}

}  // namespace

std::vector<Figure> key_figures(const Statistics& statistics) {
  const Tally& tally = statistics.tally;
  std::vector<Figure> figures;
  for (const Place& place : statistics.arrivals.places()) {
    add_place_figures(statistics.arrivals, place, place.name, figures);
    if (place.features.size() > most_key_features) continue;
    for (const Place& feature : place.features)
      add_place_figures(statistics.arrivals, feature, place.name + "/" + feature.name, figures);
  }
  const auto add = [&](const std::string& quantity, const Estimate& estimate, std::uint64_t rocks) {
    figures.push_back({"rocks", "", quantity, estimate.value, estimate.low, estimate.high, rocks});
  };
  const auto add_quantile = [&](const char* quantity, const Distribution& values, double q) {
    add(quantity, values.estimate(q), values.count());
  };
  add_quantile("runout_q50", tally.runout, 0.5);
  add_quantile("runout_q95", tally.runout, 0.95);
  add_quantile("energy_q95", tally.energy.in(kilojoule), 0.95);
  add_quantile("speed_q95", tally.speed, 0.95);
  add_quantile("height_q95", tally.height, 0.95);
  add_quantile("reach_angle_q50", tally.reach_angle, 0.5);
  add("left_map", estimate_share(tally.all[Fate::left_map], tally.all.rocks), tally.all.rocks);
  const Grid& grid = statistics.arrivals.scene().terrain.grid();
  add("area_reached", {.value = statistics.maps.reached_area(grid)}, tally.all.rocks);
  for (std::size_t i = danger_names.size() - 1; statistics.hazard.has_danger && i > 0; --i)
    add(fmt::format("area_{}", danger_names[i]), {statistics.hazard.danger_area(i, grid)}, tally.all.rocks);
  return figures;
}

std::string lost_rock_warning(const ArrivalTally& arrivals) {
  std::vector<std::string> places;
  for (const Place& place : arrivals.places()) {
    if (place.lost == 0) continue;
    places.push_back(
        fmt::format("\"{}\" ({} arrived, and {} lost)", place.name, place.arrivals.rocks, place.lost));
  }
  if (places.empty()) return "";
  return fmt::format(
      "Rocks were lost at the map's edge, in a hole or by time-out while they could still reach these "
      "places, whose figures are therefore lower bounds: {}. Extend the terrain, fill its holes, or raise "
      "simulation.duration.",
      fmt::join(places, ", "));
}

double danger_at(const Statistics& statistics, const Place& place) {
  if (!statistics.hazard.has_danger) return no_value;
  double worst = 0;
  for_each_cell_of(place, statistics.arrivals.scene().terrain.grid(),
                   [&](Cell cell) { worst = std::max(worst, statistics.hazard_by_cell.danger(cell)); });
  return worst;
}

std::vector<std::string> empty_map_notes(const Statistics& statistics) {
  const HazardTotals& hazard = statistics.hazard;
  const HazardByCell& by_cell = statistics.hazard_by_cell;
  std::vector<std::string> notes;
  for (const Place& place : statistics.arrivals.places()) {
    if (place.arrivals.rocks == 0 || place.is_barrier() || hazard.periods.empty()) continue;
    // The maps grow with the period, so those that are empty here come first.
    std::size_t empty = hazard.periods.size();
    double most_often = 0;
    for_each_cell_of(place, statistics.arrivals.scene().terrain.grid(), [&](Cell cell) {
      most_often = std::max(most_often, by_cell.frequency(cell));
      while (empty > 0 && by_cell.intensities[empty - 1](cell) > 0) --empty;
    });
    if (empty == 0 || (most_often == 0 && !hazard.by_scenario)) continue;
    std::string note = fmt::format(
        "Rocks reach \"{}\", yet the map of intensity for {} years shows nothing there{}.", place.name,
        hazard.periods[empty - 1], empty > 1 ? ", nor do those for shorter periods" : "");
    if (hazard.by_scenario) {
      note += " No block of so short a return period reaches it: only rarer ones do.";
    } else {
      const double frequency = PlaceFigures(statistics.arrivals, place).frequency.value;
      note += fmt::format(
          " All of it together is struck {:.2g} times a year, but no single target on it more often than "
          "once in {:.0f} years. To map a period's block wherever it can reach, give its release a "
          "return_period.",
          frequency, 1 / most_often);
      if (most_often > frequency)
        note += " A target is struck more often than the place itself, since it reaches beyond it.";
    }
    notes.push_back(note);
  }
  return notes;
}

}  // namespace talus
