#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace talus {

/// J. The edges of a histogram's bins are simple binary fractions of its unit, and this is the unit for
/// energies. Shards store the bins, so it cannot change.
inline constexpr double energy_bin_unit = 1000;

/// Counts values in bins of nearly equal ratio, from which any quantile follows within 1%.
class LogHistogram {
 public:
  /// All doubles that share their first 18 bits fall into one bin, and those bits are its number.
  struct Bin {
    std::uint32_t number = 0;
    std::uint32_t count = 0;
  };

  LogHistogram() = default;
  /// Restores a histogram from its bins() and its maximum().
  LogHistogram(std::span<const Bin> bins, double maximum);
  /// The bins that hold values, in ascending order.
  std::vector<Bin> bins() const;

  /// NaN is not counted, and what is below 1e-12 counts as 0.
  void add(double value);
  /// Starts to fetch the memory that adding this value will need.
  void prefetch(double value) const;

  std::uint64_t count() const;
  /// Exact; NaN when empty.
  double maximum() const;
  /// The ceil(q n)-th smallest of the n values; NaN when empty.
  double quantile(double q) const;

  void merge(const LogHistogram& other);
  /// What it has taken from the heap.
  std::size_t bytes() const { return runs_.capacity() * sizeof(Run); }

 private:
  /// A run of consecutive bins. Only the runs that hold values exist, in ascending order.
  struct Run {
    static constexpr std::uint32_t length = 7;
    std::uint32_t number = 0;
    std::array<std::uint32_t, length> counts{};
  };

  /// An index into `runs_` at which to start a forward search for the run with this number.
  std::size_t first_place_for(std::uint32_t number) const;

  std::vector<Run> runs_;
  double maximum_ = 0;
};

}  // namespace talus
