#include <algorithm>

#include "io/scenario/rules.hpp"

namespace talus {

void complete_hazard(Scenario& scenario) {
  Rules{&scenario.source, "hazard"}.require(
      scenario.lines.empty() && scenario.areas.empty() &&
          std::ranges::none_of(scenario.releases,
                               [](const ReleaseSpec& release) { return release.rate.has_value(); }),
      "is not supported by this version of Talus.");
}

}  // namespace talus
