#include "load/release_site.hpp"

#include <algorithm>
#include <cmath>

#include "collision/line_set.hpp"
#include "formats/gis/features.hpp"
#include "formats/gis/raster.hpp"
#include "load/dem.hpp"
#include "load/shapes/polylines.hpp"

namespace talus {
namespace {

/// A point of the map in the local frame. Refuses one that is off the map or in a hole, with a message that
/// begins with `prefix`.
Vec2 on_surface(const Vec2& point, const Terrain& terrain, const std::string& prefix,
                const std::optional<Vec2>& if_swapped = {}) {
  const Grid& grid = terrain.grid();
  const Vec2 given = grid.to_local(point);
  // Rounding must not push a point on the outermost centres off the map.
  Vec2 local = given.cwiseMax(grid.extent().min()).cwiseMin(grid.extent().max());
  if ((local - given).norm() > 1e-6) {
    refuse("{}the point {}, {} is off the map. {}", prefix, point.x(), point.y(),
           explain_off_map(Box2(point), grid, if_swapped));
  }
  if (std::isnan(terrain.height_at(local))) {
    refuse(
        "{}the point {}, {} is in a hole, where the terrain has no data. Move it, or set `fill_holes` below "
        "[terrain]. The terrain spans {}.",
        prefix, point.x(), point.y(), describe(extent_of(grid)));
  }
  return local;
}

double area_of(const std::vector<Polygon>& polygons) {
  double area = 0;
  for (const Polygon& polygon : polygons) {
    for (const Polyline& ring : polygon)
      area += std::abs(signed_area(ring)) * (&ring == polygon.data() ? 1 : -1);
  }
  return area;
}

/// The cells with a value above 0, as one polygon for each run of such cells along a row. If `weights` is
/// given, a run's cells are equal, and their value goes into it.
FeatureSet source_cells(const Raster& raster, const Crs& crs, const std::string& name,
                        std::vector<double>* weights) {
  constexpr int longest_run = 32;  // cells; short enough to stay straight in another CRS
  const Reprojection reproject(raster.crs, crs);
  Feature cells;
  for (int row = 0; row < raster.rows; ++row) {
    const double* values = &raster.values[raster.index(0, row)];
    const auto corner = [&](int column, int below) { return reproject(raster.to_map(column, row + below)); };
    for (int first = 0, end = 0; first < raster.columns; first = std::max(end, first + 1)) {
      const auto belongs = [&](double value) {
        return value > 0 && (weights == nullptr || value == values[first]);
      };
      end = first;
      while (end < std::min(raster.columns, first + longest_run) && belongs(values[end])) ++end;
      if (end == first) continue;
      const Polyline ring = {corner(first, 0), corner(end, 0), corner(end, 1), corner(first, 1)};
      if (!std::ranges::all_of(ring, [](const Vec2& point) { return point.allFinite(); })) continue;
      cells.polygons.push_back({ring});
      if (weights != nullptr) weights->push_back(values[first]);
    }
  }
  if (cells.polygons.empty()) refuse("{}: no cell has a value above 0. Mark the source cells with 1.", name);
  return {{std::move(cells)}, crs, raster.files};
}

/// Values that differ may be the numbers of cliffs, or how many rocks each cell sheds.
void warn_of_unused_weights(const Raster& raster, const std::string& name, Warnings& warnings) {
  double least = infinity;
  double greatest = 0;
  for (const double value : raster.values) {
    if (!(value > 0)) continue;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  if (least >= greatest) return;
  warnings.push_back(
      fmt::format("{} has values from {:.6g} to {:.6g}, yet all its cells shed rocks alike. "
                  "Set `weighted` = true below [[release]] if they are weights, or false if they are not.",
                  name, least, greatest));
}

/// Such as " steeper than 45 degrees", or nothing.
std::string steepness_of(const ReleaseSpec& spec) {
  return spec.slope_above ? fmt::format(" steeper than {} degrees", *spec.slope_above) : "";
}

[[noreturn]] void refuse_as_too_gentle(const ReleaseSpec& spec, double steepest) {
  refuse("{}: no slope under it is above {} degrees; the steepest is {:.1f}. Lower slope_above.",
         spec.file.string(), *spec.slope_above, steepest);
}

void keep_steep_points(const ReleaseSpec& spec, const Terrain& terrain, std::vector<Vec2>& points) {
  double steepest = 0;
  for (const Vec2& point : points) steepest = std::max(steepest, slope_at(terrain, point));
  std::erase_if(points, [&](const Vec2& point) { return slope_at(terrain, point) <= *spec.slope_above; });
  if (points.empty()) refuse_as_too_gentle(spec, steepest);
}

ReleaseSite from_points(const FeatureSet& set, const ReleaseSpec& spec, std::size_t kinds,
                        const Terrain& terrain, Warnings& warnings) {
  std::vector<Vec2> points;
  for (const Feature& feature : set.features) {
    const std::string prefix = fmt::format("{}: {}: ", spec.file.string(), feature.label);
    for (const Vec2& point : feature.points)
      points.push_back(on_surface(point, terrain, prefix, set.if_swapped));
  }
  const std::string name = spec.file.filename().string();
  std::string description = fmt::format("from the {} points of {}", points.size(), name);
  if (spec.slope_above) {
    const std::size_t all = points.size();
    keep_steep_points(spec, terrain, points);
    description = fmt::format("from {} of the {} points of {}, on ground{}", points.size(), all, name,
                              steepness_of(spec));
  }
  if (spec.count < points.size()) {
    warnings.push_back(
        fmt::format("{} has {} points{}, but the release's count is {}, so the later points get no rock.",
                    name, points.size(), steepness_of(spec), spec.count));
  }
  return {take_turns(std::move(points), kinds), description, set.files};
}

ReleaseSite from_file(const ReleaseSpec& spec, std::size_t kinds, const Terrain& terrain, const Crs& crs,
                      Warnings& warnings, const Memo& memo) {
  const std::string path = spec.file.string();
  std::optional<FeatureSet> set = read_features({spec.file, spec.layer}, crs, warnings);
  const bool from_raster = !set;
  const bool is_weighted = spec.weighted.value_or(false);
  if (is_weighted && !from_raster) {
    refuse(
        "{}: it holds shapes, and weighted applies only to a raster. Remove weighted, or give each shape a "
        "release with a count or a rate of its own.",
        path);
  }
  std::vector<double> weights;
  if (from_raster) {
    const Raster raster = read_raster(spec.file, warnings, {.content = Content::codes});
    if (!spec.weighted) warn_of_unused_weights(raster, spec.file.filename().string(), warnings);
    set = source_cells(raster, crs, path, is_weighted ? &weights : nullptr);
  }
  const Box2 extent = set->extent();

  Feature all = set->combined();
  if (std::ranges::count(std::array{all.points.empty(), all.lines.empty(), all.polygons.empty()}, false) >
      1) {
    refuse(
        "{}: it mixes points, lines and polygons, among which rocks cannot be shared evenly. Make a release "
        "of each kind.",
        path);
  }
  if (!all.points.empty()) return from_points(*set, spec, kinds, terrain, warnings);

  set->for_each_point([&](Vec2& point) { point = terrain.grid().to_local(point); });
  all = set->combined();
  const bool lines = !all.lines.empty();
  if (!lines && !from_raster) all.polygons = merged(all.polygons);
  const double whole = lines ? LineSet(all.lines).length() : area_of(all.polygons);
  if (whole <= 0) refuse("{}: its shapes have no length or area. Draw them again.", path);
  const Spread spread = lines ? spread_along(terrain, all.lines, spec.slope_above)
                              : spread_within(terrain, all.polygons, spec.slope_above, weights, memo);
  if (!spread.place && spread.too_gentle > 0) refuse_as_too_gentle(spec, spread.steepest);
  if (!spread.place)
    refuse("{}: all of it lies off the map or over holes. {}", path,
           explain_off_map(extent, terrain.grid(), set->if_swapped));

  const std::string name = spec.file.filename().string();
  if (lines && std::ranges::all_of(all.lines, [](Polyline line) { return close_if_near(line); })) {
    warnings.push_back(
        fmt::format("{} holds closed lines, and rocks start along them. To start them within, save the lines "
                    "as polygons.",
                    name));
  }
  const double lost = 1 - (spread.on_map + spread.too_gentle) / whole;
  if (lost > 0.01) {
    warnings.push_back(
        fmt::format("{:.0f}% of {} lies off the map or over holes. All its rocks start from the rest.",
                    100 * lost, name));
  }
  return {
      spread.place,
      lines ? fmt::format("along {:.6g} m of surface{} under {}", spread.on_surface, steepness_of(spec), name)
            : fmt::format("over {:.7g} m2 of surface{} within {}{}", spread.on_surface, steepness_of(spec),
                          name, is_weighted ? ", weighted by its values" : ""),
      set->files, lines ? 0 : spread.on_surface, spread.roughly};
}

}  // namespace

ReleaseSite load_release_site(const ReleaseSpec& spec, std::size_t kinds, const Terrain& terrain,
                              const Crs& crs, Warnings& warnings, const Memo& memo) {
  if (!spec.file.empty()) return from_file(spec, kinds, terrain, crs, warnings, memo);
  if (spec.slope_above) {
    const Spread spread = spread_above_slope(terrain, *spec.slope_above, memo);
    if (!spread.place) {
      refuse("no slope is above {} degrees; the steepest is {:.1f}. Choose a lower angle.", *spec.slope_above,
             spread.steepest);
    }
    return {spread.place,
            fmt::format("over {:.7g} m2 of surface{}", spread.on_surface, steepness_of(spec)),
            {},
            spread.on_surface,
            spread.roughly};
  }
  const Vec2 local = on_surface({spec.point[0], spec.point[1]}, terrain, "");
  return {take_turns({local}, kinds), fmt::format("from {}, {}, where the ground is at {:.2f} m",
                                                  spec.point[0], spec.point[1], terrain.height_at(local))};
}

}  // namespace talus
