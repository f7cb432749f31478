#include <algorithm>

#include "formats/gis/raster.hpp"
#include "formats/text/units.hpp"
#include "formats/text/words.hpp"
#include "scenario/complete.hpp"
#include "scenario/rules.hpp"

namespace talus {
namespace {

void complete_generated(TerrainSpec& spec, const Rules& rules) {
  use_default(spec, "size", spec.size);
  use_default(spec, "cell", spec.cell);
  if (spec.generate == Landform::plane) {
    use_default(spec, "slope", spec.slope);
    use_default(spec, "aspect", spec.aspect);
  } else {
    use_default(spec, "seed", spec.seed);
  }
  const auto [x, y] = *spec.size;
  rules.of("cell").require(*spec.cell <= std::min(x, y), "must not be greater than the terrain's size.");
  const double cells = (x / *spec.cell + 1) * (y / *spec.cell + 1);
  rules.of("cell").require(
      cells <= max_cells,
      fmt::format("gives {:.0f} cells, and the most is {:.0f}. Use larger cells or a smaller size.", cells,
                  max_cells));
}

void check_file_keys(const TerrainSpec& spec, const Rules& rules) {
  const std::initializer_list<std::pair<const char*, bool>> keys = {
      {"window", spec.window.has_value()},
      {"crs", !spec.crs.empty()},
      {"units", !spec.units.empty()},
      {"height_units", !spec.height_units.empty()},
      {"up", !spec.up.empty()},
      {"nodata", spec.nodata.has_value()},
      {"fill_holes", spec.fill_holes.has_value()},
      {"as_is", spec.as_is.value_or(false)}};
  for (const auto& [name, given] : keys)
    rules.only_for(name, given, !spec.dem.empty(), "a terrain from a file");
  if (spec.window) {
    const auto [west, south, east, north] = *spec.window;
    rules.of("window").require(
        west < east && south < north,
        "must be [west, south, east, north], with west below east and south below north.");
  }
  for (const auto& [name, unit] :
       {std::pair("units", spec.units), std::pair("height_units", spec.height_units)}) {
    rules.of(name).require(unit.empty() || metres_per(unit),
                           fmt::format("cannot be \"{}\". Use {}.", excerpt(unit), unit_symbols));
  }
  const std::string up = lower_case(spec.up);
  rules.of("up").require(up.empty() || up == "x" || up == "y" || up == "z", R"(must be "x", "y" or "z".)");
}

}  // namespace

void complete_terrain(Scenario& scenario) {
  TerrainSpec& spec = scenario.terrain;
  const Rules rules{&scenario.source, "terrain"};
  rules.require(!spec.dem.empty() || spec.generate,
                R"(needs dem = "FILE", or generate = "mountain" or "plane", below the heading [terrain].)");
  rules.require(spec.dem.empty() || !spec.generate, R"(has both "dem" and "generate". Keep one.)");
  rules.only_for("size", spec.size.has_value(), spec.generate.has_value(), "a generated terrain");
  rules.only_for("slope", spec.slope.has_value(), spec.generate == Landform::plane, "a generated plane");
  rules.only_for("aspect", spec.aspect.has_value(), spec.generate == Landform::plane, "a generated plane");
  rules.only_for("seed", spec.seed.has_value(), spec.generate == Landform::mountain, "a generated mountain");
  check_file_keys(spec, rules);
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
