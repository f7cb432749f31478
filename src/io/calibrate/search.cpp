#include "io/calibrate/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/math.hpp"
#include "core/random.hpp"

namespace talus {
namespace {

// New points spread this much wider than the best ones, so that the search can leave an early mistake.
constexpr double widening = 1.4;
// And each strays by this share of the range more, which shrinks to a 32nd over the rounds.
constexpr double first_stray = 0.06;
constexpr std::size_t probes = 7;
constexpr int fewest_rounds = 6;

/// A point of Halton's sequence.
Shares even_point(std::size_t index, std::size_t dimensions) {
  constexpr std::array<std::size_t, 6> bases = {2, 3, 5, 7, 11, 13};
  Shares point(dimensions);
  for (std::size_t k = 0; k < dimensions; ++k) {
    double unit = 1;
    for (std::size_t rest = index + 1; rest > 0; rest /= bases.at(k)) {
      unit /= static_cast<double>(bases[k]);
      point[k] += unit * static_cast<double>(rest % bases[k]);
    }
  }
  return point;
}

std::vector<Shares> best_points(const std::vector<Trial>& trials, std::size_t count) {
  std::vector<std::pair<double, std::size_t>> ranks;
  ranks.reserve(trials.size());
  for (const Trial& trial : trials) ranks.emplace_back(trial.score, ranks.size());
  std::ranges::sort(ranks);
  std::vector<Shares> points(count);
  for (std::size_t i = 0; i < count; ++i) points[i] = trials[ranks[i].second].point;
  return points;
}

Shares centre_of(const std::vector<Shares>& points) {
  Shares centre(points[0].size());
  for (const Shares& point : points) {
    for (std::size_t k = 0; k < centre.size(); ++k)
      centre[k] += point[k] / static_cast<double>(points.size());
  }
  return centre;
}

/// A random blend of the points' offsets from their centre has their covariance, and so follows a valley.
Shares drawn_near(const std::vector<Shares>& points, double stray, RandomStream& random) {
  const Shares centre = centre_of(points);
  Shares drawn = centre;
  for (const Shares& point : points) {
    const double weight = widening * random.normal() / std::sqrt(static_cast<double>(points.size() - 1));
    for (std::size_t k = 0; k < drawn.size(); ++k) drawn[k] += weight * (point[k] - centre[k]);
  }
  for (double& share : drawn) share = std::clamp(share + stray * random.normal(), 0.0, 1.0);
  return drawn;
}

}  // namespace

int search_rounds(std::size_t dimensions) {
  return std::max(fewest_rounds, 4 * static_cast<int>(dimensions) - 2);
}

std::size_t trials_in_round(int round, std::size_t dimensions) {
  if (round == search_rounds(dimensions)) return probes * dimensions;
  return round == 0 ? 16 * dimensions : 4 + 5 * dimensions;
}

SearchResult search(std::size_t dimensions, std::uint64_t seed, const Score& score) {
  RandomStream random(seed, 0, Draw::calibration);
  SearchResult result;
  std::vector<Shares> best;
  double stray = 2 * first_stray;
  const int rounds = search_rounds(dimensions);
  const double shrinking = portable::pow(2, static_cast<double>(fewest_rounds) / rounds);
  for (int round = 0; round < rounds; ++round, stray /= shrinking) {
    for (std::size_t i = 0; i < trials_in_round(round, dimensions); ++i) {
      const Shares point = round == 0 ? even_point(i, dimensions) : drawn_near(best, stray, random);
      result.trials.push_back({round, point, score(point, round)});
    }
    best = best_points(result.trials, 2 + 2 * dimensions);
  }
  result.best = centre_of(best);
  return result;
}

void add_ranges(SearchResult& result, double limit, const Score& score) {
  const int round = search_rounds(result.best.size());
  for (std::size_t k = 0; k < result.best.size(); ++k) {
    for (std::size_t i = 0; i < probes; ++i) {
      Shares point = result.best;
      point[k] = (static_cast<double>(i) + 0.5) / probes;
      result.trials.push_back({round, point, score(point, round)});
    }
  }
  result.low = result.high = result.best;
  for (const Trial& trial : result.trials) {
    // The first round has too few rocks to be judged so finely.
    if (trial.round == 0 || trial.score > limit) continue;
    for (std::size_t k = 0; k < result.best.size(); ++k) {
      result.low[k] = std::min(result.low[k], trial.point[k]);
      result.high[k] = std::max(result.high[k], trial.point[k]);
    }
  }
}

}  // namespace talus
