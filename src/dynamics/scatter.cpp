#include "dynamics/scatter.hpp"

#include <algorithm>

#include "core/math.hpp"

namespace talus {
namespace {

/// Within 5e-4 (Abramowitz and Stegun 26.2.23).
double normal_quantile(double share) {
  const double t = std::sqrt(-2 * portable::log(std::min(share, 1 - share)));
  const double above =
      t - (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
  return share < 0.5 ? -above : above;
}

}  // namespace

SizeTable log_normal_sizes(double median, double sigma, double cut) {
  SizeTable sizes{};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(sizes.size());
    sizes[i] = median * portable::exp(sigma * std::clamp(normal_quantile(share), -cut, cut));
  }
  return sizes;
}

int Scatter::count_for(double chance) {
  // Poisson's distribution, summed. More points than these have a chance under 1e-17.
  static const auto at_most = [] {
    std::array<double, 26> sums{};
    double term = portable::exp(-mean_count);
    double sum = 0;
    for (std::size_t count = 0; count < sums.size(); ++count) {
      sums[count] = sum += term;
      term *= mean_count / static_cast<double>(count + 1);
    }
    sums.back() = 1;
    return sums;
  }();
  int count = 0;
  while (chance >= at_most[count]) ++count;
  return count;
}

}  // namespace talus
