#include "load/zones.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/gis/features.hpp"
#include "formats/gis/raster.hpp"
#include "formats/text/words.hpp"
#include "load/dem.hpp"
#include "scenario/complete.hpp"

namespace talus {
namespace {

class ZoneLoader {
 public:
  ZoneLoader(const Scenario& scenario, const Grid& grid)
      : scenario_(scenario), grid_(grid), name_(scenario.terrain.zones.string()) {
    zone_named(scenario.terrain.ground);
  }

  Zoning load(const Crs& crs, Warnings& warnings) && {
    const TerrainSpec& spec = scenario_.terrain;
    if (spec.zones.empty()) return std::move(zoning_);
    zoning_.zones.assign(grid_.size(), 0);
    FeatureQuery query{
        spec.zones,           spec.zones_layer,
        spec.zones_attribute, {},
        "`zones_layer`",      "`zones_attribute`, or give all polygons one class with `zones_ground`"};
    if (query.attribute.empty() && spec.zones_ground.empty()) query.attribute = "ground";
    if (std::optional<FeatureSet> set = read_features(query, crs, warnings)) {
      if (!set->extent().intersects(extent_of(grid_))) refuse_off_map(set->extent(), set->if_swapped);
      for (const Feature& feature : set->features) paint(feature);
      zoning_.files = set->files;
    } else {
      RasterQuery codes{.content = Content::codes};
      for (const auto& [code, name] : spec.codes) codes.kept.push_back(static_cast<double>(code));
      const Raster raster = read_raster(spec.zones, warnings, codes);
      resample(raster, Reprojection(crs, raster.crs));
      zoning_.files = raster.files;
    }
    if (!painted_) {
      warnings.push_back(
          fmt::format("The zones of {} cover the centre of no cell, so the ground is \"{}\" everywhere.",
                      spec.zones.filename().string(), spec.ground));
    }
    return std::move(zoning_);
  }

 private:
  Zone zone_named(const std::string& name) { return find_or_add_zone(scenario_, name, zoning_.grounds); }

  /// The zone for a numeric code. The code 0 means no zone, unless `codes` lists it.
  std::optional<Zone> zone_coded(double value) {
    const TerrainSpec& spec = scenario_.terrain;
    if (!spec.zones_ground.empty())
      return value > 0 ? std::optional(zone_named(spec.zones_ground)) : std::nullopt;
    const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
    const auto found = whole ? spec.codes.find(static_cast<std::int64_t>(value)) : spec.codes.end();
    if (found != spec.codes.end()) return zone_named(found->second);
    if (value == 0) return std::nullopt;
    refuse(
        "{}: the value {} has no class. Give each whole value one below [terrain], as in codes = {{ {:.0f} = "
        "\"scree\" }}.",
        name_, value, value);
  }

  std::optional<Zone> zone_of(const Feature& feature) {
    const TerrainSpec& spec = scenario_.terrain;
    if (!spec.zones_ground.empty()) return zone_named(spec.zones_ground);
    if (feature.value.empty())
      refuse("{}: {} names no class of ground. Fill in its attribute.", name_, feature.label);
    const std::optional<double> code = parse_number(feature.value);
    if (code && !scenario_.grounds.contains(feature.value)) return zone_coded(*code);
    try {
      return zone_named(feature.value);
    } catch (const InputError& error) {
      refuse("{}: {}: {}", name_, feature.label, error.what());
    }
  }

  [[noreturn]] void refuse_off_map(const Box2& extent, const std::optional<Vec2>& if_swapped = {}) const {
    refuse("{}: it lies off the map. {}", name_, explain_off_map(extent, grid_, if_swapped));
  }

  void set(Cell cell, Zone zone) {
    zoning_.zones[grid_.index(cell)] = zone;
    painted_ = true;
  }

  void paint(const Feature& feature) {
    if (!feature.points.empty() || !feature.lines.empty()) {
      refuse("{}: {} is a point or a line. Zones must be polygons.", name_, feature.label);
    }
    if (feature.polygons.empty()) return;
    const std::optional<Zone> zone = zone_of(feature);
    if (!zone) return;
    for (const Polygon& polygon : feature.polygons) fill(polygon, *zone);
  }

  /// Scanline fill by the even-odd rule: along each row of cell centres, the inside lies between alternate
  /// crossings of the rings.
  void fill(const Polygon& polygon, Zone zone) {
    const auto first_from = [](double at, int count) {
      return static_cast<int>(std::clamp<double>(std::ceil(at), 0, count));
    };
    std::map<int, std::vector<double>> crossings;
    for (const Polyline& ring : polygon) {
      for (std::size_t i = 0; i < ring.size(); ++i) {
        Vec2 low = grid_.to_cells(grid_.to_local(ring[i]));
        Vec2 high = grid_.to_cells(grid_.to_local(ring[(i + 1) % ring.size()]));
        if (low.y() > high.y()) std::swap(low, high);
        for (int row = first_from(low.y(), grid_.rows); row < first_from(high.y(), grid_.rows); ++row) {
          crossings[row].push_back(low.x() + (high.x() - low.x()) * (row - low.y()) / (high.y() - low.y()));
        }
      }
    }
    for (auto& [row, columns] : crossings) {
      std::ranges::sort(columns);
      for (std::size_t i = 1; i < columns.size(); i += 2) {
        const int end = first_from(columns[i], grid_.columns);
        for (int column = first_from(columns[i - 1], grid_.columns); column < end; ++column)
          set({column, row}, zone);
      }
    }
  }

  void resample(const Raster& raster, const Reprojection& to_raster) {
    std::map<double, std::optional<Zone>> seen;
    bool overlaps = false;
    grid_.cells().for_each([&](Cell cell) {
      const auto index = raster.index_at(to_raster(grid_.to_map(grid_.centre(cell))));
      if (!index) return;
      overlaps = true;
      const double value = raster.values[*index];
      if (std::isnan(value)) return;
      if (!seen.contains(value)) seen[value] = zone_coded(value);
      if (const std::optional<Zone> zone = seen[value]) set(cell, *zone);
    });
    if (!overlaps) refuse_off_map(raster.extent());
  }

  const Scenario& scenario_;
  const Grid& grid_;
  std::string name_;
  Zoning zoning_;
  bool painted_ = false;
};

}  // namespace

Zone find_or_add_zone(const Scenario& scenario, const std::string& name, std::vector<Ground>& grounds) {
  const auto zone_of = [&](const std::string& exact) {
    return std::ranges::find(grounds, exact, &Ground::name) - grounds.begin();
  };
  if (zone_of(name) < std::ssize(grounds)) return static_cast<Zone>(zone_of(name));
  // The class may spell its name otherwise.
  Ground ground = find_ground(scenario, name);
  const auto index = zone_of(ground.name);
  if (index > std::numeric_limits<Zone>::max())
    refuse("the study uses more than {} classes. Join some.", index);
  if (index == std::ssize(grounds)) grounds.push_back(std::move(ground));
  return static_cast<Zone>(index);
}

Zoning load_zones(const Scenario& scenario, const Grid& grid, const Crs& crs, Warnings& warnings) {
  return ZoneLoader(scenario, grid).load(crs, warnings);
}

}  // namespace talus
