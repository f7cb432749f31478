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

/// From I/N.
Shard parse_shard(const std::string& text);

/// Does the work with options that show a progress bar and warnings, and that heed Ctrl-C.
void with_progress(RunOptions options, bool quiet, const std::function<void(const RunOptions&)>& work);

void run_command(const ScenarioArguments& arguments, RunOptions options, bool quiet);
void merge_command(const std::vector<std::string>& shards, const std::optional<std::string>& scenario,
                   const std::vector<std::string>& overrides, const RunOptions& options, bool quiet);

}  // namespace talus
