#pragma once

#include <optional>
#include <string_view>

namespace talus {

/// The length of a unit, by its symbol or a name that files give it, in any letter case.
std::optional<double> metres_per(std::string_view unit);

/// For a message.
inline constexpr std::string_view unit_symbols = "m, cm, mm, km, ft, us-ft or in";

}  // namespace talus
