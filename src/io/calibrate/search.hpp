#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

/// The least of a noisy function over the unit cube.
namespace talus {

using Shares = std::vector<double>;

struct Trial {
  int round = 0;
  Shares point;
  std::vector<double> scores;  ///< one for each mapped deposit; less is better
};

struct SearchResult {
  Shares best;
  /// Where the best trial lies in nine of ten resamplings of the deposits, widened to hold `best`.
  Shares low;
  Shares high;
  std::vector<Trial> trials;
};

inline constexpr int search_rounds = 6;
std::size_t trials_in_round(int round, std::size_t dimensions);

/// By the cross-entropy method (Rubinstein 1999): the first round covers the cube evenly, and each later one
/// draws its points round the best so far. It needs no gradient, and noise only widens its steps.
SearchResult search(std::size_t dimensions, std::uint64_t seed,
                    const std::function<std::vector<double>(const Shares& point, int round)>& score);

}  // namespace talus
