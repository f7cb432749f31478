#include "io/rock/volume_distribution.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/math.hpp"

namespace talus {
namespace {

/// Standard deviations beyond which the normal density underflows.
constexpr double widest = 37;

/// The chance that a standard normal number is above x (Abramowitz and Stegun 26.2.11 and 26.2.14).
double normal_tail(double x) {
  const double size = std::abs(x);
  const double density = portable::exp(-x * x / 2) / std::sqrt(2 * pi);
  constexpr int terms = 40;
  double sum = 0;
  double tail = 0;
  if (size < 3) {
    for (int n = terms; n > 0; --n) sum = 1 + sum * (x * x / (2 * n + 1));
    tail = 0.5 - density * size * sum;
  } else {
    for (int n = terms; n > 0; --n) sum = n / (size + sum);
    tail = density / (size + sum);
  }
  return x < 0 ? 1 - tail : tail;
}

/// Of the standard normal distribution cut off at `low` and `high`, by bisection.
double normal_quantile(double low, double high, double share) {
  // Tails near 1 have lost their digits, so a window on the left is mirrored.
  const double side = high < 0 ? -1 : 1;
  if (side < 0) {
    low = -std::exchange(high, -low);
    share = 1 - share;
  }
  const double tail = normal_tail(low) * (1 - share) + normal_tail(high) * share;
  for (int halving = 0; halving < 44; ++halving) {
    const double middle = (low + high) / 2;
    (normal_tail(middle) > tail ? low : high) = middle;
  }
  return side * (low + high) / 2;
}

double lognormal_quantile(const VolumeSpec& spec, double share) {
  if (spec.sigma == 0) return spec.median;
  const auto deviations = [&](double volume) {
    return std::clamp(portable::log(volume / spec.median) / spec.sigma, -widest, widest);
  };
  return spec.median *
         portable::exp(spec.sigma * normal_quantile(deviations(spec.min), deviations(spec.max), share));
}

double power_quantile(const VolumeSpec& spec, double share) {
  const double kept = 1 - portable::pow(spec.min / spec.max, spec.exponent);
  return spec.min * portable::pow(1 - share * kept, -1 / spec.exponent);
}

}  // namespace

double volume_quantile(const VolumeSpec& spec, double share) {
  switch (spec.distribution) {
    case VolumeDistribution::uniform:
      return spec.min + share * (spec.max - spec.min);
    case VolumeDistribution::lognormal:
      return std::clamp(lognormal_quantile(spec, share), spec.min, spec.max);
    case VolumeDistribution::power:
      return std::clamp(power_quantile(spec, share), spec.min, spec.max);
    case VolumeDistribution::fixed:
      break;
  }
  return spec.value;
}

}  // namespace talus
