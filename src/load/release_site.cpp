#include "load/release_site.hpp"

#include <algorithm>
#include <cmath>

#include "collision/line_set.hpp"
#include "formats/gis/features.hpp"
#include "formats/gis/raster.hpp"
#include "load/dem.hpp"
#include "load/shapes/polylines.hpp"
#include "load/shared_ground.hpp"
#include "load/source_raster.hpp"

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

/// Refuses a file in which no rock can start, and warns if a part of it is lost.
void check_spread(const FileSpread& found, const ReleaseSpec& spec, const Grid& grid,
                  const std::optional<Vec2>& if_swapped, Warnings& warnings) {
  if (!found.spread.place && found.spread.too_gentle > 0) refuse_as_too_gentle(spec, found.spread.steepest);
  if (!found.spread.place) {
    refuse("{}: all of it lies off the map or over holes. {}", spec.file.string(),
           explain_off_map(found.extent, grid, if_swapped));
  }
  if (found.lost > 0.01) {
    warnings.push_back(
        fmt::format("{:.0f}% of {} lies off the map or over holes. All its rocks start from the rest.",
                    100 * found.lost, spec.file.filename().string()));
  }
}

ReleaseSite over_area(const FileSpread& found, const ReleaseSpec& spec) {
  const Spread& spread = found.spread;
  return {spread.place,
          fmt::format("over {:.7g} m2 of surface{} within {}{}", spread.on_surface, steepness_of(spec),
                      spec.file.filename().string(),
                      spec.weighted.value_or(false) ? ", weighted by its values" : ""),
          found.files, spread.on_surface, spread.roughly};
}

ReleaseSite from_shapes(FeatureSet set, const ReleaseSpec& spec, std::size_t kinds, const Terrain& terrain,
                        Warnings& warnings, const Memo& memo) {
  const std::string path = spec.file.string();
  if (spec.weighted.value_or(false)) {
    refuse(
        "{}: it holds shapes, and weighted applies only to a raster. Remove weighted, or give each shape a "
        "release with a count or a rate of its own.",
        path);
  }
  Feature all = set.combined();
  if (std::ranges::count(std::array{all.points.empty(), all.lines.empty(), all.polygons.empty()}, false) >
      1) {
    refuse(
        "{}: it mixes points, lines and polygons, among which rocks cannot be shared evenly. Make a release "
        "of each kind.",
        path);
  }
  if (!all.points.empty()) return from_points(set, spec, kinds, terrain, warnings);

  FileSpread found{.extent = set.extent(), .files = set.files};
  set.for_each_point([&](Vec2& point) { point = terrain.grid().to_local(point); });
  all = set.combined();
  const bool lines = !all.lines.empty();
  if (!lines) all.polygons = merged(all.polygons);
  const double whole = lines ? LineSet(all.lines).length() : area_of(all.polygons);
  if (whole <= 0) refuse("{}: its shapes have no length or area. Draw them again.", path);
  found.spread = lines ? spread_along(terrain, all.lines, spec.slope_above)
                       : spread_within(terrain, all.polygons, spec.slope_above, memo);
  found.lost = 1 - (found.spread.on_map + found.spread.too_gentle) / whole;
  check_spread(found, spec, terrain.grid(), set.if_swapped, warnings);
  if (!lines) return over_area(found, spec);

  const std::string name = spec.file.filename().string();
  if (std::ranges::all_of(all.lines, [](Polyline line) { return close_if_near(line); })) {
    warnings.push_back(
        fmt::format("{} holds closed lines, and rocks start along them. To start them within, save the lines "
                    "as polygons.",
                    name));
  }
  return {
      found.spread.place,
      fmt::format("along {:.6g} m of surface{} under {}", found.spread.on_surface, steepness_of(spec), name),
      found.files};
}

}  // namespace

ReleaseSite load_release_site(const ReleaseSpec& spec, std::size_t kinds, const Terrain& terrain,
                              const Crs& crs, Warnings& warnings, SharedGround* shared) {
  const Memo memo = memo_of(shared);
  if (!spec.file.empty()) {
    if (std::optional<FeatureSet> set = read_features({spec.file, spec.layer}, crs, warnings))
      return from_shapes(std::move(*set), spec, kinds, terrain, warnings, memo);
    const FileSpread found = spread_over_raster(spec, terrain, crs, warnings, shared);
    check_spread(found, spec, terrain.grid(), {}, warnings);
    return over_area(found, spec);
  }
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
