#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace talus {

/// The totals of a run, as in summary.json.
struct Summary {
  std::uint64_t rocks = 0;
  std::uint64_t stopped = 0;
  std::uint64_t left_map = 0;
  std::uint64_t timed_out = 0;
  std::uint64_t caught = 0;
  std::uint64_t impacts = 0;
  double simulated_seconds = 0;
  double compute_seconds = 0;
  double max_penetration = 0;  ///< m
  std::vector<std::string> warnings;
};

/// Such as "0.1.0".
std::string version();

}  // namespace talus
