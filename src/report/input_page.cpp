#include "report/input_page.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"
#include "formats/text/text_file.hpp"
#include "formats/text/words.hpp"
#include "report/map_figures.hpp"
#include "report/page.hpp"
#include "scenario/complete.hpp"
#include "scene/launcher.hpp"

namespace talus {
namespace {

/// The starts of the first rocks of each release.
std::vector<Vec2> sample_of_starts(const Scene& scene) {
  constexpr std::uint64_t most_starts = 20'000;
  const Launcher launcher(scene);
  std::vector<Vec2> starts;
  std::uint64_t first = 0;
  for (const Release& release : scene.releases) {
    for (std::uint64_t n = 0; n < std::min(release.count, most_starts / scene.releases.size() + 1); ++n)
      starts.push_back(launcher.draw(first + n).place);
    first += release.count;
  }
  return starts;
}

std::vector<MapLayer> input_maps(const Scene& scene) {
  const Terrain& terrain = scene.terrain;
  const Grid& grid = terrain.grid();
  std::vector<std::string> classes(scene.grounds.size());
  std::ranges::transform(scene.grounds, classes.begin(), &Ground::name);
  const auto slope = [&](Cell cell) {
    const Cell corner = grid.square_at(grid.centre(cell));
    const Vec2 rise(terrain.height({corner.column + 1, corner.row}) - terrain.height(corner),
                    terrain.height({corner.column, corner.row + 1}) - terrain.height(corner));
    return std::atan(rise.cwiseQuotient(grid.cell_size).norm()) / radians(1);
  };
  std::vector<MapLayer> layers = {
      {.name = "ground",
       .statistic = Statistic::ground,
       .title = "Ground",
       .meaning = "The class of ground in each cell.",
       .labels = classes,
       .value =
           [&](Cell cell) {
             return std::isnan(terrain.height(cell)) ? no_value : terrain.zone_at(grid.centre(cell));
           }},
      {.name = "slope",
       .statistic = Statistic::maximum,
       .quantity = Quantity::speed,
       .unit = "degrees",
       .title = "Slope",
       .meaning = "False steps, seams and spikes show as stripes and dots.",
       .value = slope},
      {.name = "heights",
       .statistic = Statistic::elevation,
       .unit = "m",
       .title = "Heights",
       .meaning = "The natural ground, as Talus uses it.",
       .value = [&](Cell cell) { return terrain.height(cell); }}};
  for (MapLayer& layer : layers) {
    layer.group = "Terrain";
    layer.window = Window::of(grid);
  }
  return layers;
}

/// The cells around the sources, the barriers and the places.
Window site_of(const Basemap& basemap, const std::vector<Vec2>& starts) {
  Box2 box = bounds_of(starts);
  for (const Landmark& landmark : basemap.landmarks) {
    if (landmark.kind != Landmark::Kind::forest) box.extend(bounds_of(landmark.lines));
  }
  if (box.isEmpty()) return Window::of(basemap.grid);
  return Window{basemap.grid.cell_at(box.min()), 1, 1}.joined({basemap.grid.cell_at(box.max()), 1, 1});
}

/// Each line of the text begins with its heading, in a column of ten letters.
Markup facts_table(const std::string& facts) {
  constexpr std::size_t heading_width = 10;
  Table table({"Input", "What Talus understood"});
  for (Lines lines(facts); lines.next();) {
    const std::string_view line = lines.line();
    table.add_row(
        {trimmed(line.substr(0, heading_width)), line.substr(std::min(heading_width, line.size()))});
  }
  return table.html();
}

}  // namespace

std::string input_page(const std::string& title, const std::string& facts, const Warnings& warnings,
                       const LoadedStudy* study) {
  Page page{
      .kind = input_page_kind, .title = title, .warnings = warnings, .footer = "Nothing was simulated."};
  if (study != nullptr && has_terrain(study->scenario)) {
    const std::vector<MapLayer> layers = input_maps(study->scene);
    const std::vector<Vec2> starts = sample_of_starts(study->scene);
    const Basemap basemap = Basemap::of(*study);
    page.sections.push_back({"inputs-map", "",
                             map_figures({.basemap = basemap,
                                          .layers = layers,
                                          .starts = starts,
                                          .names_files = false,
                                          .site = site_of(basemap, starts)})
                                 .viewer});
  }
  page.sections.push_back({"facts", "", facts_table(facts)});
  return page_html(page);
}

}  // namespace talus
