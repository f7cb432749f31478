#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace talus {

/// The metres in a unit of length, given its symbol or a name that files use, in any letter case.
std::optional<double> metres_per(std::string_view unit);

/// The unit that a column's heading names, as in "z (ft)", "DBH [cm]" or "elevation_ft"; empty if it names
/// none. Text in brackets is returned even if it is no known unit.
std::string_view unit_in(std::string_view heading);

/// Whether a row under a table's headings gives their units, as "m", "[m]" or "(ft)" do.
bool is_unit_field(std::string_view field);
/// The heading with such a unit added in brackets.
std::string with_unit_field(std::string_view heading, std::string_view field);

/// The units that messages suggest.
inline constexpr std::string_view unit_symbols = "m, cm, mm, km, ft, us-ft or in";

}  // namespace talus
