#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace talus {

struct Curve {
  enum class Style : std::uint8_t { first, second, theory };

  std::string name;
  Style style = Style::first;
  std::vector<std::array<double, 2>> points;  ///< from x = 0 on; NaN leaves a gap
};

/// An SVG chart with its key, of values that are not negative. The vertical axis is logarithmic where
/// `may_be_logarithmic` and most of the first curve would otherwise lie flat on the floor.
std::string line_chart(std::span<const Curve> curves, std::string_view x_title, std::string_view y_title,
                       bool may_be_logarithmic);

/// As rounded(), but with a power of ten where that is shorter.
std::string compact(double value, int digits = 3);

}  // namespace talus
