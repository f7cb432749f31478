#include <cmath>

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

}  // namespace

// A turn makes the rows slip one way and the columns the other. Slanting beds of rock make both slip alike.
bool was_turned_by_nearest_neighbours(const Raster& raster, double cell) {
  constexpr double least_excess = 0.004;
  const double of_rows = excess_of_slips(raster, cell, raster.columns, 1);
  const double of_columns = excess_of_slips(raster, cell, 1, raster.columns);
  return of_rows * of_columns < 0 && std::min(std::abs(of_rows), std::abs(of_columns)) > least_excess;
}

}  // namespace talus
