#include <cmath>

#include "core/math.hpp"
#include "load/surface/surface.hpp"

namespace talus {
namespace {

/// Where a turned grid is sampled by nearest neighbours, a row now and then slips sideways by one cell
/// against the last, always to the same side. Real ground slips to both sides alike. This is the excess of
/// one side over the other, as a share of the sloping cells, or 0 if chance explains it. `along` and `across`
/// are strides.
double excess_of_slips(const Raster& raster, double cell, std::ptrdiff_t along, std::ptrdiff_t across) {
  const int skip = 1 + static_cast<int>(raster.values.size() / 1'000'000);
  double cells = 0;
  double slips = 0;
  double excess = 0;
  for (int row = 1; row + 2 < raster.rows; row += skip) {
    for (int column = 1; column + 2 < raster.columns; ++column) {
      const double* const z = &raster.values[raster.index(column, row)];
      const double sideways = (z[across] - z[-across] + z[along + across] - z[along - across]) / 4;
      const double jump = z[along] - z[0] - (z[0] - z[-along] + z[2 * along] - z[along]) / 2;
      if (!(std::abs(sideways) > 0.2 * cell) || std::isnan(jump)) continue;
      ++cells;
      if (std::abs(std::abs(jump / sideways) - 1) > 0.2) continue;
      ++slips;
      excess += std::copysign(1, jump / sideways);
    }
  }
  return std::abs(excess) > 4 * std::sqrt(slips) ? excess / cells : 0;
}

/// Thinning by nearest neighbours skips now one column and now two, so that the whole slope is steeper across
/// some columns than across the next. This is the share of the columns, or the rows, at which that is so.
double share_of_uneven_steps(const Raster& raster, int count, std::ptrdiff_t along, std::ptrdiff_t across) {
  constexpr int reach = 3;  // cells on either side that give the true slope
  constexpr double fewest = 20;
  const auto others = std::ssize(raster.values) / count;
  const std::ptrdiff_t skip = 1 + others / 300;
  double measured = 0;
  double uneven = 0;
  for (int i = reach; i + reach < std::min(count, 2000); ++i) {
    // The least-squares fit of the second difference as a multiple of the slope.
    double cells = 0;
    Eigen::Matrix2d sums = Eigen::Matrix2d::Zero();
    for (std::ptrdiff_t other = 0; other < others; other += skip) {
      const double* const z = &raster.values[i * along + other * across];
      const Vec2 both((z[reach * along] - z[-reach * along]) / (2 * reach), z[along] - 2 * z[0] + z[-along]);
      if (both.hasNaN()) continue;
      sums += both * both.transpose();
      ++cells;
    }
    if (cells < fewest || sums(0, 0) == 0) continue;
    const double factor = std::abs(sums(0, 1) / sums(0, 0));
    const double variance = (sums(1, 1) / sums(0, 0) - square(factor)) / cells;
    ++measured;
    if (factor > 0.25 && factor < 1.2 && square(factor) > 25 * variance) ++uneven;
  }
  return measured >= fewest ? uneven / measured : 0;
}

bool was_thinned(const Raster& raster) {
  constexpr double least_share = 0.1;
  return share_of_uneven_steps(raster, raster.columns, 1, raster.columns) > least_share &&
         share_of_uneven_steps(raster, raster.rows, raster.columns, 1) > least_share;
}

// A turn makes the rows slip one way and the columns the other. Slanting beds of rock make both slip alike.
bool was_turned(const Raster& raster, double cell) {
  constexpr double least_excess = 0.004;
  const double of_rows = excess_of_slips(raster, cell, raster.columns, 1);
  const double of_columns = excess_of_slips(raster, cell, 1, raster.columns);
  return of_rows * of_columns < 0 && std::min(std::abs(of_rows), std::abs(of_columns)) > least_excess;
}

}  // namespace

bool was_sampled_by_nearest_neighbours(const Raster& raster, double cell) {
  return was_turned(raster, cell) || was_thinned(raster);
}

}  // namespace talus
