#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "formats/text/file_names.hpp"
#include "results/findings.hpp"
#include "scenario/complete.hpp"

namespace talus {
namespace {

std::vector<std::string> intensity_labels(const std::vector<double>& limits) {
  std::vector<std::string> labels = {fmt::format("under {} kJ", limits.front())};
  for (std::size_t i = 1; i < limits.size(); ++i) {
    labels.push_back(fmt::format("{} – {} kJ", limits[i - 1], limits[i]));
  }
  labels.push_back(fmt::format("{} kJ or more", limits.back()));
  return labels;
}

void add_hazard_layers(const LoadedStudy& study, const HazardValues& values, std::vector<MapLayer>& layers) {
  const HazardSpec& hazard = study.scenario.hazard;
  const std::string target =
      values.has_reach_probability ? fmt::format("a target {} m wide", hazard.target_width) : "the cell";
  const char* group = values.periods.empty() ? "Hazard" : "Hazard, by return period in years";
  if (values.has_danger) {
    layers.push_back(
        {.name = "danger",
         .statistic = Statistic::danger,
         .unit = "class",
         .title = "Danger",
         .meaning = fmt::format("The worst that the matrix gives for any block and period, for {}.", target),
         .group = group,
         .labels = {"residual", "yellow: low", "blue: medium", "red: high"},
         .first_label = 1,
         .value = [&](Cell cell) { return values.danger(cell); }});
  }
  for (std::size_t i = 0; i < values.periods.size(); ++i) {
    const double period = values.periods[i];
    layers.push_back(
        {.name = fmt::format("intensity_{}", period),
         .statistic = Statistic::intensity,
         .unit = "class",
         .title = fmt::format("Intensity, {} years", period),
         .meaning = values.by_scenario
                        ? fmt::format("The energy with which the blocks of up to {} years strike {}.", period,
                                      target)
                        : fmt::format("The energy with which {} is struck at least once in {} years.", target,
                                      period),
         .group = group,
         .button = fmt::format("{}", period),
         .labels = intensity_labels(hazard.intensities),
         .first_label = 1,
         .value = [&values, i](Cell cell) { return values.intensity(cell, i); }});
  }
  if (study.scene.has_rates()) {
    layers.push_back({.name = "frequency",
                      .statistic = Statistic::frequency,
                      .unit = "1/year",
                      .title = "Yearly frequency",
                      .meaning = fmt::format("How many rocks strike {} in a year, on average.", target),
                      .group = group,
                      .value = [&](Cell cell) { return values.frequency(cell); }});
  }
  if (!values.has_reach_probability) return;
  layers.push_back(
      {.name = "reach_probability",
       .statistic = Statistic::reach,
       .unit = "1",
       .title = "Reach probability",
       .meaning = fmt::format("Of the rocks from the sources that feed the cell, the share that strikes {}.",
                              target),
       .group = group,
       .button = "reach probability",
       .value = [&](Cell cell) { return values.reach_probability(cell); }});
}

/// A zone is smoothed on the scale of the target, and a speck is well under the target's own area.
void add_zones(const Grid& grid, double target_width, MapLayer& layer) {
  const double blur = std::max(0.55, target_width / 5 / grid.cell_size.maxCoeff());
  // A margin lets the outlines close.
  const int margin = static_cast<int>(std::ceil(blur)) + 1;
  MapLayer wider = layer;
  wider.window = layer.window.grown_by(margin, grid);
  layer.zones = smooth_zones_of(classes_of(wider, grid), blur, square(target_width) / 2);
}

void add_source_layers(const ArrivalTally& arrivals, std::vector<MapLayer>& layers) {
  const std::vector<Place>& places = arrivals.places();
  std::vector<std::string> names;
  names.reserve(places.size());
  for (const Place& place : places) names.push_back("sources_" + place.name);
  const std::vector<std::string> files = file_names(names);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Place& place = places[i];
    layers.push_back(
        {.name = fmt::format("sources_{}", i),
         .statistic = Statistic::sources,
         .unit = "rocks",
         .title = "Sources of " + place.name,
         .meaning = fmt::format("The rocks that started in the cell and reached the {}.", place.kind_name()),
         .group = "Sources of the rocks that reach",
         .button = place.name,
         .file = files[i],
         .value = [&](Cell cell) { return arrivals.rocks_from(cell, place); }});
  }
}

}  // namespace

std::vector<MapLayer> study_maps(const LoadedStudy& study, const Statistics& statistics,
                                 const WorldStatistics* world) {
  if (!has_terrain(study.scenario)) return {};
  const MapValues& values = statistics.maps;
  std::vector<MapLayer> layers;
  // The report opens with the first map.
  const bool leads_with_hazard = !statistics.hazard.periods.empty();
  if (leads_with_hazard) add_hazard_layers(study, statistics.hazard, layers);
  std::ranges::move(basic_maps(values), std::back_inserter(layers));
  const HazardSpec& hazard = study.scenario.hazard;
  layers.push_back(
      {.name = "reach_angle",
       .statistic = Statistic::reach_angle,
       .unit = "degrees",
       .title = "Reach angle",
       .meaning = "The flattest line from start to stop, among the rocks that stopped in the cell.",
       .group = "Checks",
       .button = "reach angle",
       .value = [&](Cell cell) { return values.reach_angle(cell); }});
  layers.push_back({.name = "thin",
                    .statistic = Statistic::thin,
                    .unit = "class",
                    .title = "Thin cells",
                    .meaning = "Whether too few rocks crossed the cell for its median and 95% to be trusted.",
                    .group = "Checks",
                    .button = "thin cells",
                    .labels = {fmt::format("{} rocks or more", hazard.min_rocks),
                               fmt::format("under {} rocks", hazard.min_rocks)},
                    .value = [&](Cell cell) { return values.thinness(cell); }});
  if (!study.forests.empty()) {
    layers.push_back(
        {.name = "tree_hits",
         .statistic = Statistic::tree_hits,
         .unit = "hits",
         .title = "Tree hits",
         .meaning = "How often a rock struck a stem in the cell.",
         .group = "Checks",
         .button = "tree hits",
         .value = [&](Cell cell) { return static_cast<double>(values.cells().tree_hits(cell)); }});
  }
  if (!leads_with_hazard) add_hazard_layers(study, statistics.hazard, layers);
  add_source_layers(statistics.arrivals, layers);
  if (world != nullptr && world->moves_ground) {
    layers.push_back({.name = "terrain_change",
                      .statistic = Statistic::change,
                      .unit = "m",
                      .title = "Change of the ground",
                      .meaning = "Its height at the end less that at the start.",
                      .group = "Ground",
                      .button = "change",
                      .value = world->rise});
  }
  for (MapLayer& layer : layers) {
    layer.window = values.window.joined(world != nullptr ? world->rise.window : statistics.hazard.window);
    if (layer.is_zoned()) add_zones(study.scene.terrain.grid(), hazard.target_width, layer);
  }
  return layers;
}

}  // namespace talus
