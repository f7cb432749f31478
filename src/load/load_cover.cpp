#include "load/stages.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/units.hpp"
#include "formats/text/doubtful_input.hpp"
#include "formats/text/words.hpp"
#include "ground/stone_field.hpp"
#include "hazard/earthwork_tracer.hpp"
#include "load/outline.hpp"
#include "load/zones.hpp"
#include "protection/cover.hpp"
#include "scenario/complete.hpp"
#include "scenario/messages.hpp"
#include "terrain/earthworks.hpp"

namespace talus {
namespace {

// Each square under a dam or a ditch takes a few hundred bytes.
constexpr double most_reshaped_squares = 4e6;

Earthwork earthwork_of(const Scenario& scenario, std::size_t index, const LineSet& lines, Scene& scene) {
  const BarrierSpec& spec = scenario.barriers[index];
  Earthwork work{index, lines.lines(), spec.depth ? -*spec.depth : *spec.height, *spec.width, *spec.slope};
  if (!spec.ground.empty()) work.zone = find_or_add_zone(scenario, spec.ground, scene.grounds);
  const Grid& grid = scene.terrain.grid();
  const double breadth = work.width + 2 * std::abs(work.rise) / portable::tan(radians(work.slope));
  const double squares = std::min(static_cast<double>(grid.size()),
                                  (lines.length() + breadth) * breadth / grid.cell_size.prod());
  if (squares > most_reshaped_squares) {
    refuse(
        "it would reshape about {:.0f} cells, and the most is {:.0f}. Put it into the terrain's file "
        "instead.",
        squares, most_reshaped_squares);
  }
  return work;
}

/// A barrier may be drawn as its footprint, twice, or there and back. Each stretch of it counts once.
std::vector<Polyline> barrier_lines(const BarrierSpec& spec, Feature shapes, Warnings& warnings) {
  const bool is_net = spec.kind == BarrierKind::net;
  const std::size_t drawn_lines = lines_of({.lines = shapes.lines}).size();
  std::vector<Polyline> lines = lines_of(std::move(shapes));
  require_lines(lines, spec.outline, OutlineKind::lines);
  const auto total = [&] { return LineSet(lines).length(); };
  const double drawn = total();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    Polyline ring = lines[i];
    if (!close_if_near(ring)) continue;
    const bool is_polygon = i >= drawn_lines;
    // A net's closed line is a ring of nets, unless it runs right beside itself.
    if (is_net && !is_polygon && 2 * std::abs(signed_area(ring)) > least_net_spacing * length_of(ring))
      continue;
    const std::optional<Polyline> middle =
        signed_area(ring) < 0 && is_polygon ? std::nullopt : centre_line(ring);
    if (!middle && is_polygon && (is_narrow(ring) || signed_area(ring) < 0))
      refuse_doubtful(
          "it is drawn as a footprint with branches or holes, which has no one centre line. Draw it as "
          "lines.");
    if (!middle && is_polygon)
      warnings.push_back(
          fmt::format("The barrier \"{}\" is drawn as a broad polygon, and is taken to run all round it.",
                      excerpt(spec.name)));
    lines[i] = middle.value_or(lines[i]);
  }
  lines = without_repeats(lines, least_net_spacing);
  if (const double length = total(); length < drawn * (1 - 1e-9)) {
    warnings.push_back(fmt::format(
        "The barrier \"{}\" runs beside itself, as a footprint or a line that is drawn twice does. It counts "
        "once, and is {:.1f} m long and not {:.1f} m.",
        excerpt(spec.name), length, drawn));
  }
  // A rock's side of a dam is told by the direction of its line.
  if (!is_net) join_ends(lines);
  std::erase(lines, Polyline());
  return lines;
}

void load_barriers(const Crs& crs, LoadedStudy& study, Cover& cover) {
  const Scenario& scenario = study.scenario;
  Terrain& terrain = study.scene.terrain;
  std::vector<Earthwork> works;
  for (std::size_t i = 0; i < scenario.barriers.size(); ++i) {
    const BarrierSpec& spec = scenario.barriers[i];
    const std::string key = fmt::format("barrier.{}.{}", i, spec.outline.file.empty() ? "points" : "file");
    on_behalf_of(scenario.source, key, [&] {
      const FeatureSet set =
          load_shapes(spec.outline, OutlineKind::lines, {}, terrain.grid(), crs, study.warnings);
      study.add_inputs(key, set.files);
      LineSet lines(barrier_lines(spec, set.combined(), study.warnings));
      if (spec.kind != BarrierKind::net) {
        works.push_back(earthwork_of(scenario, i, lines, study.scene));
        return;
      }
      study.cover_facts.emplace_back("Net", fmt::format("{}: {:.1f} m long, {} m high, for {} kJ", spec.name,
                                                        lines.length(), *spec.height, *spec.capacity));
      cover.nets.push_back({i, std::move(lines), *spec.height, *spec.capacity * kilojoule});
    });
  }
  if (works.empty()) return;

  const auto earthworks = std::make_shared<const Earthworks>(terrain, std::move(works));
  const std::vector<double> volumes = earthworks->volumes(terrain);
  for (std::size_t i = 0; i < volumes.size(); ++i) {
    const Earthwork& work = earthworks->works()[i];
    const std::string& name = scenario.barriers[work.barrier].name;
    const bool is_dam = work.rise > 0;
    const auto line = std::make_shared<const EarthworkLine>(
        EarthworkLine{work.barrier, LineSet(work.lines), work.rise, volumes[i]});
    study.scene.earthwork_lines.push_back(line);
    study.cover_facts.emplace_back(
        is_dam ? "Dam" : "Ditch",
        fmt::format("{}: {:.1f} m long, {} m {}, {:.0f} m3 of {}", name, line->lines.length(),
                    std::abs(work.rise), is_dam ? "high" : "deep", std::abs(volumes[i]),
                    is_dam ? "fill" : "cut"));
    if (volumes[i] == 0) {
      study.warnings.push_back(fmt::format(
          "The barrier \"{}\" changes no ground: its line lies over holes, off the map or within another.",
          name));
    }
  }
  terrain.build(earthworks);
}

}  // namespace

void load_cover(const Crs& crs, LoadedStudy& study) {
  if (!has_terrain(study.scenario)) return;
  Cover cover;
  load_forests(crs, study, cover);
  load_barriers(crs, study, cover);
  if (cover.forest || !cover.shrubs.empty() || !cover.nets.empty()) {
    study.scene.cover = std::make_shared<const Cover>(std::move(cover));
  }
  lay_stones(study.scenario, study.scene);
}

void lay_stones(const Scenario& scenario, Scene& scene) {
  const double cell = std::sqrt(scene.terrain.grid().cell_size.prod());
  for (Ground& ground : scene.grounds) {
    if (!ground.roughness.follows_cell) continue;
    // The roughness of a slip class stands for relief that is too fine for the grid, and a generated plane
    // has none.
    const bool is_plane = scenario.terrain.generate == Landform::plane;
    ground.roughness = is_plane ? Roughness{} : hidden_by_grid(ground.roughness, cell);
  }
  const auto stones = std::make_shared<const StoneField>(scene.terrain, scene.grounds, scene.seed);
  if (stones->empty() && !scene.cover) return;
  Cover cover = scene.cover ? *scene.cover : Cover{};
  cover.stones = stones->empty() ? nullptr : stones;
  scene.cover = std::make_shared<const Cover>(std::move(cover));
}

}  // namespace talus
