#pragma once

#include <cstdint>
#include <limits>
#include <numbers>

namespace talus {

inline constexpr double pi = std::numbers::pi;
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

constexpr double square(double x) {
  return x * x;
}
constexpr double cube(double x) {
  return x * x * x;
}
constexpr double radians(double degrees) {
  return degrees * (pi / 180);
}

/// std::floor() is a call into the C library, unless the compiler may assume a recent CPU. `x` must fit into
/// the result.
constexpr std::int64_t floor_to_integer(double x) {
  const auto whole = static_cast<std::int64_t>(x);
  return whole - (x < static_cast<double>(whole) ? 1 : 0);
}

/// Functions that give the same bits on every CPU, which those of the C library do not. Whatever reaches a
/// result uses these; std::sqrt is exact everywhere.
namespace portable {
double sin(double x);
double cos(double x);
double tan(double x);
double atan(double x);
double exp(double x);
double log(double x);
double pow(double x, double y);
double cbrt(double x);
}  // namespace portable

}  // namespace talus
