#include "io/calibrate/misfit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/math.hpp"

namespace talus {
namespace {

double total_distance(const Deposit& one, std::span<const Deposit> others) {
  double sum = 0;
  for (const Deposit& other : others) {
    const double east = one.place.x() - other.place.x();
    const double north = one.place.y() - other.place.y();
    sum += std::sqrt(square(east) + square(north)) + std::abs(one.runout - other.runout);
  }
  return sum / 2;
}

double deviation_along(std::span<const Deposit> deposits, const Vec2& direction) {
  std::vector<double> values;
  for (const Deposit& deposit : deposits) values.push_back(direction.dot(deposit.place));
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += square(value - mean);
  return std::sqrt(sum / static_cast<double>(values.size() - 1));
}

}  // namespace

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Pattern pattern_of(std::span<const Deposit> deposits, const Vec2& downhill) {
  std::vector<double> runouts;
  for (const Deposit& deposit : deposits) runouts.push_back(deposit.runout);
  std::ranges::sort(runouts);
  const auto quantile = [&](std::size_t percent) {
    return runouts[(percent * runouts.size() + 99) / 100 - 1];
  };
  return {deposits.size(),
          quantile(10),
          quantile(50),
          quantile(90),
          deviation_along(deposits, downhill),
          deviation_along(deposits, {-downhill.y(), downhill.x()})};
}

double mean_separation(std::span<const Deposit> deposits) {
  double sum = 0;
  for (std::size_t i = 1; i < deposits.size(); ++i) sum += total_distance(deposits[i], deposits.first(i));
  return 2 * sum / static_cast<double>(deposits.size() * (deposits.size() - 1));
}

std::vector<double> scores_of(std::span<const Deposit> simulated, std::span<const Deposit> mapped) {
  const double separation = mean_separation(simulated);
  std::vector<double> scores;
  for (const Deposit& deposit : mapped) {
    scores.push_back(2 * total_distance(deposit, simulated) / static_cast<double>(simulated.size()) -
                     separation);
  }
  return scores;
}

}  // namespace talus
