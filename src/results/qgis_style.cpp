#include "results/qgis_style.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "embedded/results.hpp"
#include "formats/markup/markup.hpp"
#include "results/colour_scale.hpp"

namespace talus {
namespace {

/// Such as "30 kJ or more", "1 rock" or "0.1 a year".
std::string with_unit(std::string label, std::string unit) {
  if (unit.starts_with("1/")) unit.replace(0, 2, "a ");
  if (label == "1" && unit.ends_with('s')) unit.pop_back();
  return label.insert(std::min(label.find(" or more"), label.size()), " " + unit);
}

}  // namespace

std::string qgis_style(const MapLayer& layer) {
  const ColourScale scale(layer);
  std::vector<Slots> classes;
  for (std::size_t i = 0; i < scale.colours().size(); ++i) {
    // A class in QGIS includes its upper limit, and ours exclude it. So the limit is lowered by a little more
    // than a float's rounding, or by a half where the values are whole numbers.
    const double limit = scale.upper_limit(i);
    classes.push_back(
        {{"limit", fmt::format("{:.9g}", layer.labels.empty() ? limit * (1 - std::copysign(1e-7, limit))
                                                              : limit - 0.5)},
         {"colour", scale.colour_code(i)},
         {"label", layer.labels.empty() ? with_unit(scale.label(i), scale.unit()) : scale.label(i)}});
  }
  return render(embedded::style_qml,
                {{"mark", style_mark}, {"hides_zero", layer.is_zero_unreached()}, {"classes", classes}})
      .text();
}

}  // namespace talus
