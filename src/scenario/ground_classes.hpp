#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "ground/ground.hpp"
#include "talus/scenario.hpp"

/// From the name of a class of ground to its values, and back.
namespace talus {

/// Whether two names mean the same class. Letter case does not count, and a space or a hyphen equals "_".
bool is_same_class(std::string_view one, std::string_view other);

/// The class of that name among `classes`, or null.
const Ground* find_class(std::span<const Ground> classes, std::string_view name);

/// The class that supplies what a table with this `base` and `law` does not give. Null if there is none.
const Ground* base_of(const GroundSpec& spec);

/// A completed scenario's own class of that name, or else the built-in one. Refuses a name that is neither.
Ground find_ground(const Scenario& scenario, const std::string& name);

/// The built-in classes that erosion leaves in place, unless the scenario names them as loose.
inline constexpr std::array<std::string_view, 3> firm_classes = {"bedrock", "road", "extra_hard"};

/// Whether a class of a completed scenario is one of those, or has one as its base.
bool is_firm(const Scenario& scenario, const std::string& name);

/// Writes every value of these classes into the scenario, so that it no longer depends on the built-in ones.
void spell_out(std::span<const Ground> grounds, Scenario& scenario);

}  // namespace talus
