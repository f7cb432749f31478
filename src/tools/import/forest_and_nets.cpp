#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "formats/text/words.hpp"
#include "tools/import/translation.hpp"

namespace talus {
namespace {

constexpr std::size_t most_stands = 64;
constexpr double default_conifers = 50;  // %

void translate_tree_list(const std::filesystem::path& path, const Raster& dem, const CellValues& conifers,
                         Translation& out) {
  const auto trees = read_tree_list(path);
  std::string table = "x,y,dbh_cm,conifer\n";
  double thickest = 0;
  // Error diffusion, in %: each tree adds its cell's share of conifers, and is one if the sum reaches 100.
  double owed = 50;
  for (const auto& [x, y, dbh] : trees) {
    const Vec2 at = dem.to_cells({x, y}).cwiseMax(0).cwiseMin(Vec2(dem.columns - 1, dem.rows - 1));
    owed +=
        value_or(conifers, dem.index(static_cast<int>(at.x()), static_cast<int>(at.y())), default_conifers);
    const bool is_conifer = owed >= 100;
    if (is_conifer) owed -= 100;
    table += fmt::format("{},{},{},{:d}\n", x, y, dbh, is_conifer);
    thickest = std::max(thickest, dbh);
  }
  out.note("Forest", "{} -> {} single trees of up to {} cm, conifers by the share at their place",
           excerpt(path.filename().string()), trees.size(), thickest);
  out.scenario.forests.push_back(
      {.name = "trees", .outline = {.file = out.files.emplace("trees.csv", table).first->first}});
}

/// The least value above 0 on a net's cells, or else 0.
double weakest(const CellValues& grid, const std::vector<std::size_t>& cells) {
  double least = infinity;
  for (const std::size_t cell : cells) {
    if (value_or(grid, cell, 0) > 0) least = std::min(least, grid[cell]);
  }
  return least == infinity ? 0 : least;
}

}  // namespace

void translate_forest(ProjectFolder& project, Translation& out) {
  const CellValues conifers = project.grid("conif_percent", 0, 100);
  const std::optional<std::filesystem::path> list = project.take("treefile.txt");
  const CellValues stems = list ? CellValues() : project.grid("nrtrees", 0, 1e5);
  if (!list && stems.empty()) {
    out.note("Forest", "none: there is no treefile.txt or nrtrees");
    return;
  }
  if (conifers.empty()) out.note("Forest", "no conif_percent: it is taken as {}", default_conifers);
  if (list) {
    translate_tree_list(*list, project.dem(), conifers, out);
    return;
  }

  const CellValues dbh = project.grid("dbhmean", 0, 500);
  const CellValues spread = project.grid("dbhstd", 0, 500);
  if (dbh.empty()) {
    refuse("{}: it has nrtrees and no dbhmean.asc. Add that, with the stems' mean diameter in cm.",
           project.dem_file().parent_path().string());
  }
  if (spread.empty()) out.note("Forest", "no dbhstd: all stems of a stand are equally thick");
  const CellGroups stands =
      group_cells(project.dem(), most_stands, [&](std::size_t cell) -> std::optional<Attributes> {
        if (value_or(stems, cell, 0) * value_or(dbh, cell, 0) <= 0) return std::nullopt;
        return Attributes{0, stems[cell], dbh[cell], value_or(spread, cell, 0),
                          value_or(conifers, cell, default_conifers)};
      });
  out.note_joining("Forest", stands);
  if (stands.groups.empty()) out.note("Forest", "none: no cell has both nrtrees and dbhmean above 0");
  for (const auto& [number, polygons] : polygons_of(stands.grid)) {
    const auto& [attributes, cells] = stands.groups[number - 1];
    const std::string name = fmt::format("stand_{}", number);
    out.scenario.forests.push_back({.name = name,
                                    .outline = {.file = out.add_polygons(name, polygons)},
                                    .stems_per_hectare = five_digits(attributes[1]),
                                    .dbh = five_digits(attributes[2] / 100),
                                    .dbh_spread = five_digits(std::min(attributes[3], attributes[2]) / 100),
                                    .conifers = five_digits(attributes[4] / 100)});
    out.note("Forest",
             "{} cells with {:.0f} stems a hectare, DBH {:.3g} +- {:.3g} cm, {:.0f}% conifers -> {}", cells,
             attributes[1], attributes[2], attributes[3], attributes[4], name);
    if (attributes[3] > attributes[2])
      out.note("Forest", "{}: dbhstd is above dbhmean, and is lowered to it", name);
  }
}

void translate_nets(ProjectFolder& project, Translation& out) {
  const CellValues numbers = project.grid("net_number", 0, 1e6);
  if (numbers.empty()) {
    out.note("Nets", "none: there is no net_number");
    return;
  }
  const CellValues energies = project.grid("net_energy", 0, 1e9);
  const CellValues heights = project.grid("net_height", 0, 1000);
  std::map<double, std::vector<std::size_t>> nets;
  for (std::size_t cell = 0; cell < numbers.size(); ++cell) {
    if (numbers[cell] > 0) nets[numbers[cell]].push_back(cell);
  }
  if (nets.empty()) out.note("Nets", "none: net_number is nowhere above 0");
  for (const auto& [number, cells] : nets) {
    const double height = weakest(heights, cells);
    const double capacity = weakest(energies, cells);
    const auto [lines, left_out] = lines_through(project.dem(), cells);
    if (!lines.empty() && left_out > 0)
      out.note("Nets", "{} cells of net {} are alone or in a stub, and are left out", left_out, number);
    if (lines.empty())
      out.note("Nets", "net {} has no two cells that touch, so it has no direction and is left out", number);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string name =
          fmt::format("net_{}{}", number, lines.size() > 1 ? fmt::format("_{}", i + 1) : "");
      OutlineSpec outline;
      for (const Vec2& point : lines[i]) {
        outline.points.push_back({std::round(100 * point.x()) / 100, std::round(100 * point.y()) / 100});
      }
      if (height > 0 && capacity > 0) {
        out.scenario.barriers.push_back(
            {.name = name, .outline = outline, .height = height, .capacity = capacity});
        out.note("Nets",
                 "net {} -> {}: a net along its cells, with their least height ({} m) and energy ({} kJ)",
                 number, name, height, capacity);
      } else {
        out.scenario.lines.push_back({.name = name, .outline = outline});
        out.note("Nets", "net {} has no {} -> {}: a measuring line along its cells", number,
                 height > 0 ? "energy" : "height", name);
      }
    }
  }
}

}  // namespace talus
