#pragma once

#include "run_command.hpp"
#include "talus/tools.hpp"

namespace talus {

void calibrate_command(const ScenarioArguments& arguments, const CalibrationSpec& spec, RunOptions options,
                       bool quiet);

}  // namespace talus
