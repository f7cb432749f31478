#include "terrain/planes.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "terrain/earthworks.hpp"

namespace talus {
namespace {

/// The upward normal of a plane that rises by so much from cell to cell.
Vec3 normal_of(const Grid& grid, double per_column, double per_row) {
  const Vec2& size = grid.cell_size;
  const Vec3 across(-per_column * size.y(), -per_row * size.x(), size.prod());
  return across * (1 / across.norm());
}

}  // namespace

std::optional<Plane> bounding_plane(const Terrain& terrain, const Box2& area) {
  const Grid& grid = terrain.grid();
  const auto [first, last] = grid.corners_under(area);

  // A plane of any slope can bound the ground. The slope between the outer corners makes the bound tight.
  const double rising = terrain.height(last) - terrain.height(first);
  const double falling = terrain.height({last.column, first.row}) - terrain.height({first.column, last.row});
  const double per_column = (rising + falling) / (2 * (last.column - first.column));
  const double per_row = (rising - falling) / (2 * (last.row - first.row));

  double top = -infinity;
  double sum = 0;  // NaN after any hole
  for (int row = first.row; row <= last.row; ++row) {
    double row_top = -infinity;
    double row_sum = 0;
    for (int column = first.column; column <= last.column; ++column) {
      const double above = terrain.height({column, row}) - per_column * (column - first.column);
      row_top = std::max(row_top, above);
      row_sum += above;
    }
    top = std::max(top, row_top - per_row * (row - first.row));
    sum += row_sum;
  }
  if (std::isnan(sum)) return std::nullopt;

  const Vec3 normal = normal_of(grid, per_column, per_row);
  double offset = normal.head<2>().dot(grid.centre(first)) + normal.z() * top;
  if (const Earthworks* earthworks = terrain.earthworks()) {
    earthworks->for_each_facet(first, {last.column - 1, last.row - 1}, [&](const Facet& facet) {
      for (const Vec2& point : facet.outline) offset = std::max(offset, normal.dot(facet.lifted(point)));
    });
  }
  return Plane{normal, offset};
}

std::optional<Plane> plane_under(const Terrain& terrain, const Vec2& point) {
  const Grid& grid = terrain.grid();
  const Cell square = grid.square_at(point);
  const Split split = terrain.split(square);
  if (split == Split::no_surface) return std::nullopt;
  if (const Earthworks* earthworks = terrain.earthworks()) {
    if (const Facet* facet = earthworks->facet_at(point)) return facet->plane();
  }
  const Vec2 within = grid.to_cells(point) - Vec2(square.column, square.row);
  const bool rises = split == Split::south_west_to_north_east;
  const bool is_northern = rises ? within.y() > within.x() : within.sum() > 1;
  const int row = is_northern ? 1 : 0;
  // The triangle's right angle is at this corner, where its sides run along a row and along a column.
  const Cell corner{square.column + (rises ? 1 - row : row), square.row + row};
  const double eastwards =
      terrain.height({square.column + 1, corner.row}) - terrain.height({square.column, corner.row});
  const double northwards =
      terrain.height({corner.column, square.row + 1}) - terrain.height({corner.column, square.row});
  const Vec3 normal = normal_of(grid, eastwards, northwards);
  return Plane{normal, normal.dot(terrain.corner(corner))};
}

std::array<double, 2> height_range(const Terrain& terrain, const Box2& area) {
  const CellBlock corners = terrain.grid().corners_under(area);
  std::array<double, 2> range = {infinity, -infinity};
  const auto include = [&](double height) {
    if (!std::isnan(height)) range = {std::min(range[0], height), std::max(range[1], height)};
  };
  corners.for_each([&](Cell cell) { include(terrain.height(cell)); });
  if (const Earthworks* earthworks = terrain.earthworks()) {
    earthworks->for_each_facet(corners.first, terrain.grid().square_at(area.max()), [&](const Facet& facet) {
      for (const Vec2& point : facet.outline) include(facet.height_at(point));
    });
  }
  return range;
}

}  // namespace talus
