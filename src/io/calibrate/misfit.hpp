#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/vector.hpp"

/// How far two sets of deposits differ.
namespace talus {

struct Deposit {
  Vec2 place;
  double runout = 0;  ///< m on the map from the nearest start, since a mapped rock's own is seldom known
};

/// A set of deposits in a few numbers, in m.
struct Pattern {
  std::size_t count = 0;
  double short_runout = 0;  ///< the 10% quantile
  double median_runout = 0;
  double long_runout = 0;   ///< the 90% quantile
  double spread_along = 0;  ///< the standard deviation along `downhill`
  double spread_across = 0;
};

Pattern pattern_of(std::span<const Deposit> deposits, const Vec2& downhill);

/// The energy score of each mapped deposit y under the simulated ones X: 2 E d(X, y) - E d(X, X') (Gneiting
/// and Raftery 2007). The distance d is the mean of that on the map and that in runout.
std::vector<double> scores_of(std::span<const Deposit> simulated, std::span<const Deposit> mapped);

/// E d(Y, Y'). The mean score less this is the energy distance (Szekely and Rizzo 2013), in m. It is 0 but
/// for chance where both sets have one distribution, and above 0 otherwise.
double mean_separation(std::span<const Deposit> deposits);

double mean_of(std::span<const double> values);

}  // namespace talus
