#pragma once

#include <CLI/CLI.hpp>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "calibrate_command.hpp"
#include "rock_command.hpp"
#include "run_command.hpp"
#include "usage.hpp"

namespace talus {

/// What the command line asks for.
struct Request {
  ScenarioArguments scenario;
  RunOptions run;
  bool quiet = false;
  std::optional<std::string> shard;
  std::vector<std::string> shards;
  std::optional<std::string> sweep;
  std::array<std::string, 2> operands;  ///< of compare, rerun and import
  RockOptions rock;
  CalibrationSpec calibration;
  std::optional<std::string> shell;  ///< whose completion script is wanted
  bool man = false;
};

/// Gives `app` every command and flag. Returns false if it has answered by itself, as to --help.
bool parse_flags(int count, char** words, CLI::App& app, Request& request);

CommandUsage usage_of(const CLI::App& command);

}  // namespace talus
