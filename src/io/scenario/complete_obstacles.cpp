#include <algorithm>

#include "io/scenario/rules.hpp"

namespace talus {

void complete_obstacles(Scenario& scenario) {
  Rules{&scenario.source, "obstacles"}.require(scenario.obstacles.empty(),
                                               "is not supported by this version of Talus.");
}

}  // namespace talus
