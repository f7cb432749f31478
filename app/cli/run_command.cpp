#include "run_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "io/scenario/read.hpp"
#include "io/scenario/schema.hpp"
#include "io/text/text_file.hpp"
#include "io/text/words.hpp"
#include "progress_bar.hpp"

namespace talus {
namespace {

constexpr int interrupted_status = 130;

struct Interrupted {};

/// While it is set, there are unfinished files to remove, so a first signal only asks the run to stop.
std::atomic<bool> must_tidy_up{false};
std::atomic<bool> stop_asked{false};

void on_signal(int /*signal*/) {
  if (!must_tidy_up || stop_asked.exchange(true)) std::_Exit(interrupted_status);
}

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

void print_summary(const Summary& summary, const std::filesystem::path& output) {
  if (const std::optional<BoxSummary>& box = summary.box) {
    fmt::print("{} {} in {:.2f} s: {} collisions, and {} with walls.\nThe report is {}\n", box->balls,
               box->balls == 1 ? "ball" : "balls", summary.compute_seconds, box->collisions,
               box->wall_collisions, (output / "report.html").string());
    return;
  }
  fmt::print("{} {} in {:.2f} s: {} stopped, {} left the map, {} timed out.\nThe report is {}\n",
             summary.rocks, summary.rocks == 1 ? "rock" : "rocks", summary.compute_seconds, summary.stopped,
             summary.left_map, summary.timed_out, (output / "report.html").string());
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

void print_warning(const std::string& warning) {
  fmt::print(stderr, "warning: {}\n", warning);
}

int run_command(const Scenario& scenario, RunOptions options, bool quiet) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_signal);
  ProgressBar bar(!quiet);
  options.on_progress = [&](const Progress& progress) {
    must_tidy_up = true;
    if (stop_asked) throw Interrupted{};
    bar.show(progress);
  };
  options.on_warning = [&](const std::string& warning) {
    bar.clear();
    print_warning(warning);
  };
  try {
    const Summary summary = run(scenario, options);
    bar.clear();
    if (!quiet) print_summary(summary, options.output);
    return 0;
  } catch (const Interrupted&) {
    bar.clear();
    fmt::print(stderr, "Interrupted. Nothing in {} was changed.\n", options.output.string());
    return interrupted_status;
  }
}

}  // namespace talus
