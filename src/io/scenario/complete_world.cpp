#include <algorithm>

#include "io/scenario/rules.hpp"

namespace talus {

void complete_world(Scenario& scenario) {
  Rules{&scenario.source, "world"}.require(
      scenario.simulation.mode != Mode::world && scenario.simulation.integrator == Integrator::exact &&
          scenario.terrain.changes.empty() && !scenario.output.terrain_interval &&
          std::ranges::none_of(scenario.releases,
                               [](const ReleaseSpec& release) {
                                 return release.time > 0 || release.block || release.spacing;
                               }),
      "is not supported by this version of Talus.");
}

}  // namespace talus
