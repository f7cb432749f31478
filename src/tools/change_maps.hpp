#pragma once

#include <vector>

#include "results/map_layers.hpp"
#include "tools/finished_run.hpp"

namespace talus {

/// Each map that two runs share, as `after` minus `before`. Refuses runs on different grids. The hazard
/// maps are compared only if the runs `share_target`, and their classes only if they also `share_classes`.
std::vector<MapLayer> change_maps(const FinishedRun& before, const FinishedRun& after, const Grid& grid,
                                  bool share_target, bool share_classes);

}  // namespace talus
