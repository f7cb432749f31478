#include "talus/study.hpp"

#include <fmt/format.h>

#include "load/dem.hpp"
#include "load/load_rock.hpp"
#include "load/loaded_box.hpp"
#include "load/loaded_study.hpp"
#include "load/stages.hpp"
#include "run/drivers.hpp"
#include "run/run_reports.hpp"
#include "scenario/complete.hpp"
#include "scenario/key.hpp"

namespace talus {
namespace {

std::string lines_of(const Facts& facts) {
  std::string text;
  for (const auto& [heading, fact] : facts) text += fmt::format("{:<10}{}\n", heading, fact);
  return text;
}

std::string describe_ground(const Ground& ground) {
  if (ground.is_water) return "rocks stop in it";
  std::string text = fmt::format("the law {}", word_for(ground.law));
  if (ground.strength > 0) text += fmt::format(" with a strength of {:.4g} MPa", ground.strength / 1e6);
  const Roughness& roughness = ground.roughness;
  if (roughness.is_smooth()) return text + ", smooth";
  return fmt::format("{}, {} of {:.3g} m on {:.3g}% of it", text,
                     roughness.slope < 60 ? "hummocks" : "stones", roughness.height, 100 * roughness.cover);
}

std::string describe_terrain(const LoadedStudy& study) {
  const Grid& grid = study.scene.terrain.grid();
  const TerrainSurvey survey(study.scene);
  const std::string& crs = study.georeference.crs_name;
  std::string text = fmt::format(
      "Terrain   {} x {} cells of {:.6g} x {:.6g} m, {} of them without data\n"
      "CRS       {}\nExtent    {}\nHeights   {:.2f} to {:.2f} m\n",
      grid.columns, grid.rows, grid.cell_size.x(), grid.cell_size.y(), survey.holes,
      crs.empty() ? "none; metres" : crs, describe(extent_of(grid)), survey.lowest, survey.highest);
  for (std::size_t zone = 0; zone < survey.ground_cells.size(); ++zone) {
    text += fmt::format("Ground    {} on {:.3g}% of the cells: {}\n", study.scene.grounds[zone].name,
                        100 * static_cast<double>(survey.ground_cells[zone]) /
                            static_cast<double>(grid.size() - survey.holes),
                        describe_ground(study.scene.grounds[zone]));
  }
  if (const std::string notice = assumed_ground_notice(study); !notice.empty())
    text += lines_of({{"", notice}});
  return text;
}

std::string describe_rock(const RockSpec& spec, const RockType& rock) {
  const auto amount = [&](double volume) {
    return fmt::format("{:.6g} m3 ({:.7g} kg)", volume, volume * rock.density);
  };
  const VolumeSpec volume = spec.volume.value_or(VolumeSpec{.value = rock.solid.volume});
  std::string size = (spec.volume || rock.variants.empty() ? "" : "about ") + amount(volume.value);
  if (volume.distribution == VolumeDistribution::lognormal) {
    size = "log-normal about " + amount(volume.median);
  } else if (volume.distribution != VolumeDistribution::fixed) {
    size = fmt::format("{} to {}", amount(volume.min), amount(volume.max));
  }
  return fmt::format("Rock      {}: {}, colliding as {}\n", spec.name, size,
                     rock.solid.is_sphere() ? "a sphere" : describe_surface(rock));
}

}  // namespace

std::string check(const Scenario& scenario, const WarningHandler& on_warning) {
  if (scenario.simulation.mode == Mode::box) {
    const LoadedBox loaded = load_box(completed(scenario));
    announce(loaded.warnings, on_warning);
    return lines_of(loaded.facts);
  }
  LoadedStudy study = load_study(scenario);
  const Scenario& whole = study.scenario;
  const std::string last_lines = whole.simulation.mode == Mode::world
                                     ? lines_of(check_world(study))
                                     : fmt::format("In all    {} rocks, each for at most {} s\n",
                                                   study.scene.rock_count(), study.scene.duration);
  announce(study.warnings, on_warning);
  std::string text = has_terrain(whole) ? describe_terrain(study) : "Terrain   none\n";
  for (std::size_t i = 0; i < whole.rocks.size(); ++i)
    text += describe_rock(whole.rocks[i], study.scene.rocks[i]);
  for (std::size_t i = 0; i < whole.releases.size(); ++i) {
    text += fmt::format("Release   {} rocks {}\n", whole.releases[i].count, study.release_sites[i]);
  }
  return text + lines_of(study.cover_facts) + describe_obstacles(study.scene) +
         describe_measuring_lines(study.scene) + describe_hazard(study) + last_lines;
}

Summary run(const Scenario& scenario, const RunOptions& options) {
  const Mode mode = scenario.simulation.mode;
  if (mode == Mode::box) return run_box(completed(scenario), options);
  if (mode == Mode::world) return run_world(scenario, options);
  return run_ensemble_study(scenario, options);
}

}  // namespace talus
