#include "formats/text/units.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "formats/text/words.hpp"

namespace talus {

std::optional<double> metres_per(std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, double>, 8> lengths{
      {{"|m|metre|meter|", 1},
       {"|dm|decimetre|decimeter|", 0.1},
       {"|cm|centimetre|centimeter|", 0.01},
       {"|mm|millimetre|millimeter|", 0.001},
       {"|km|kilometre|kilometer|", 1000},
       {"|in|inch|inches|", 0.0254},
       {"|ft|foot|feet|international foot|international feet|foot intl|", 0.3048},
       {"|us ft|ftus|foot us|us foot|us feet|us survey foot|us survey feet|", 1200.0 / 3937}}};
  std::string name = lower_case(trimmed(unit));
  std::ranges::replace_if(
      name, [](char letter) { return letter == '_' || letter == '-' || letter == '|'; }, ' ');
  if (name.ends_with("metres") || name.ends_with("meters")) name.pop_back();
  for (const auto& [names, metres] : lengths) {
    if (names.find("|" + name + "|") != std::string_view::npos) return metres;
  }
  return std::nullopt;
}

std::string_view unit_in(std::string_view heading) {
  const std::size_t open = heading.find_first_of("[(");
  if (open == std::string_view::npos) {
    const std::size_t mark = heading.find_last_of("_ ");
    return mark != std::string_view::npos && metres_per(heading.substr(mark + 1)) ? heading.substr(mark + 1)
                                                                                  : "";
  }
  const std::string_view unit =
      trimmed(heading.substr(open + 1, heading.find_first_of("])", open) - open - 1));
  // Other words may follow the unit, as in "m a.s.l.".
  const std::string_view word = unit.substr(0, unit.find(' '));
  return !metres_per(unit) && metres_per(word) ? word : unit;
}

bool is_unit_field(std::string_view field) {
  const std::string heading = with_unit_field("x", field);
  const std::string unit = lower_case(unit_in(heading));
  return metres_per(unit) || unit == "°" || unit.starts_with("deg") || unit == "m/s" || unit == "km/h";
}

std::string with_unit_field(std::string_view heading, std::string_view field) {
  std::string unit(field);
  std::erase_if(unit,
                [](char letter) { return std::string_view("[]()").find(letter) != std::string_view::npos; });
  if (unit.starts_with("in ")) unit.erase(0, 3);
  return trimmed(unit).empty() || unit == "-" ? std::string(heading)
                                              : std::string(heading) + " [" + unit + "]";
}

}  // namespace talus
