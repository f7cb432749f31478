#pragma once

#include <string>
#include <string_view>

#include "dynamics/ground_law.hpp"
#include "talus/scenario.hpp"

namespace talus {

/// Checks all that can be checked without opening a file, and fills in every default. Completing the result
/// again changes nothing.
Scenario completed(Scenario scenario);

/// Only a world can do without one.
bool has_terrain(const Scenario& scenario);

/// A completed scenario's own class of that name, or else the built-in one. Refuses a name that is neither.
Ground find_ground(const Scenario& scenario, const std::string& name);

}  // namespace talus
