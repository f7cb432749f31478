#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "commands.hpp"
#include "core/system/process.hpp"
#include "core/system/threads.hpp"
#include "formats/text/text_file.hpp"
#include "formats/text/words.hpp"
#include "mpi_link.hpp"
#include "run/drivers.hpp"
#include "scenario/key.hpp"
#include "scenario/read.hpp"
#include "tools/figure_tables.hpp"

namespace talus {
namespace {

bool is_file(const std::string& name) {
  std::error_code ignored;
  return std::filesystem::exists(name, ignored);
}

Setting release_setting(const std::string& value) {
  const bool numbers = value.find_first_not_of("0123456789+-.,eE []") == std::string::npos;
  if (!numbers || is_file(value)) return {"release.0.file", value, "--release", true};
  return {"release.0.point", value.starts_with('[') ? value : "[" + value + "]", "--release"};
}

Setting rock_setting(const std::string& value) {
  const bool shape = std::ranges::count(words_for<RockShape>(), value) > 0 ||
                     (!is_file(value) && value.find_first_of("./") == std::string::npos);
  return {shape ? "rock.0.shape" : "rock.0.mesh", value, "--rock", true};
}

std::vector<Setting> settings_from_flags(const ScenarioArguments& arguments) {
  if (!arguments.dem || !arguments.release) {
    refuse("give a scenario file, or both --dem FILE and --release X,Y. --help shows examples.");
  }
  std::vector<Setting> settings = {{"terrain.dem", *arguments.dem, "--dem", true},
                                   release_setting(*arguments.release)};
  if (arguments.rock) settings.push_back(rock_setting(*arguments.rock));
  if (arguments.volume) {
    // "1,5" may be a range or a decimal comma.
    if (parse_decimal_comma(*arguments.volume) && !parse_number(*arguments.volume)) {
      refuse("--volume: write decimals with a point, as in 1.5, and a range in brackets, as in [1,5].");
    }
    settings.push_back({"rock.0.volume", *arguments.volume, "--volume"});
  }
  if (arguments.count) settings.push_back({"release.0.count", *arguments.count, "-n"});
  return settings;
}

void print_summary(const Summary& summary, const RunOptions& options) {
  const std::filesystem::path& output = options.output;
  if (options.shard.count > 0) {
    fmt::print("Shard {}/{}: {} rocks in {:.2f} s, in {}. talus merge joins the shards.\n",
               options.shard.index, options.shard.count, summary.rocks, summary.compute_seconds,
               output.string());
    return;
  }
  if (const std::optional<BoxSummary>& box = summary.box) {
    fmt::print("{} {} in {:.2f} s: {} collisions, and {} with walls.\nThe report is {}\n", box->balls,
               box->balls == 1 ? "ball" : "balls", summary.compute_seconds, box->collisions,
               box->wall_collisions, (output / "report.html").string());
    return;
  }
  fmt::print("{} {}{} in {:.2f} s: {} stopped, {} left the map, {} timed out{}.\n{}{}{}The report is {}\n",
             summary.rocks, summary.rocks == 1 ? "rock" : "rocks",
             summary.events > 1 ? fmt::format(" of {} events", summary.events) : "", summary.compute_seconds,
             summary.stopped, summary.left_map, summary.timed_out,
             summary.caught > 0 ? fmt::format(", {} caught", summary.caught) : "",
             summary.broken > 0 ? fmt::format("{} broke, into {} fragments and {:.0f} kg of fines.\n",
                                              summary.broken, summary.fragments, summary.fines_mass)
                                : "",
             describe_places(summary.figures),
             summary.ground_notice.empty() ? "" : summary.ground_notice + "\n",
             (output / "report.html").string());
}

/// Joins the other processes, if there are any, and fits the options to this one's part.
Cluster take_part(RunOptions& options) {
  Cluster cluster = join_cluster(options);
  if (cluster.processes_here > 1 && options.threads == 0) {
    const auto share = static_cast<int>(std::thread::hardware_concurrency()) / cluster.processes_here;
    options.threads = std::clamp(share, 1, thread_count(0));
  }
  if (cluster.follows()) {
    options.stop = catch_interruption();
    defer_interruption(time_to_save);
  }
  return cluster;
}

}  // namespace

Scenario scenario_from(const ScenarioArguments& arguments) {
  if (!arguments.file) {
    std::vector<Setting> settings = settings_from_flags(arguments);
    std::ranges::transform(arguments.overrides, std::back_inserter(settings), parse_setting);
    return read_with_settings({}, settings);
  }
  if (arguments.release && parse_number(*arguments.file)) {
    refuse("\"{}\" is one argument too many. Write X,Y without a space.", *arguments.file);
  }
  if (arguments.dem || arguments.release || arguments.rock || arguments.volume || arguments.count) {
    refuse(
        "--dem, --release, --rock, --volume and -n stand in for a scenario file, and \"{}\" was given as "
        "one. To change a scenario use --set, as in --set release.0.count=50.",
        *arguments.file);
  }
  const std::string extension = extension_of(*arguments.file);
  if (extension == ".tif" || extension == ".tiff" || extension == ".asc") {
    refuse("{}: this is a raster, not a scenario. Give it with --dem, and a place with --release X,Y.",
           *arguments.file);
  }
  return read_scenario(*arguments.file, arguments.overrides);
}

void run_command(const Request& request) {
  RunOptions options = request.run;
  const Cluster cluster = take_part(options);
  if (cluster.follows()) {
    help_ensemble([&] { return scenario_from(request.scenario); }, options, *cluster.link);
    return;
  }

  catch_interruption();
  const Scenario scenario = scenario_from(request.scenario);
  if (cluster.link && scenario.simulation.mode != Mode::ensemble) {
    refuse("Only an ensemble can be spread over several processes. Run this without mpirun.");
  }
  Summary summary;
  with_progress(options, request, [&](const RunOptions& watched) {
    summary =
        cluster.link ? run_ensemble_study(scenario, watched, cluster.link.get()) : run(scenario, watched);
  });
  if (!request.quiet) print_summary(summary, options);
}

void merge_command(const Request& request) {
  const ScenarioArguments& given = request.scenario;
  if (!given.file && !given.overrides.empty())
    refuse("--set changes the scenario that --scenario names. Give both, or neither.");
  const auto scenario = [&] {
    return given.file ? std::optional(read_scenario(*given.file, given.overrides)) : std::nullopt;
  };
  const std::vector<std::filesystem::path> shards(request.shards.begin(), request.shards.end());
  RunOptions options = request.run;
  const Cluster cluster = take_part(options);
  if (cluster.follows()) {
    help_merge(shards, scenario, options, *cluster.link);
    return;
  }
  Summary summary;
  with_progress(options, request, [&](const RunOptions& watched) {
    summary = merge_shards(shards, watched, scenario(), cluster.link.get());
  });
  if (!request.quiet) print_summary(summary, request.run);
}

}  // namespace talus
