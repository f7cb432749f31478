#pragma once

#include <cstdint>
#include <map>

#include "core/math.hpp"

namespace talus {

/// A value with its 95% confidence interval. An end is NaN where there are too few rocks to give it.
struct Estimate {
  double value = no_value;
  double low = no_value;
  double high = no_value;
};

/// Each of the three numbers times a factor.
constexpr Estimate scaled(const Estimate& estimate, double factor) {
  return {factor * estimate.value, factor * estimate.low, factor * estimate.high};
}

/// A share with Wilson's score interval, which is also valid where the share is 0 or 1.
Estimate estimate_share(std::uint64_t part, std::uint64_t whole);
/// The same for a share of `n` weighted values, where n is their effective number.
Estimate wilson_interval(double share, double n);

/// How many values it takes for their maximum to be an upper confidence limit of the q-quantile.
double values_to_bound(double q);

/// Values counted in bins of nearly equal ratio, so that memory does not grow with their number.
class Distribution {
 public:
  /// Bins are 0.05% wide, enough for a chart of a narrow spread, or else 1.6% like those of the maps.
  enum class Bins : std::uint8_t { fine, coarse };

  Distribution() = default;
  /// The edges of the bins are simple binary fractions of `bin_unit`.
  explicit Distribution(Bins bins, double bin_unit = 1);

  /// The same values as multiples of `unit`, for output.
  Distribution in(double unit) const;

  /// NaN is not counted. Only the ratios of the weights matter.
  void add(double value, double weight = 1);

  std::uint64_t count() const { return count_; }
  /// The extremes are exact. These three are NaN when there are no values.
  double minimum() const { return minimum_ * bin_unit_; }
  double maximum() const { return maximum_ * bin_unit_; }
  /// The weighted q-quantile. Of n values with equal weights, it is the ceil(q n)-th smallest.
  double quantile(double q) const;
  /// The quantile with a distribution-free confidence interval, whose ends are order statistics.
  Estimate estimate(double q) const;
  /// The greatest value that values of this much weight reach, rounded up within its bin. Adding values never
  /// lowers it. NaN if all together weigh less.
  Estimate reached_by(double weight) const;

  std::uint64_t count_below(double limit) const { return below(limit).count; }
  /// By weight.
  double share_below(double limit) const { return count_ == 0 ? 0 : below(limit).weight / weight_; }

 private:
  struct Bin {
    std::uint64_t count = 0;
    double weight = 0;
    double squared_weight = 0;
    double greatest = -infinity;
  };

  double middle_of(std::int64_t bin) const;
  Bin below(double limit) const;

  unsigned dropped_bits_ = 52 - 11;  ///< the low bits of a double that the number of its bin ignores
  double bin_unit_ = 1;
  std::map<std::int64_t, Bin> bins_;
  std::uint64_t count_ = 0;
  double weight_ = 0;
  double squared_weight_ = 0;
  double minimum_ = no_value;  ///< this and the maximum are in bin units
  double maximum_ = no_value;
};

}  // namespace talus
