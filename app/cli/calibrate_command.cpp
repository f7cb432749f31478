#include "calibrate_command.hpp"

#include <fmt/core.h>

#include <iostream>

#include "interruption.hpp"
#include "progress_bar.hpp"

namespace talus {

void calibrate_command(const ScenarioArguments& arguments, const CalibrationSpec& spec, RunOptions options,
                       bool quiet) {
  const Scenario scenario = scenario_from(arguments);
  // There is no work to save, so Ctrl-C ends it at once.
  catch_interruption();
  ProgressBar bar(!quiet);
  options.on_progress = [&](const Progress& progress) { bar.show(progress); };
  options.on_warning = [&](const std::string& warning) {
    bar.clear();
    print_warning(warning);
  };
  const Calibration calibration = calibrate(scenario, spec, options);
  bar.clear();
  if (quiet) return;
  std::cout << calibration.text
            << fmt::format("\nThe fitted scenario is {}.\n", (options.output / "scenario.toml").string());
}

}  // namespace talus
