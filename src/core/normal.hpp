#pragma once

namespace talus {

/// Standard deviations beyond which the normal density underflows.
inline constexpr double widest_normal = 37;

/// The quantile of the standard normal distribution between `low` and `high`, by bisection.
double normal_quantile(double low, double high, double share);

}  // namespace talus
