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
  double score = 0;  ///< less is better
};

struct SearchResult {
  Shares best;
  /// The box round `best` and every trial that is about as good. add_ranges() sets them.
  Shares low;
  Shares high;
  std::vector<Trial> trials;
};

using Score = std::function<double(const Shares& point, int round)>;

/// More values take longer to find their valley.
int search_rounds(std::size_t dimensions);
/// The round after the last is that of add_ranges().
std::size_t trials_in_round(int round, std::size_t dimensions);

/// By the cross-entropy method (Rubinstein 1999): the first round covers the cube evenly, and each later one
/// draws its points round the best so far. It needs no gradient, and noise only widens its steps.
SearchResult search(std::size_t dimensions, std::uint64_t seed, const Score& score);

/// The search has kept to one place, and says nothing of the rest. So this moves each value alone through its
/// whole range, as one more round, and then bounds all trials that score no more than `limit`.
void add_ranges(SearchResult& result, double limit, const Score& score);

}  // namespace talus
