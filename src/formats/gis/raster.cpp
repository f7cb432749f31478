#include "formats/gis/raster.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

/// The columns and rows that a window touches, from the first to one past the last.
Box2 cells_within(const Raster& raster, const std::optional<Box2>& window) {
  Box2 whole(Vec2::Zero(), Vec2(raster.columns, raster.rows));
  if (!window) return whole;
  Box2 cells;
  for (const auto corner : {Box2::BottomLeft, Box2::BottomRight, Box2::TopLeft, Box2::TopRight})
    cells.extend(raster.to_cells(window->corner(corner)));
  constexpr double slack = 1e-6;  // cells
  return whole.intersection(
      Box2(Vec2((cells.min().array() + slack).floor()), Vec2((cells.max().array() - slack).ceil())));
}

}  // namespace

std::string describe(const Box2& extent) {
  return fmt::format("x {:.10g} to {:.10g}, y {:.10g} to {:.10g}", extent.min().x(), extent.max().x(),
                     extent.min().y(), extent.max().y());
}

void check_raster_size(const std::filesystem::path& path, double columns, double rows) {
  if (columns * rows <= max_cells) return;
  refuse(
      "{}: it has {:.0f} x {:.0f} cells, and the most is {:.0f}. Choose a part with `window` = [WEST, SOUTH, "
      "EAST, NORTH], or cut it out with gdal_translate -projwin.",
      path.string(), columns, rows, max_cells);
}

void refuse_window(const std::filesystem::path& path, const Box2& extent, const Box2& window) {
  refuse(
      "{}: it spans {}, and the window, {}, misses it. Write `window` = [WEST, SOUTH, EAST, NORTH] in its "
      "CRS.",
      path.string(), describe(extent), describe(window));
}

bool touches(const Raster& raster, const std::optional<Box2>& window) {
  return (cells_within(raster, window).sizes().array() >= 1).all();
}

std::array<int, 2> crop(Raster& raster, const std::optional<Box2>& window,
                        const std::filesystem::path& path) {
  if (!(raster.extent().min().array().abs() < 1e10).all() ||
      !(raster.extent().max().array().abs() < 1e10).all()) {
    refuse("{}: it spans {}, which is on no map. Correct its corner and its cell size.", path.string(),
           describe(raster.extent()));
  }
  if (window && !touches(raster, window)) refuse_window(path, raster.extent(), *window);
  const Box2 cells = cells_within(raster, window);
  check_raster_size(path, cells.sizes().x(), cells.sizes().y());
  const Vec2 corner = raster.to_map(cells.min().x(), cells.min().y());
  raster.transform[0] = corner.x();
  raster.transform[3] = corner.y();
  raster.columns = static_cast<int>(cells.sizes().x());
  raster.rows = static_cast<int>(cells.sizes().y());
  return {static_cast<int>(cells.min().x()), static_cast<int>(cells.min().y())};
}

}  // namespace talus
