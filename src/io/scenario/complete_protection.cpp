#include <algorithm>

#include "io/scenario/rules.hpp"

namespace talus {

void complete_protection(Scenario& scenario) {
  Rules{&scenario.source, "protection"}.require(scenario.forests.empty() && scenario.barriers.empty(),
                                                "is not supported by this version of Talus.");
}

}  // namespace talus
