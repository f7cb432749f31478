#include <algorithm>
#include <cmath>
#include <map>

#include "core/math.hpp"
#include "load/surface/surface.hpp"

namespace talus {
namespace {

constexpr auto usual_fillers = std::to_array<double>({0, -1, -99, -999, 255, 999, 9999});
// m. No land lies outside these heights.
constexpr double lowest_land = -500;
constexpr double highest_land = 8850;
// m. A level floor under a lower wall is taken to be real.
constexpr double doubtful_wall = 40;

/// The least and the greatest height other than `value`.
std::pair<double, double> range_without(const Raster& raster, double value) {
  std::pair<double, double> range{infinity, -infinity};
  for (const double other : raster.values) {
    if (other != value) range = {std::fmin(range.first, other), std::fmax(range.second, other)};
  }
  return range;
}

/// How far each cell around a region lies above it, or else how far below, in ascending order.
std::vector<double> walls_around(const Raster& raster, const std::vector<std::size_t>& region) {
  const double value = raster.values[region.front()];
  std::vector<double> walls;
  for (const std::size_t cell : region) {
    for_each_beside(raster, cell, [&](std::size_t other) {
      if (const double wall = raster.values[other] - value; std::abs(wall) > 0) walls.push_back(wall);
    });
  }
  std::ranges::sort(walls);
  if (walls.empty() || walls[walls.size() / 10] > 0) return walls;
  for (double& wall : walls) wall = -wall;
  std::ranges::reverse(walls);
  return walls;
}

/// Resampling blends an undeclared marker into the cells beside it. This makes holes of those too.
std::size_t remove_blends(Raster& raster, std::vector<std::size_t> holes, double marker, double wall) {
  constexpr int widest_blend = 8;  // cells
  std::size_t removed = 0;
  for (int ring = 0; ring < widest_blend; ++ring) {
    std::vector<std::size_t> blends;
    for (const std::size_t hole : holes) {
      for_each_beside(raster, hole, [&](std::size_t cell) {
        const double distance = std::abs(raster.values[cell] - marker);
        for_each_beside(raster, cell, [&](std::size_t other) {
          if (std::abs(raster.values[other] - marker) - distance > wall) blends.push_back(cell);
        });
      });
    }
    std::erase_if(blends,
                  [&](std::size_t cell) { return std::isnan(std::exchange(raster.values[cell], no_value)); });
    removed += blends.size();
    holes = std::move(blends);
  }
  return removed;
}

}  // namespace

std::vector<Filler> remove_filler(Raster& raster, double unit, double cell,
                                  const std::filesystem::path& path) {
  const double least_wall = std::max(10.0, 5 * cell) / unit;
  const auto is_no_land = [&](double value) {
    return value * unit < lowest_land || value * unit > highest_land;
  };
  std::map<double, std::size_t> found;
  std::map<double, std::pair<double, double>> ranges;
  std::vector<std::size_t> holes;
  std::vector<bool> seen(raster.values.size());
  const auto [lowest, highest] = range_without(raster, no_value);
  for (std::size_t start = 0; start < seen.size(); ++start) {
    const double value = raster.values[start];
    const bool is_suspect = std::ranges::count(usual_fillers, value) > 0 ||
                            ((value == lowest || value == highest) && is_no_land(value));
    if (seen[start] || !is_suspect) continue;
    const std::vector<std::size_t> region = equal_cells(raster, start, seen);
    const std::vector<double> walls = walls_around(raster, region);
    if (walls.empty() || walls[walls.size() / 10] < least_wall) continue;

    // A wall of one height, with no ground between its top and its foot, is how a cliff is drawn.
    if (!ranges.contains(value)) ranges[value] = range_without(raster, value);
    const auto [low, high] = ranges[value];
    if (walls.back() <= std::max(low - value, value - high) + 0.01 && !is_no_land(value)) {
      if (low == high || walls.back() * unit < doubtful_wall) continue;
      refuse(
          "{}: it has {} cells at {:g} beside a wall of {:.0f} m, which may be level ground or stand for no "
          "data. Below [terrain], set `nodata` = {:g} for no data, or `as_is` = true for ground.",
          path.string(), region.size(), value, walls.back() * unit, value);
    }
    found[value] += region.size();
    holes.insert(holes.end(), region.begin(), region.end());
  }
  for (const std::size_t hole : holes) raster.values[hole] = no_value;
  std::vector<Filler> fillers;
  fillers.reserve(found.size());
  for (const auto& [value, cells] : found) fillers.push_back({value, cells});

  // The reader has made holes of -9999 and its like already.
  const auto [low, high] = range_without(raster, no_value);
  if (low * unit < lowest_land && (high - low) * unit > 1000) {
    holes.clear();
    for (std::size_t i = 0; i < raster.values.size(); ++i) {
      if (std::isnan(raster.values[i])) holes.push_back(i);
    }
    if (const std::size_t blends = remove_blends(raster, holes, low, 5 * least_wall); blends > 0)
      fillers.push_back({low, blends});
  }
  return fillers;
}

}  // namespace talus
