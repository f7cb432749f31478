#pragma once

#include <string_view>

#include "talus/scenario.hpp"

/// What a scenario meant to the version of Talus that wrote format 1. Results of that version do not hold the
/// values of the built-in classes, which have changed since.
namespace talus::format_1 {

inline constexpr std::string_view version = "0.1.0";

/// Fills in the defaults that have changed: the ground, the boulder's seed, the law of each ground table, and
/// that the shapes of a file are one place.
Scenario with_its_defaults(Scenario scenario);

/// Adds a table of the law "slip" for each class that had that law, unless the scenario has one of its own.
Scenario with_its_classes(Scenario scenario);

}  // namespace talus::format_1
