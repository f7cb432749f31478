#include "hazard/log_histogram.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/math.hpp"

namespace talus {
namespace {

// A bin is a double's exponent and the first 6 bits of its fraction. It is at most 1/64 of its value wide, so
// its middle is within 0.8% of all that it holds.
constexpr int dropped_bits = 52 - 6;
constexpr double least_value = 1e-12;

std::uint32_t bin_of(double value) {
  return value < least_value
             ? 0
             : static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value) >> dropped_bits);
}

double middle_of(std::uint32_t bin) {
  return bin == 0 ? 0 : std::bit_cast<double>((2 * std::uint64_t{bin} + 1) << (dropped_bits - 1));
}

}  // namespace

LogHistogram::LogHistogram(std::span<const Bin> bins, double maximum) : maximum_(bins.empty() ? 0 : maximum) {
  for (const auto [number, count] : bins) {
    if (runs_.empty() || runs_.back().number != number / Run::length) runs_.push_back({number / Run::length});
    runs_.back().counts[number % Run::length] = count;
  }
}

std::vector<LogHistogram::Bin> LogHistogram::bins() const {
  std::vector<Bin> bins;
  for (const Run& run : runs_) {
    for (std::uint32_t i = 0; i < Run::length; ++i) {
      if (run.counts[i] > 0) bins.push_back({run.number * Run::length + i, run.counts[i]});
    }
  }
  return bins;
}

/// Most values lie near the maximum, where no run is missing, so counting back from the last run usually
/// finds the right one at once.
std::size_t LogHistogram::first_place_for(std::uint32_t number) const {
  if (runs_.empty()) return 0;
  const std::uint32_t last = bin_of(maximum_) / Run::length;
  return runs_.size() - 1 - std::min<std::size_t>(last - std::min(number, last), runs_.size() - 1);
}

void LogHistogram::prefetch(double value) const {
  if (!std::isnan(value)) __builtin_prefetch(runs_.data() + first_place_for(bin_of(value) / Run::length), 1);
}

void LogHistogram::add(double value) {
  if (std::isnan(value)) return;
  const std::uint32_t bin = bin_of(value);
  const std::uint32_t number = bin / Run::length;
  auto run = runs_.begin() + static_cast<std::ptrdiff_t>(first_place_for(number));
  while (run != runs_.end() && run->number < number) ++run;
  if (run == runs_.end() || run->number != number) run = runs_.insert(run, Run{.number = number});
  ++run->counts[bin % Run::length];
  maximum_ = std::max(maximum_, value);
}

void LogHistogram::merge(const LogHistogram& other) {
  if (runs_.empty()) runs_.reserve(other.runs_.size());
  auto run = runs_.begin();
  for (const Run& added : other.runs_) {
    while (run != runs_.end() && run->number < added.number) ++run;
    if (run == runs_.end() || run->number != added.number)
      run = runs_.insert(run, Run{.number = added.number});
    for (std::uint32_t i = 0; i < Run::length; ++i) run->counts[i] += added.counts[i];
  }
  maximum_ = std::max(maximum_, other.maximum_);
}

std::uint64_t LogHistogram::count() const {
  std::uint64_t total = 0;
  for (const Run& run : runs_) {
    for (const std::uint32_t count : run.counts) total += count;
  }
  return total;
}

double LogHistogram::maximum() const {
  return runs_.empty() ? no_value : maximum_;
}

double LogHistogram::quantile(double q) const {
  const auto total = static_cast<double>(count());
  // The factor keeps a product such as 0.07 x 100 = 7.000000000000001 from rounding up.
  const double rank = std::max(1.0, std::ceil(q * total * (1 - 1e-15)));
  if (rank >= total) return maximum();
  double seen = 0;
  for (const Run& run : runs_) {
    for (std::uint32_t i = 0; i < Run::length; ++i) {
      seen += run.counts[i];
      if (seen >= rank) return std::min(middle_of(run.number * Run::length + i), maximum_);
    }
  }
  return maximum();
}

}  // namespace talus
