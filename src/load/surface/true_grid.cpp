#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "core/system/paging.hpp"
#include "load/surface/surface.hpp"

namespace talus {
namespace {

// With fewer steps than this, equal benches are more likely than a coarser grid.
constexpr std::size_t fewest_edges = 8;
constexpr double least_ratio = 1.02;
constexpr double usual_leeway = 0.2;  // cells

/// Along one axis, the edges of the coarse cells lie at `start` + n `ratio`, counted in fine cells.
struct CoarseAxis {
  double start = 0;
  double ratio = 1;

  int index_of(int fine) const { return static_cast<int>(std::floor((fine + 0.5 - start) / ratio)); }
};

/// The columns (axis 0) or rows (axis 1) that differ anywhere from the one before them.
std::vector<int> edges_along(const Raster& raster, int axis) {
  const int count = axis == 0 ? raster.columns : raster.rows;
  const std::size_t step = axis == 0 ? 1 : raster.columns;
  const std::size_t across = axis == 0 ? raster.columns : 1;
  const std::size_t others = raster.values.size() / count;
  std::vector<int> edges;
  for (int i = 1; i < count; ++i) {
    if (i % rows_in_a_band == 0) keep_to_paging_limit();
    // The search starts in the middle, since a map's border often has no data.
    for (std::size_t n = 0; n < others; ++n) {
      const std::size_t cell = i * step + (n + others / 2) % others * across;
      if (!(std::abs(raster.values[cell] - raster.values[cell - step]) > 0)) continue;
      edges.push_back(i);
      break;
    }
  }
  return edges;
}

/// The axis of this ratio that fits the edges, each of which was rounded to a whole cell. `leeway` (cells)
/// allows for a ratio that is not exact.
std::optional<CoarseAxis> axis_through(const std::vector<int>& edges, const std::vector<double>& numbers,
                                       double ratio, double leeway = 0) {
  if (edges.empty()) return CoarseAxis{0, ratio};
  double least = infinity;
  double most = -infinity;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    least = std::min(least, edges[i] - numbers[i] * ratio);
    most = std::max(most, edges[i] - numbers[i] * ratio);
  }
  if (most - least > 1 + leeway - 1e-9) return std::nullopt;
  // Resampling mostly keeps the map's corner.
  const double middle = (least + most) / 2;
  const bool fits_corner = std::abs(std::remainder(middle, ratio)) <= (1 + leeway - (most - least)) / 2;
  return CoarseAxis{fits_corner ? 0 : middle, ratio};
}

/// The ratio that best fits the edges if the coarse grid has the same corner as the fine one.
double ratio_from_corner(const std::vector<int>& edges, const std::vector<double>& numbers, double guess) {
  const double first = std::max(1.0, std::round(edges.front() / guess));
  double low = 0;
  double high = infinity;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    low = std::max(low, (edges[i] - 0.5) / (first + numbers[i]));
    high = std::min(high, (edges[i] + 0.5) / (first + numbers[i]));
  }
  return (low + high) / 2;
}

/// Counts the coarse cells up to each edge. Level ground and holes hide some edges. A gap of up to `single`
/// fine cells is one of them.
std::vector<double> number_edges(const std::vector<int>& edges, double ratio, double single) {
  std::vector<double> numbers(edges.size());
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const double gap = edges[i] - edges[i - 1];
    numbers[i] = numbers[i - 1] + (gap <= single ? 1 : std::round(gap / ratio));
  }
  return numbers;
}

std::optional<CoarseAxis> fit_axis(const std::vector<int>& edges, double cell) {
  int least = edges.back();
  for (std::size_t i = 1; i < edges.size(); ++i) least = std::min(least, edges[i] - edges[i - 1]);
  double sum = 0;
  double singles = 0;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (edges[i] - edges[i - 1] > least + 1) continue;
    sum += edges[i] - edges[i - 1];
    ++singles;
  }
  if (2 * singles < static_cast<double>(edges.size())) return std::nullopt;
  const std::vector<double> numbers = number_edges(edges, sum / singles, least + 1);
  const Eigen::ArrayXd x = Eigen::ArrayXd::Map(numbers.data(), std::ssize(numbers));
  const Eigen::ArrayXd y = Eigen::ArrayXi::Map(edges.data(), std::ssize(edges)).cast<double>();
  const double fitted = ((x - x.mean()) * (y - y.mean())).sum() / (x - x.mean()).square().sum();
  const double repeats = edges.back() - edges.front() - numbers.back();
  if (fitted < least_ratio || repeats < 3) return std::nullopt;
  if (sum == least * singles && axis_through(edges, numbers, least))
    return axis_through(edges, numbers, least);
  // A cell is most likely of a round size.
  for (const double ratio :
       {std::round(2 * fitted * cell) / 2 / cell, ratio_from_corner(edges, numbers, fitted)}) {
    if (const auto axis = axis_through(edges, numbers, ratio); axis && ratio > 1) return axis;
  }
  return axis_through(edges, numbers, fitted, usual_leeway);
}

}  // namespace

std::optional<Raster> true_grid(const Raster& raster, bool needs_both_axes) {
  const std::array edges = {edges_along(raster, 0), edges_along(raster, 1)};
  const int clearer = edges[1].size() > edges[0].size() ? 1 : 0;
  const std::vector<int>& fewer = edges[1 - clearer];
  const bool shows_both = fewer.size() >= 3;
  if (edges[clearer].size() < fewest_edges || (needs_both_axes && !shows_both)) return std::nullopt;
  const Vec2 cell = raster.cell_size();
  const std::optional<CoarseAxis> first = fit_axis(edges[clearer], cell[clearer]);
  if (!first) return std::nullopt;
  const double square_ratio = first->ratio * cell[clearer] / cell[1 - clearer];
  std::optional<CoarseAxis> second =
      axis_through(fewer, number_edges(fewer, square_ratio, 0), square_ratio, usual_leeway);
  if (!second && shows_both) second = fit_axis(fewer, cell[1 - clearer]);
  if (!second || second->ratio < 1) return std::nullopt;

  const CoarseAxis across = clearer == 0 ? *first : *second;
  const CoarseAxis down = clearer == 0 ? *second : *first;
  const int west = across.index_of(0);
  const int north = down.index_of(0);
  Raster coarse{.columns = across.index_of(raster.columns - 1) - west + 1,
                .rows = down.index_of(raster.rows - 1) - north + 1,
                .crs = raster.crs};
  if (coarse.columns < 2 || coarse.rows < 2) return std::nullopt;
  const Vec2 corner = raster.to_map(across.start + west * across.ratio, down.start + north * down.ratio);
  const auto& fine = raster.transform;
  coarse.transform = {corner.x(), fine[1] * across.ratio, fine[2] * down.ratio,
                      corner.y(), fine[4] * across.ratio, fine[5] * down.ratio};
  // Each coarse cell takes the height that lies nearest to its centre.
  coarse.values.assign(coarse.index(0, coarse.rows), no_value);
  PagedVector<double> distances(coarse.values.size(), infinity);
  for (int row = 0; row < raster.rows; ++row) {
    for (int column = 0; column < raster.columns; ++column) {
      const double height = raster.values[raster.index(column, row)];
      const int x = across.index_of(column);
      const int y = down.index_of(row);
      const std::size_t index = coarse.index(x - west, y - north);
      const double distance = square(across.start + (x + 0.5) * across.ratio - column - 0.5) +
                              square(down.start + (y + 0.5) * down.ratio - row - 0.5);
      if (std::isnan(height) || distance >= distances[index]) continue;
      distances[index] = distance;
      coarse.values[index] = height;
    }
  }
  return coarse;
}

}  // namespace talus
