#include "load/loaded_study.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/archive.hpp"
#include "core/limits.hpp"
#include "core/math.hpp"
#include "formats/binary/sha256.hpp"
#include "formats/gis/linked_files.hpp"
#include "formats/text/doubtful_input.hpp"
#include "load/dem.hpp"
#include "load/load_rock.hpp"
#include "load/release_site.hpp"
#include "load/shared_ground.hpp"
#include "load/stages.hpp"
#include "load/zones.hpp"
#include "scenario/complete.hpp"
#include "scenario/format_1.hpp"
#include "scenario/messages.hpp"
#include "scenario/rules.hpp"
#include "scene/launcher.hpp"

namespace talus {
namespace {

/// Wraps generated heights. The result has no CRS.
Dem as_dem(Relief relief) {
  const Vec2 cell = relief.grid.cell_size;
  const Vec2 corner = relief.grid.south_west - cell / 2;
  const double north = corner.y() + relief.grid.rows * cell.y();
  return {std::move(relief), {corner.x(), cell.x(), 0, north, 0, -cell.y()}};
}

/// For a world without terrain: a grid of holes only, whose local frame is the map's own.
Dem no_dem() {
  return as_dem({{.columns = 2, .rows = 2, .south_west = {-1, -1}}, PagedVector<double>(4, no_value)});
}

Dem load_dem(const TerrainSpec& spec, Warnings& warnings) {
  if (!spec.generate && spec.dem.empty()) return no_dem();
  if (!spec.generate) return read_dem(spec, warnings);
  const Vec2 size(spec.size->data());
  return as_dem(spec.generate == Landform::plane ? generate_plane(size, *spec.cell, *spec.slope, *spec.aspect)
                                                 : generate_mountain(size, *spec.cell, *spec.seed));
}

/// All that the files of the terrain and its zones give, but for the cells.
struct GroundFacts {
  Grid grid;
  Georeference georeference;
  std::vector<std::string> classes;  ///< by zone
  std::vector<InputFile> inputs;
  Warnings warnings;

  void serialize(auto& archive) {
    archive(grid, georeference.transform, georeference.crs_wkt, georeference.crs_name, classes, inputs,
            warnings);
  }
};

Terrain read_ground(const Scenario& whole, GroundFacts& facts, Crs& crs) {
  Warnings& warnings = facts.warnings;
  Dem dem = on_behalf_of(whole.source, "terrain.dem", [&] { return load_dem(whole.terrain, warnings); });
  Zoning zoning = on_behalf_of(whole.source, "terrain.zones",
                               [&] { return load_zones(whole, dem.relief.grid, dem.crs, warnings); });
  crs = dem.crs;
  facts.grid = dem.relief.grid;
  facts.georeference = {dem.transform, crs.wkt(), crs.name()};
  for (const Ground& ground : zoning.grounds) facts.classes.push_back(ground.name);
  list_inputs("terrain.dem", dem.files, facts.inputs);
  list_inputs("terrain.zones", zoning.files, facts.inputs);
  return {facts.grid, std::move(dem.relief.heights), std::move(zoning.zones)};
}

/// A study with nothing on its terrain yet.
LoadedStudy load_ground(const Scenario& whole, SharedGround* shared, Crs& crs) {
  GroundFacts facts{.warnings = whole.source.warnings};
  std::optional<Terrain> own;
  if (shared == nullptr) {
    own = read_ground(whole, facts, crs);
  } else {
    remembered(shared->memo(), facts, [&] { own = read_ground(whole, facts, crs); });
    if (!own && !facts.georeference.crs_wkt.empty()) crs = Crs::named(facts.georeference.crs_wkt);
    own = shared->share(own, facts.grid);
  }
  std::vector<Ground> grounds;
  for (const std::string& name : facts.classes) find_or_add_zone(whole, name, grounds);
  return {.scene = {.terrain = std::move(*own),
                    .grounds = std::move(grounds),
                    .seed = whole.seed,
                    .duration = whole.simulation.duration,
                    .gravity = *whole.simulation.gravity,
                    .step = whole.simulation.step,
                    .integrator = whole.simulation.integrator,
                    .trajectories = whole.output.trajectories,
                    .interval = whole.output.interval},
          .scenario = whole,
          .georeference = std::move(facts.georeference),
          .inputs = std::move(facts.inputs),
          .warnings = std::move(facts.warnings)};
}

void add_shape(const RockSpec& spec, std::size_t kind, const std::map<std::string, Mesh>& meshes,
               LoadedStudy& study) {
  const std::string key = fmt::format("rock.{}{}", kind, spec.mesh.empty() ? "" : ".mesh");
  const auto given = meshes.find(spec.mesh.string());
  study.scene.rocks.push_back(on_behalf_of(study.scenario.source, key, [&] {
    return given != meshes.end() ? load_rock(spec, given->second) : load_rock(spec, study.warnings);
  }));
  study.shapes.push_back(spec);
  if (!spec.mesh.empty() && given == meshes.end()) study.add_inputs(key, {&spec.mesh, 1});
}

void add_rocks(const std::map<std::string, Mesh>& meshes, LoadedStudy& study) {
  std::set<std::string> names;
  for (const RockSpec& kind : study.scenario.rocks) names.insert(kind.name);
  std::vector<std::vector<RockSpec>> kinds;
  for (const RockSpec& kind : study.scenario.rocks) {
    std::vector<RockSpec>& shapes =
        kinds.emplace_back(is_only_in_collapses(kind, study.scenario) ? std::vector{kind} : shapes_of(kind));
    for (RockSpec& shape : shapes) {
      if (shapes.size() > 1) shape.name = take_free_name(shape.name, names);
    }
    add_shape(shapes.front(), kinds.size() - 1, meshes, study);
  }
  std::vector<RockType>& rocks = study.scene.rocks;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    if (kinds[kind].size() > 1) rocks[kind].variants.push_back(kind);
    for (const RockSpec& shape : std::span(kinds[kind]).subspan(1)) {
      rocks[kind].variants.push_back(rocks.size());
      add_shape(shape, kind, meshes, study);
      rocks.back().variant_of = kind;
    }
  }
}

/// Rounded up, so that a small source still gets a rock.
std::uint64_t count_over(double area, double per_hectare, std::uint64_t other_rocks) {
  constexpr double round_off = 1e-9;
  if (area == 0) refuse("points and lines have no area. Give a count in its place.");
  const double count = std::ceil(per_hectare * area / hectare * (1 - round_off));
  if (count > static_cast<double>(max_rocks - other_rocks)) {
    refuse("over {:.6g} ha it gives {:.0f} rocks, and a study may have {} in all. Lower it.", area / hectare,
           count, max_rocks);
  }
  return std::max<std::uint64_t>(1, static_cast<std::uint64_t>(count));
}

void add_release(const Scenario& scenario, const ReleaseSpec& spec, const Crs& crs, SharedGround* shared,
                 LoadedStudy& study) {
  const std::string key = fmt::format("release.{}", study.scene.releases.size());
  Release release{.label = locate(scenario.source, key),
                  .fall = spec.height.value_or(0),
                  .rocks = {},
                  .count = spec.count,
                  .velocity = Vec3(spec.velocity.data()),
                  .spin = Vec3(spec.spin.data()),
                  .time = spec.time};
  if (spec.block) {
    release.block = *spec.block;
    release.spacing = Vec3(spec.spacing->data());
  }
  for (std::size_t i = 0; i < scenario.rocks.size(); ++i) {
    if (spec.rock.empty() || spec.rock == scenario.rocks[i].name) release.rocks.push_back(i);
  }
  if (is_collapse(spec)) {
    load_collapse(spec, key, crs, release, study);
    study.scene.releases.push_back(std::move(release));
    return;
  }
  if (spec.orientation) {
    const auto [w, x, y, z] = *spec.orientation;
    release.orientation = Quat(w, x, y, z).normalized();
  }
  if (spec.point.size() == 3) {
    release.elevation = spec.point[2];
    if (spec.height) study.warnings.push_back(key + ".height is not used, since the point has a z.");
  }

  std::string site_key = key + (spec.file.empty() ? ".point" : ".file");
  if (spec.slope_above && spec.file.empty()) site_key = key + ".slope_above";
  ReleaseSite site = on_behalf_of(scenario.source, site_key, [&] {
    if (!has_terrain(scenario)) {
      return ReleaseSite{take_turns({Vec2(spec.point.data())}, 1),
                         fmt::format("from {}", fmt::join(spec.point, ", "))};
    }
    return load_release_site(spec, release.rocks.size(), study.scene.terrain, crs, study.warnings, shared);
  });
  if (spec.count_per_hectare) {
    std::uint64_t others = study.scene.rock_count();
    for (const ReleaseSpec& later : std::span(scenario.releases).subspan(study.scene.releases.size()))
      others += later.count;
    release.count = on_behalf_of(scenario.source, key + ".count_per_hectare",
                                 [&] { return count_over(site.area, *spec.count_per_hectare, others); });
  }
  release.place = std::move(site.place);
  release.rough_place = std::move(site.roughly);
  study.release_sites.push_back(site.description);
  std::vector<InputFile> inputs;
  remembered(memo_of(shared), inputs, [&] { list_inputs(site_key, site.files, inputs); });
  study.inputs.insert(study.inputs.end(), inputs.begin(), inputs.end());
  study.scene.releases.push_back(std::move(release));
}

}  // namespace

InputFile input_file(const std::string& key, const std::filesystem::path& path) {
  return {key, path.filename().string(), path, fmt::format("{:02x}", fmt::join(sha256_of_file(path), ""))};
}

void list_inputs(const std::string& key, std::span<const std::filesystem::path> files,
                 std::vector<InputFile>& inputs) {
  std::set<std::filesystem::path> known;
  for (const auto& file : files) {
    inputs.push_back(input_file(key, file));
    known.insert(std::filesystem::weakly_canonical(file));
  }
  for (const auto& file : files) {
    for (const auto& linked : linked_files(file)) {
      if (known.insert(std::filesystem::weakly_canonical(linked)).second)
        inputs.emplace_back(input_file(key, linked)).is_linked = true;
    }
  }
}

TerrainSurvey::TerrainSurvey(const Scene& scene) : ground_cells(scene.grounds.size()) {
  const Terrain& terrain = scene.terrain;
  terrain.grid().cells().for_each([&](Cell cell) {
    lowest = std::fmin(lowest, terrain.height(cell));
    highest = std::fmax(highest, terrain.height(cell));
    ++(std::isnan(terrain.height(cell)) ? holes
                                        : ground_cells.at(terrain.zone_at(terrain.grid().centre(cell))));
  });
}

LoadedStudy load_study(const Scenario& scenario, const std::map<std::string, Mesh>& meshes,
                       SharedGround* shared) {
  const Scenario whole = completed(scenario);
  Crs crs;
  LoadedStudy study = load_ground(whole, shared, crs);
  load_cover(crs, study);
  add_rocks(meshes, study);
  load_obstacles(study);
  spell_out(study.scene.obstacle_grounds, study.scenario);
  if (has_terrain(whole)) spell_out(study.scene.grounds, study.scenario);
  for (const ReleaseSpec& spec : whole.releases) add_release(whole, spec, crs, shared, study);
  load_places(crs, study);
  load_hazard(study);
  // A rock that enters after the ground has begun to move cannot be checked against the terrain as it is now.
  double first_change = infinity;
  for (const TerrainChangeSpec& change : whole.terrain.changes) {
    first_change = std::min(
        first_change, change.end == change.start ? change.start : std::nextafter(change.start, infinity));
  }
  if (has_terrain(whole)) check_releases(study.scene, first_change);
  check_clear_of_obstacles(study.scene);
  if (shared != nullptr) shared->finish(study.inputs);
  return study;
}

LoadedStudy load_as_run(const Scenario& scenario, const std::string& simulated_by, SharedGround* shared) {
  const bool is_format_1 = simulated_by == format_1::version;
  const StoredRunScope scope(is_format_1);
  LoadedStudy study = load_study(
      is_format_1 ? format_1::with_its_classes(format_1::with_its_defaults(scenario)) : scenario, {}, shared);
  study.simulated_by = simulated_by;
  if (is_format_1) {
    std::erase_if(study.inputs, [](const InputFile& input) { return input.is_linked; });
    study.warnings.push_back(fmt::format(
        "Talus {} simulated these rocks. It followed only their centres, and counted frequencies for a "
        "target as narrow as a cell, so these results understate the hazard. Run the study again.",
        format_1::version));
  }
  std::erase_if(study.scenario.grounds, [&](const auto& entry) {
    return !scenario.grounds.contains(entry.first) &&
           find_class(study.scene.grounds, entry.first) == nullptr &&
           find_class(study.scene.obstacle_grounds, entry.first) == nullptr;
  });
  return study;
}

std::string assumed_ground_notice(const LoadedStudy& study) {
  const Scene& scene = study.scene;
  const Ground& built_in = *find_class(built_in_grounds(), assumed_ground);
  // Once its strength is fitted or given, a class is no longer a mere assumption.
  const auto is_assumed = [&](const Ground& ground) {
    const auto spec = study.scenario.grounds.find(ground.name);
    return spec != study.scenario.grounds.end() && is_same_class(spec->second.base, built_in.name) &&
           ground.law == built_in.law && ground.strength == built_in.strength;
  };
  if (std::ranges::none_of(scene.grounds, is_assumed)) return "";
  const TerrainSurvey survey(scene);
  std::uint64_t cells = 0;
  for (std::size_t zone = 0; zone < scene.grounds.size(); ++zone)
    cells += is_assumed(scene.grounds[zone]) ? survey.ground_cells[zone] : 0;
  if (cells == 0) return "";
  const bool is_everywhere = cells + survey.holes == scene.terrain.grid().size();
  return fmt::format(
      "The ground was assumed{}, since the scenario does not name it. It is taken to be very hard, so "
      "runouts and energies are likely too high. Name what you see on site in terrain.ground, such as "
      "\"meadow\", "
      "\"soil\" or \"scree\".",
      is_everywhere ? "" : " on part of the map");
}

}  // namespace talus
