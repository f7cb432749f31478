#pragma once

#include "io/calibrate/request.hpp"
#include "run_command.hpp"

namespace talus {

void calibrate_command(const ScenarioArguments& arguments, const CalibrationRequest& request,
                       RunOptions options, bool quiet);

}  // namespace talus
