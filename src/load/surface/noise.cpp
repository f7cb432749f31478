#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "core/math.hpp"
#include "load/surface/surface.hpp"

namespace talus {
namespace {

// m. A lower bump may be a real stone.
constexpr double least_spike = 2;

// The classes of the LAS specification (ASPRS 2019).
constexpr std::uint8_t las_ground = 2;
constexpr auto las_surfaces = std::to_array<std::uint8_t>({2, 8, 9, 10, 11, 20, 21});  // with water and roads
constexpr auto las_clutter = std::to_array<std::uint8_t>({3, 4, 5, 6, 7, 13, 14, 15, 16, 17, 18, 19});

std::size_t erase_marked(std::vector<Vec3>& points, const auto& is_marked) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!is_marked(i)) points[kept++] = points[i];
  }
  const std::size_t erased = points.size() - kept;
  points.resize(kept);
  return erased;
}

/// The mean of a square's border, if its middle is in a spike of a few cells that the border is not.
std::optional<double> level_under_spike(const Eigen::ArrayXXd& square, double least) {
  constexpr Eigen::Index widest_spike = 4;  // cells
  const Eigen::Index last = square.rows() - 1;
  Eigen::ArrayXd border(4 * last);
  border << square.col(0).head(last), square.row(last).head(last).transpose(), square.col(last).tail(last),
      square.row(0).tail(last).transpose();
  if (border.hasNaN()) return std::nullopt;
  // Another spike may stand on the wider border.
  const Eigen::Index spared = last > 2 ? 3 : 0;
  std::ranges::sort(border);
  const auto ground = border.segment(spared, border.size() - 2 * spared);
  const double margin = std::max(least, ground.maxCoeff() - ground.minCoeff());
  const Eigen::ArrayXX<bool> is_out =
      square > border[border.size() - 1 - spared] + margin || square < border[spared] - margin;
  const Eigen::Index inner = is_out.block(1, 1, last - 1, last - 1).count();
  if (!is_out(last / 2, last / 2) || inner > widest_spike) return std::nullopt;
  // A wall runs on to the border.
  Eigen::ArrayXX<bool> is_out_on_border = is_out;
  is_out_on_border.block(1, 1, last - 1, last - 1) = false;
  for (Eigen::Index y = 1; y < last; ++y) {
    for (Eigen::Index x = 1; x < last; ++x) {
      if (is_out(x, y) && is_out_on_border.block(x - 1, y - 1, 3, 3).any()) return std::nullopt;
    }
  }
  return ground.mean();
}

/// Points sorted into square buckets that hold a few each.
class PointBuckets {
 public:
  explicit PointBuckets(const std::vector<Vec3>& points) : order_(points.size()) {
    constexpr double points_in_bucket = 6;
    for (const Vec3& point : points) box_.extend(Vec2(point.head<2>()));
    const double buckets = static_cast<double>(points.size()) / points_in_bucket;
    side_ = std::max({1e-6, std::sqrt(box_.volume() / buckets), box_.sizes().maxCoeff() / buckets});
    columns = static_cast<int>(box_.sizes().x() / side_) + 1;
    rows = static_cast<int>(box_.sizes().y() / side_) + 1;
    starts_.resize(index(0, rows) + 1);
    for (const Vec3& point : points) ++starts_[index_of(point)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t i = 0; i < points.size(); ++i) order_[--starts_[index_of(points[i])]] = i;
  }

  /// The points in some buckets of one row.
  std::span<const std::uint32_t> within(int first, int last, int row) const {
    if (row < 0 || row >= rows) return {};
    const std::uint32_t start = starts_[index(std::max(first, 0), row)];
    return std::span(order_).subspan(start, starts_[index(std::min(last + 1, columns), row)] - start);
  }

  int columns = 0;
  int rows = 0;

 private:
  std::size_t index(int column, int row) const { return static_cast<std::size_t>(row) * columns + column; }
  std::size_t index_of(const Vec3& point) const {
    const Vec2 at = (point.head<2>() - box_.min()) / side_;
    return index(static_cast<int>(at.x()), static_cast<int>(at.y()));
  }

  Box2 box_;
  double side_ = 1;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace

std::size_t remove_spikes(Raster& raster, double cell) {
  const double least = std::max(least_spike, 3 * cell);
  const auto heights = Eigen::ArrayXXd::Map(raster.values.data(), raster.columns, raster.rows);
  std::vector<std::pair<std::size_t, double>> levels;
  for (int y = 1; y + 1 < raster.rows; ++y) {
    for (int x = 1; x + 1 < raster.columns; ++x) {
      const double height = heights(x, y);
      if (!(std::abs(height - heights(x - 1, y)) > least) && !(std::abs(height - heights(x + 1, y)) > least))
        continue;
      const bool has_room = x > 1 && y > 1 && x + 2 < raster.columns && y + 2 < raster.rows;
      std::optional<double> level = level_under_spike(heights.block(x - 1, y - 1, 3, 3), least);
      if (!level && has_room) level = level_under_spike(heights.block(x - 2, y - 2, 5, 5), least);
      if (level) levels.emplace_back(raster.index(x, y), *level);
    }
  }
  for (const auto& [index, level] : levels) raster.values[index] = level;
  return levels.size();
}

std::size_t keep_ground_points(std::vector<Vec3>& points, const std::vector<std::uint8_t>& classes) {
  if (classes.empty()) return 0;
  // In a scan whose ground was never classed, only what is known to be something else can go.
  const bool has_ground = std::ranges::count(classes, las_ground) > 0;
  return erase_marked(points, [&](std::size_t i) {
    return has_ground ? std::ranges::count(las_surfaces, classes[i]) == 0
                      : std::ranges::count(las_clutter, classes[i]) > 0;
  });
}

std::size_t remove_noise(std::vector<Vec3>& points, double unit) {
  constexpr std::size_t fewest_neighbours = 16;
  constexpr std::ptrdiff_t most_together = 3;  // more points than this at one height are something real
  if (points.size() < fewest_neighbours) return 0;
  const PointBuckets buckets(points);
  std::vector<bool> is_noise(points.size());
  std::vector<double> heights;
  for (int row = 0; row < buckets.rows; ++row) {
    for (int column = 0; column < buckets.columns; ++column) {
      heights.clear();
      for (int y = row - 1; y <= row + 1; ++y) {
        for (const std::uint32_t i : buckets.within(column - 1, column + 1, y)) {
          if (!std::isnan(points[i].z())) heights.push_back(points[i].z());
        }
      }
      if (heights.size() < fewest_neighbours) continue;
      std::ranges::nth_element(heights, heights.begin() + most_together);
      const double low = heights[most_together];
      std::ranges::nth_element(heights, heights.begin() + most_together, std::greater());
      const double high = heights[most_together];
      const double margin = std::max(least_spike / unit, high - low);
      for (const std::uint32_t i : buckets.within(column, column, row))
        is_noise[i] = points[i].z() > high + margin || points[i].z() < low - margin;
    }
  }
  return erase_marked(points, [&](std::size_t i) { return is_noise[i]; });
}

}  // namespace talus
