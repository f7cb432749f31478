#include "hazard/statistics/distribution.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

namespace talus {
namespace {

constexpr double least_value = 1e-6;
// A 95% interval leaves out `interval_tail` at each end, and reaches `deviations` standard deviations.
constexpr double interval_tail = 0.025;
constexpr double deviations = 1.959963984540054;

}  // namespace

Estimate estimate_share(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return {};
  const auto n = static_cast<double>(whole);
  return wilson_interval(static_cast<double>(part) / n, n);
}

Estimate wilson_interval(double share, double n) {
  const double correction = square(deviations) / n;
  const double middle = (share + correction / 2) / (1 + correction);
  const double half = std::sqrt(correction * (share * (1 - share) + correction / 4)) / (1 + correction);
  return {share, share == 0 ? 0 : middle - half, share == 1 ? 1 : middle + half};
}

double values_to_bound(double q) {
  return q < 1 ? std::ceil(portable::log(interval_tail) / portable::log(q)) : infinity;
}

Distribution::Distribution(Bins bins, double bin_unit) : bin_unit_(bin_unit) {
  if (bins == Bins::coarse) dropped_bits_ = 52 - 6;
}

Distribution Distribution::in(double unit) const {
  Distribution scaled = *this;
  scaled.bin_unit_ /= unit;
  return scaled;
}

void Distribution::add(double value, double weight) {
  if (std::isnan(value)) return;
  value /= bin_unit_;
  const double size = std::abs(value);
  const auto number =
      size < least_value ? 0 : static_cast<std::int64_t>(std::bit_cast<std::uint64_t>(size) >> dropped_bits_);
  Bin& bin = bins_[value < 0 ? -number : number];
  ++bin.count;
  bin.weight += weight;
  bin.squared_weight += square(weight);
  bin.greatest = std::max(bin.greatest, value);
  ++count_;
  weight_ += weight;
  squared_weight_ += square(weight);
  minimum_ = std::fmin(minimum_, value);
  maximum_ = std::fmax(maximum_, value);
}

double Distribution::middle_of(std::int64_t bin) const {
  const auto number = static_cast<std::uint64_t>(std::abs(bin));
  const double size = bin == 0 ? 0 : std::bit_cast<double>((2 * number + 1) << (dropped_bits_ - 1));
  return std::clamp(bin < 0 ? -size : size, minimum_, maximum_) * bin_unit_;
}

double Distribution::quantile(double q) const {
  if (q <= 0) return minimum();
  // The factor keeps a product such as 0.07 x 100 = 7.000000000000001 from rounding up.
  const double wanted = q * weight_ * (1 - 1e-14);
  Bin seen;
  for (const auto& [number, bin] : bins_) {
    if (seen.weight + bin.weight >= wanted) {
      // Within its bin, each value has the bin's mean weight.
      const double place = std::ceil((wanted - seen.weight) / bin.weight * static_cast<double>(bin.count));
      const std::uint64_t rank = seen.count + static_cast<std::uint64_t>(place);
      if (rank >= count_) return maximum();
      return rank <= 1 ? minimum() : middle_of(number);
    }
    seen = {seen.count + bin.count, seen.weight + bin.weight};
  }
  return maximum();
}

Estimate Distribution::estimate(double q) const {
  if (count_ == 0) return {};
  // The number of values below the quantile is binomial. With unequal weights, n is the effective sample size
  // of Kish (1965), or that of the upper tail if its values are the heavier ones.
  Bin tail;
  for (auto bin = bins_.rbegin(); bin != bins_.rend() && tail.weight <= (1 - q) * weight_; ++bin) {
    tail.weight += bin->second.weight;
    tail.squared_weight += bin->second.squared_weight;
  }
  const double n = weight_ * std::min(weight_ / squared_weight_, tail.weight / tail.squared_weight);
  const double spread = deviations * std::sqrt(n * q * (1 - q));
  return {quantile(q),
          n >= values_to_bound(1 - q) ? quantile(std::floor(n * q - spread + 0.5) / n) : no_value,
          n >= values_to_bound(q) ? quantile(std::ceil(n * q + spread + 0.5) / n) : no_value};
}

Estimate Distribution::reached_by(double weight) const {
  double seen = 0;
  for (const auto& [index, bin] : std::views::reverse(bins_)) {
    seen += bin.weight;
    // The factor is for round-off, where exactly that weight is there.
    if (seen < weight * (1 - 1e-9)) continue;
    const double value = bin.greatest * bin_unit_;
    const Estimate around = estimate(std::max(1 - weight / weight_, 1e-9));
    return {value, std::min(around.low, value), std::max(around.high, value)};
  }
  return {};
}

Distribution::Bin Distribution::below(double limit) const {
  Bin sum;
  for (auto bin = bins_.begin(); bin != bins_.end() && middle_of(bin->first) < limit; ++bin) {
    sum = {sum.count + bin->second.count, sum.weight + bin->second.weight};
  }
  return sum;
}

}  // namespace talus
