#pragma once

#include <string>
#include <vector>

#include "run_command.hpp"
#include "talus/study.hpp"

/// The commands of talus/tools.hpp. An empty `options.output` stands for the command's own default.
namespace talus {

/// `assignment` is KEY=A,B,C.
void sweep_command(const ScenarioArguments& arguments, const std::string& assignment,
                   const RunOptions& options, bool quiet);
void compare_command(const std::string& before, const std::string& after, RunOptions options, bool quiet);
void rerun_command(const std::string& results, const std::string& id, RunOptions options, bool quiet);
void import_command(const std::string& project, RunOptions options, bool quiet);

}  // namespace talus
