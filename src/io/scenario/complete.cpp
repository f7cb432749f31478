#include "io/scenario/complete.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/gis/raster.hpp"
#include "io/scenario/messages.hpp"
#include "io/scenario/schema.hpp"
#include "io/text/words.hpp"
#include "spheres/start.hpp"

namespace talus {
namespace {

/// A rock that is kept in full holds its samples in memory, at 128 bytes each.
constexpr double max_samples_per_rock = 1e7;

/// Holds every number against its limits.
class LimitChecker {
 public:
  LimitChecker(const ScenarioSource& source, std::string parent)
      : source_(source), parent_(std::move(parent)) {}

  template <class Value>
  void operator()(std::string_view name, Value& value, Limits limits = {}) const {
    check(child_key(parent_, name), value, limits);
  }
  static void unsupported(std::string_view /*name*/, Unsupported /*how*/ = {}) {}

 private:
  void check_number(const std::string& key, double value, Limits limits) const {
    if (!std::isfinite(value)) refuse_key(source_, key, "must be a finite number, not {}.", value);
    if (value <= 0 && (limits.excludes_low || limits.low > 0)) {
      refuse_key(source_, key, "must be greater than 0, not {}.", value);
    }
    if (value < limits.low || value > limits.high) {
      refuse_key(source_, key, "must be from {} to {}, not {}.", limits.low, limits.high, value);
    }
  }

  template <class Value>
  void check(const std::string& key, Value& value, Limits limits) const {
    if constexpr (std::is_arithmetic_v<Value>) {
      check_number(key, static_cast<double>(value), limits);
    } else if constexpr (Table<Value> || std::is_same_v<Value, VolumeSpec>) {
      const LimitChecker inner(source_, key);
      for_each_key(value, inner);
    } else if constexpr (requires { value.has_value(); }) {
      if (value) check(key, *value, limits);
    } else if constexpr (requires { value.list; }) {
      check(key, *value.list, limits);
    } else if constexpr (requires { value.meaning; }) {
      if (*value.value != value.meaning) check(key, *value.value, limits);
    } else if constexpr (std::is_same_v<Value, std::map<std::string, GroundSpec>>) {
      for (auto& [name, ground] : value) check(child_key(key, name), ground, limits);
    } else if constexpr (requires { value.data(); } && !std::is_same_v<Value, std::string>) {
      for (std::size_t i = 0; i < value.size(); ++i) check(child_key(key, i), value[i], limits);
    }
  }

  const ScenarioSource& source_;
  std::string parent_;
};

/// The rules that join the keys of one table.
struct Rules {
  const ScenarioSource* source;
  std::string table;

  void only_for(std::string_view name, bool given, bool applies, std::string_view what) const {
    if (given && !applies)
      refuse_key(*source, child_key(table, name), "applies only to {}. Remove it.", what);
  }
  void require(bool holds, std::string_view message) const {
    if (!holds) refuse_key(*source, table, "{}", message);
  }
  Rules of(std::string_view name) const { return {source, child_key(table, name)}; }
};

template <class Value>
void default_to(std::optional<Value>& value, const Value& fallback) {
  if (!value) value = fallback;
}

const Ground* find_built_in(const std::string& name) {
  const auto found = std::ranges::find(built_in_grounds(), name, &Ground::name);
  return found == built_in_grounds().end() ? nullptr : &*found;
}

std::vector<std::string> built_in_names() {
  std::vector<std::string> names;
  for (const Ground& ground : built_in_grounds()) names.push_back(ground.name);
  return names;
}

struct LawKey {
  const char* name;
  GroundLaw law;
  std::optional<double> GroundSpec::* given;
  double Ground::* value;
};

constexpr std::array<LawKey, 7> law_keys = {{
    {"restitution", GroundLaw::coulomb, &GroundSpec::restitution, &Ground::restitution},
    {"friction", GroundLaw::coulomb, &GroundSpec::friction, &Ground::friction},
    {"mu_min", GroundLaw::slip, &GroundSpec::mu_min, &Ground::mu_min},
    {"mu_max", GroundLaw::slip, &GroundSpec::mu_max, &Ground::mu_max},
    {"beta", GroundLaw::slip, &GroundSpec::beta, &Ground::beta},
    {"kappa", GroundLaw::slip, &GroundSpec::kappa, &Ground::kappa},
    {"drag", GroundLaw::slip, &GroundSpec::drag, &Ground::drag},
}};

Law engine_law(GroundLaw law) {
  return law == GroundLaw::slip ? Law::slip : Law::coulomb;
}

void complete_ground(const std::string& name, GroundSpec& spec, const Rules& rules) {
  if (spec.base.empty() && !spec.law && find_built_in(name) != nullptr) spec.base = name;
  const Ground* base = find_built_in(spec.base);
  if (base == nullptr && !spec.base.empty()) {
    refuse("{} must be a built-in class, not \"{}\". {}",
           locate(*rules.source, child_key(rules.table, "base")), excerpt(spec.base),
           suggest(spec.base, built_in_names()));
  }
  if (base == nullptr) {
    default_to(spec.law, spec.mu_min || spec.mu_max ? GroundLaw::slip : GroundLaw::coulomb);
    default_to(spec.rolling_resistance, 0.0);
  } else if (base->law != Law::water) {
    default_to(spec.law, base->law == Law::slip ? GroundLaw::slip : GroundLaw::coulomb);
  }
  for (const LawKey& key : law_keys) {
    rules.only_for(key.name, (spec.*key.given).has_value(), spec.law == key.law,
                   fmt::format("law = \"{}\"", word_for(key.law)));
  }
  for (const LawKey& key : law_keys) {
    if (spec.law != key.law) continue;
    if (base != nullptr && base->law == engine_law(key.law)) default_to(spec.*key.given, base->*key.value);
    rules.require(
        (spec.*key.given).has_value(),
        fmt::format(R"(needs "{}" for the law "{}". Give it, or start from a class such as base = "medium".)",
                    key.name, word_for(key.law)));
  }
  rules.of("mu_min").require(spec.mu_min <= spec.mu_max, "must not be greater than mu_max.");
}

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

void complete_rock(RockSpec& spec, const Rules& rules) {
  const bool mesh = !spec.mesh.empty();
  rules.require(!mesh || !spec.shape, R"(has both "mesh" and "shape". Keep one.)");
  if (!mesh) default_to(spec.shape, RockShape::boulder);
  rules.only_for("units", !spec.units.empty(), mesh, "a mesh");
  rules.only_for("up", !spec.up.empty(), mesh, "a mesh");
  rules.only_for("radius", spec.radius.has_value(), spec.shape == RockShape::sphere, R"(shape = "sphere")");
  rules.only_for("size", spec.size.has_value(), !mesh && spec.shape != RockShape::sphere,
                 "a box, an ellipsoid, an EOTA block or a boulder");
  if (!mesh && !spec.radius && !spec.size) default_to(spec.volume, {});
  if (spec.volume && spec.volume->distribution != VolumeDistribution::fixed) {
    const Rules volume = rules.of("volume");
    volume.require(spec.volume->distribution == VolumeDistribution::lognormal || spec.volume->max != infinity,
                   R"(needs a "max", in m3.)");
    volume.require(spec.volume->min <= spec.volume->max, "must not have its min above its max. Swap them.");
  }
}

void complete_rocks(Scenario& scenario) {
  if (scenario.rocks.empty()) scenario.rocks.emplace_back();
  std::set<std::string> names;
  for (std::size_t i = 0; i < scenario.rocks.size(); ++i) {
    RockSpec& spec = scenario.rocks[i];
    const Rules rules{&scenario.source, child_key("rock", i)};
    complete_rock(spec, rules);
    rules.of("name").require(spec.name.empty() || names.insert(spec.name).second,
                             "is another rock's name too. Give each its own.");
  }
  for (RockSpec& spec : scenario.rocks) {
    if (!spec.name.empty()) continue;
    const std::string stem = spec.shape ? std::string(word_for(*spec.shape)) : spec.mesh.stem().string();
    spec.name = stem;
    for (int copy = 2; !names.insert(spec.name).second; ++copy) spec.name = fmt::format("{}_{}", stem, copy);
  }
}

void complete_release(ReleaseSpec& spec, const std::vector<RockSpec>& rocks, const Rules& rules) {
  const auto places = std::ranges::count(
      std::array{!spec.point.empty(), !spec.file.empty(), spec.slope_above.has_value()}, true);
  rules.require(places == 1,
                R"(needs exactly one of point = [x, y], file = "FILE" and slope_above = DEGREES.)");
  rules.of("point").require(spec.point.size() != 1 && spec.point.size() <= 3,
                            "must be [x, y] or [x, y, z], with a point in decimals.");
  rules.only_for("layer", !spec.layer.empty(), !spec.file.empty(), "a release from a file");
  if (spec.point.size() != 3) default_to(spec.height, 1.0);
  rules.of("orientation")
      .require(!spec.orientation ||
                   std::ranges::any_of(*spec.orientation, [](double part) { return std::abs(part) > 1e-9; }),
               "must not be all zeros. An unturned rock has [1, 0, 0, 0].");
  if (spec.rock.empty() || std::ranges::count(rocks, spec.rock, &RockSpec::name) > 0) return;
  std::vector<std::string> names(rocks.size());
  std::ranges::transform(rocks, names.begin(), &RockSpec::name);
  refuse_key(*rules.source, child_key(rules.table, "rock"), "= \"{}\" is the name of no [[rock]]. {}",
             excerpt(spec.rock), suggest(spec.rock, names));
}

void complete_releases(Scenario& scenario) {
  if (scenario.releases.empty()) {
    refuse_key(scenario.source, "release", "is missing. Add a [[release]] table with point = [x, y].");
  }
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < scenario.releases.size(); ++i) {
    const Rules rules{&scenario.source, child_key("release", i)};
    complete_release(scenario.releases[i], scenario.rocks, rules);
    total += scenario.releases[i].count;
    rules.of("count").require(
        total <= max_rocks,
        fmt::format("brings the rocks to {}, and the most is {}. Release fewer.", total, max_rocks));
  }
}

void complete_box(Scenario& scenario) {
  BoxTable& box = scenario.box;
  const Rules rules{&scenario.source, "box"};
  const bool from_file = !box.start_file.empty();
  const bool listed = !box.balls.empty();
  rules.of("start").require(!from_file || !listed,
                            "names a file, and [[box.ball]] lists balls too. Keep one.");
  rules.of("count").require(box.count == 0 || (!from_file && !listed),
                            "cannot stand beside listed balls or a file of them. Remove it.");
  rules.require(!box.packing || !box.size, "has both packing and size. Keep one.");
  rules.require(!listed || box.packing || box.size, "needs a size for its listed balls.");
  rules.of("radius").require(box.radius[0] <= box.radius[1], "must give the smaller radius first.");
  if (!from_file && !listed) {
    if (box.count == 0) box.count = 4000;
    if (!box.size) default_to(box.packing, 0.3);
    box.start = spheres::arrangement_of(box);
  }
  if (!from_file) default_to(box.boundary, {Boundary::walls, Boundary::walls, Boundary::walls});
  default_to(box.wall_restitution, box.restitution);
  default_to(scenario.output.frames, std::uint64_t{0});
  Rules{&scenario.source, "output.frames"}.require(
      scenario.output.frames != 1, "must be 0, or 2 and more. final.xyz holds the last frame in any case.");
  Rules{&scenario.source, "simulation.gravity"}.require(
      scenario.simulation.gravity == 0 || !box.boundary || box.boundary->back() == Boundary::walls,
      R"(needs a floor. Set it to 0, or box.boundary to "walls" or ["periodic", "periodic", "walls"].)");
}

void complete_ensemble(Scenario& scenario) {
  Rules{&scenario.source, "output"}.only_for("frames", scenario.output.frames.has_value(), false,
                                             R"(mode = "box")");
  for (auto& [name, ground] : scenario.grounds) {
    complete_ground(name, ground, {&scenario.source, child_key("ground", name)});
  }
  complete_terrain(scenario);
  complete_rocks(scenario);
  complete_releases(scenario);
}

std::string default_title(const Scenario& scenario) {
  if (!scenario.source.file.empty()) return scenario.source.file.stem().string();
  if (scenario.simulation.mode == Mode::box) return "Balls in a box";
  if (scenario.terrain.generate)
    return fmt::format("Rockfall on a generated {}", word_for(*scenario.terrain.generate));
  return "Rockfall on " + scenario.terrain.dem.filename().string();
}

}  // namespace

Scenario completed(Scenario scenario) {
  const LimitChecker checker(scenario.source, "");
  for_each_key(scenario, checker);
  const bool is_box = scenario.simulation.mode == Mode::box;
  default_to(scenario.simulation.gravity, is_box ? 0 : 9.81);
  if (is_box) {
    complete_box(scenario);
  } else {
    complete_ensemble(scenario);
  }
  const double samples = scenario.simulation.duration / scenario.output.interval;
  if (scenario.output.trajectories > 0 && samples > max_samples_per_rock) {
    refuse_key(scenario.source, "output.interval",
               "gives up to {:.0f} samples a {}, and the most is {:.0f}. Lengthen it, or shorten "
               "simulation.duration.",
               samples, is_box ? "ball" : "rock", max_samples_per_rock);
  }
  if (scenario.title.empty()) scenario.title = default_title(scenario);
  return scenario;
}

Ground find_ground(const Scenario& scenario, const std::string& name) {
  const auto own = scenario.grounds.find(name);
  if (own == scenario.grounds.end()) {
    if (const Ground* built_in = find_built_in(name)) return *built_in;
    std::vector<std::string> names = built_in_names();
    for (const auto& entry : scenario.grounds) names.push_back(entry.first);
    refuse("there is no class of ground called \"{}\". {}", excerpt(name), suggest(name, names));
  }
  const GroundSpec& spec = own->second;
  Ground ground = spec.base.empty() ? Ground{} : *find_built_in(spec.base);
  ground.name = name;
  if (spec.law) {
    ground.law = engine_law(*spec.law);
    for (const LawKey& key : law_keys) ground.*key.value = (spec.*key.given).value_or(0);
  }
  if (spec.rolling_resistance) {
    ground.rolling_resistance = *spec.rolling_resistance;
    ground.sphere_rolling_resistance = *spec.rolling_resistance;
  }
  return ground;
}

}  // namespace talus
