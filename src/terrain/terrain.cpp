#include "terrain/terrain.hpp"

#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/math.hpp"
#include "terrain/earthworks.hpp"

namespace talus {

Terrain::Terrain(Grid grid, PagedVector<double> heights, PagedVector<Zone> zones)
    : grid_(std::move(grid)), heights_(std::move(heights)), zones_(std::move(zones)) {
  if (grid_.columns < 2 || grid_.rows < 2 || heights_.size() != grid_.size() ||
      (!zones_.empty() && zones_.size() != grid_.size())) {
    throw std::invalid_argument("a terrain needs at least 2 x 2 cells, and a height for each");
  }
  splits_ = SharedVector(split_squares(grid_, heights_.items()));
}

void Terrain::lay_bare(std::span<const Cell> cells, Zone zone) {
  if (zones_.empty()) zones_ = SharedVector(PagedVector<Zone>(grid_.size()));
  for (const Cell cell : cells) zones_.set(grid_.index(cell), zone);
  bare_zones_.set(zone);
}

std::array<std::array<Cell, 3>, 2> Terrain::triangles(Cell square) const {
  const Cell south_east{square.column + 1, square.row};
  const Cell north_east{square.column + 1, square.row + 1};
  const Cell north_west{square.column, square.row + 1};
  if (split(square) == Split::south_west_to_north_east) {
    return {{{square, south_east, north_east}, {square, north_east, north_west}}};
  }
  return {{{square, south_east, north_west}, {south_east, north_east, north_west}}};
}

Vec3 Terrain::corner(Cell cell, const Sinking& sinking) const {
  Vec3 point = corner(cell);
  if (sinking.depth == 0 || !sinking.zones[zones_.empty() ? 0 : zones_[grid_.index(cell)]]) return point;
  for (const Cell back : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
    if (is_reshaped({cell.column - back.column, cell.row - back.row})) return point;
  }
  point.z() -= sinking.depth;
  return point;
}

bool Terrain::is_reshaped(Cell square) const {
  return earthworks_ && earthworks_->reshapes(square);
}

std::optional<std::size_t> Terrain::earthwork_at(const Vec2& point) const {
  const Facet* facet = earthworks_ ? earthworks_->facet_at(point) : nullptr;
  if (facet == nullptr || facet->work == Facet::natural) return std::nullopt;
  return earthworks_->works()[facet->work].barrier;
}

Zone Terrain::built_zone_at(const Vec2& point) const {
  const Facet* facet = earthworks_->facet_at(point);
  if (facet == nullptr || facet->work == Facet::natural) return natural_zone_at(point);
  return earthworks_->works()[facet->work].zone.value_or(natural_zone_at(point));
}

double Terrain::height_at(const Vec2& point) const {
  if (!grid_.spans(point)) return no_value;
  if (const Facet* facet = earthworks_ ? earthworks_->facet_at(point) : nullptr)
    return facet->height_at(point);
  const Vec2 at = grid_.to_cells(point);
  const Cell square = grid_.square_at(point);
  const double u = at.x() - square.column;
  const double v = at.y() - square.row;
  const double sw = height(square);
  const double se = height({square.column + 1, square.row});
  const double nw = height({square.column, square.row + 1});
  const double ne = height({square.column + 1, square.row + 1});
  switch (split(square)) {
    case Split::south_west_to_north_east:
      return u >= v ? sw + u * (se - sw) + v * (ne - se) : sw + v * (nw - sw) + u * (ne - nw);
    case Split::north_west_to_south_east:
      return u + v <= 1 ? sw + u * (se - sw) + v * (nw - sw) : ne + (1 - u) * (nw - ne) + (1 - v) * (se - ne);
    default:
      return no_value;
  }
}

double Terrain::rim_height_at(const Vec2& point) const {
  if (const double surface = height_at(point); !std::isnan(surface)) return surface;
  const Vec2 at = grid_.to_cells(point);
  const Cell start = grid_.square_at(point);
  double sum = 0;
  double weights = 0;
  for (const Cell step : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
    Cell square = start;
    while (grid_.contains(square) && split(square) == Split::no_surface) {
      square = {square.column + step.column, square.row + step.row};
    }
    if (!grid_.contains(square)) continue;
    // The side of that square which faces the hole.
    const bool along_row = step.row == 0;
    const Cell first{square.column + (step.column < 0 ? 1 : 0), square.row + (step.row < 0 ? 1 : 0)};
    const Cell second = along_row ? Cell{first.column, first.row + 1} : Cell{first.column + 1, first.row};
    const double share = along_row ? at.y() - first.row : at.x() - first.column;
    const double distance = std::abs(along_row ? at.x() - first.column : at.y() - first.row);
    const double weight = 1 / std::max(distance, 1e-12);
    sum += weight * (height(first) + share * (height(second) - height(first)));
    weights += weight;
  }
  return weights > 0 ? sum / weights : infinity;
}

}  // namespace talus
