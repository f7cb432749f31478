#include <algorithm>

#include "io/gis/raster.hpp"
#include "io/scenario/complete.hpp"
#include "io/scenario/rules.hpp"

namespace talus {
namespace {

void complete_generated(TerrainSpec& spec, const Rules& rules) {
  if (spec.generate == Landform::plane) {
    default_to(spec.size, {200, 200});
    default_to(spec.cell, 1.0);
    default_to(spec.slope, 0.0);
    default_to(spec.aspect, 90.0);
  } else {
    default_to(spec.size, {1000, 700});
    default_to(spec.cell, 2.0);
    default_to<std::uint64_t>(spec.seed, 1);
  }
  const auto [x, y] = *spec.size;
  rules.of("cell").require(*spec.cell <= std::min(x, y), "must not be greater than the terrain's size.");
  const double cells = (x / *spec.cell + 1) * (y / *spec.cell + 1);
  rules.of("cell").require(
      cells <= max_cells,
      fmt::format("gives {:.0f} cells, and the most is {:.0f}. Use larger cells or a smaller size.", cells,
                  max_cells));
}

}  // namespace

void complete_terrain(Scenario& scenario) {
  TerrainSpec& spec = scenario.terrain;
  const Rules rules{&scenario.source, "terrain"};
  rules.require(!spec.dem.empty() || spec.generate,
                R"(needs dem = "FILE", or generate = "mountain" or "plane", below the heading [terrain].)");
  rules.require(spec.dem.empty() || !spec.generate, R"(has both "dem" and "generate". Keep one.)");
  rules.only_for("size", spec.size.has_value(), spec.generate.has_value(), "a generated terrain");
  rules.only_for("cell", spec.cell.has_value(), spec.generate.has_value(), "a generated terrain");
  rules.only_for("slope", spec.slope.has_value(), spec.generate == Landform::plane, "a generated plane");
  rules.only_for("aspect", spec.aspect.has_value(), spec.generate == Landform::plane, "a generated plane");
  rules.only_for("seed", spec.seed.has_value(), spec.generate == Landform::mountain, "a generated mountain");
  rules.require(spec.more_tiles.empty() && !spec.window && spec.crs.empty() && spec.units.empty() &&
                    spec.height_units.empty() && spec.up.empty() && !spec.nodata && !spec.fill_holes,
                "is not supported by this version of Talus.");
  if (spec.generate) complete_generated(spec, rules);

  const bool zoned = !spec.zones.empty();
  const bool by_value = zoned && spec.zones_ground.empty();
  rules.only_for("zones_layer", !spec.zones_layer.empty(), zoned, "a terrain with zones");
  rules.only_for("zones_ground", !spec.zones_ground.empty(), zoned, "a terrain with zones");
  rules.only_for("zones_attribute", !spec.zones_attribute.empty(), by_value, "zones without zones_ground");
  rules.only_for("codes", !spec.codes.empty(), by_value, "zones without zones_ground");

  const auto known = [&](const std::string& key, const std::string& name) {
    on_behalf_of(scenario.source, key, [&] { return find_ground(scenario, name); });
  };
  known("terrain.ground", spec.ground);
  if (!spec.zones_ground.empty()) known("terrain.zones_ground", spec.zones_ground);
  for (const auto& [code, name] : spec.codes) known(child_key("terrain.codes", code), name);
}

}  // namespace talus
