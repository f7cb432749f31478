#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "talus/scenario.hpp"
#include "talus/study.hpp"

namespace talus {

/// A scenario as the command line gives it: a file, or else the flags that stand for its main keys.
struct ScenarioArguments {
  std::optional<std::string> file;
  std::optional<std::string> dem;
  std::optional<std::string> release;
  std::optional<std::string> rock;
  std::optional<std::string> volume;
  std::optional<std::string> count;
  std::vector<std::string> overrides;  ///< --set
};

Scenario scenario_from(const ScenarioArguments& arguments);

void print_warning(const std::string& warning);

/// `talus run`. Returns the exit status of a run that was done or interrupted.
int run_command(const Scenario& scenario, RunOptions options, bool quiet);

}  // namespace talus
