#include "fracture/cliff_scar.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace talus {
namespace {

// m. A body may lie this deep in the floor.
constexpr double forgiven_depth = 1e-7;
// The planes of so many of the floor's triangles are tried for cutting a body back.
constexpr std::size_t most_tried_planes = 8;

using Corners = std::array<Cell, 3>;

CellBlock squares_around(Cell cell) {
  return {{cell.column - 1, cell.row - 1}, cell};
}

bool may_sink(const Terrain& terrain, Cell cell) {
  bool has_surface = true;
  squares_around(cell).for_each(
      [&](Cell square) { has_surface &= terrain.split(square) != Split::no_surface; });
  return has_surface;
}

/// m2: the volume that the terrain loses as this cell sinks by 1 m.
double area_of(const Terrain& terrain, Cell cell) {
  double triangles = 0;
  squares_around(cell).for_each([&](Cell square) {
    for (const Corners& corners : terrain.triangles(square))
      triangles += static_cast<double>(std::ranges::count(corners, cell));
  });
  return triangles * terrain.grid().cell_size.prod() / 6;
}

/// The level direction in which the terrain falls, on average over some cells.
Vec2 downhill_over(const Terrain& terrain, std::span<const Rise> cells) {
  Vec2 falls = Vec2::Zero();
  for (const auto& [cell, height] : cells) {
    const auto [column, row] = cell;
    falls += Vec2(terrain.height({column - 1, row}) - terrain.height({column + 1, row}),
                  terrain.height({column, row - 1}) - terrain.height({column, row + 1}));
  }
  return falls.isZero(0) ? Vec2::UnitX() : falls.cwiseQuotient(terrain.grid().cell_size).normalized();
}

/// m from a point to where a line from it first leaves the rings, or the terrain's surface.
double distance_to_exit(const Terrain& terrain, const LineSet& rings, const Vec2& from,
                        const Vec2& direction) {
  const auto is_within = [&](double distance) {
    const Vec2 point = from + distance * direction;
    return rings.encloses(point) && !std::isnan(terrain.height_at(point));
  };
  double step = terrain.grid().cell_size.minCoeff() / 2;
  double distance = 0;
  while (is_within(distance + step)) distance += step;
  for (int halving = 0; halving < 20; ++halving) {
    step /= 2;
    if (is_within(distance + step)) distance += step;
  }
  return distance;
}

/// The part of a body straight above or below a triangle whose corners run anticlockwise.
Polyhedron within_prism(Polyhedron body, const std::array<Vec3, 3>& corners) {
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 outwards = (corners[(i + 1) % 3] - corners[i]).cross(Vec3::UnitZ()).normalized();
    body = body.below({outwards, outwards.dot(corners[i])});
  }
  return body;
}

Plane plane_through(const std::array<Vec3, 3>& corners) {
  const Vec3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized();
  return {normal, normal.dot(corners[0])};
}

/// Lowers a triangle's corners, by as little as it can, until a point lies on or above it.
void lower_to(const Vec3& point, const std::array<Vec3*, 3>& corners) {
  Vec3 weights;
  for (int i = 0; i < 3; ++i)
    weights[i] = (*corners[(i + 1) % 3] - point).cross(*corners[(i + 2) % 3] - point).z();
  weights = (weights / weights.sum()).cwiseMax(0);
  const double depth = weights.dot(Vec3(corners[0]->z(), corners[1]->z(), corners[2]->z())) - point.z();
  for (int i = 0; i < 3 && depth > forgiven_depth; ++i)
    corners[i]->z() -= depth * weights[i] / weights.squaredNorm();
}

}  // namespace

CliffScar::CliffScar(const Terrain& terrain, std::vector<Rise> rises)
    : terrain_(&terrain), rises_(std::move(rises)) {
  std::erase_if(rises_,
                [&](const Rise& rise) { return !(rise.height < 0) || !may_sink(terrain, rise.cell); });
  std::ranges::sort(rises_, {}, [&](const Rise& rise) { return terrain.grid().index(rise.cell); });
}

CliffScar CliffScar::of_slide(const Terrain& terrain, const LineSet& rings, double volume) {
  const Grid& grid = terrain.grid();
  Box2 area;
  for (const Polyline& ring : rings.lines()) {
    for (const Vec2& point : ring) area.extend(point);
  }
  std::vector<Rise> cells;
  grid.corners_under(area).for_each([&](Cell cell) {
    if (may_sink(terrain, cell) && rings.encloses(grid.centre(cell))) cells.push_back({cell});
  });

  // Each cell's fall line drops by so much on its way to the edge.
  struct FallLine {
    double length;
    double drop;
    double area;

    double depth(double slope) const { return std::max(0.0, drop - slope * length); }
  };
  const Vec2 downhill = downhill_over(terrain, cells);
  std::vector<FallLine> lines;
  for (const auto& [cell, height] : cells) {
    const double length = distance_to_exit(terrain, rings, grid.centre(cell), downhill);
    lines.push_back({length, terrain.height(cell) - terrain.height_at(grid.centre(cell) + length * downhill),
                     area_of(terrain, cell)});
  }
  double gentle = 0;
  double steep = pi / 2;
  for (int halving = 0; halving < 60; ++halving) {
    const double dip = (gentle + steep) / 2;
    const double slope = portable::tan(dip);
    double held = 0;
    for (const FallLine& line : lines) held += line.area * line.depth(slope);
    (held > volume ? gentle : steep) = dip;
  }
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i].height = -lines[i].depth(portable::tan(gentle));
  return {terrain, std::move(cells)};
}

CliffScar CliffScar::under(const Terrain& terrain, const Polyhedron& body) {
  const Grid& grid = terrain.grid();
  std::map<std::size_t, Vec3> floor;
  const auto corner = [&](Cell cell) {
    return &floor.try_emplace(grid.index(cell), terrain.corner(cell)).first->second;
  };
  body.for_each_column(Vec2::Zero(), grid.cell_size, [&](const Vec2& middle, const Polyhedron& column) {
    const Cell square = grid.square_at(middle);
    if (terrain.split(square) == Split::no_surface) return;
    for (const auto& [a, b, c] : terrain.triangles(square)) {
      const Polyhedron part = within_prism(column, {*corner(a), *corner(b), *corner(c)});
      for (const Vec3& point : part.vertices()) lower_to(point, {corner(a), corner(b), corner(c)});
    }
  });
  std::vector<Rise> rises;
  for (const auto& [index, point] : floor) {
    const Cell cell = grid.cell_at(point.head<2>());
    rises.push_back({cell, point.z() - terrain.height(cell)});
  }
  return {terrain, std::move(rises)};
}

double CliffScar::rise_at(Cell cell) const {
  const auto index = [&](const Rise& rise) { return terrain_->grid().index(rise.cell); };
  const auto found = std::ranges::lower_bound(rises_, index({cell}), {}, index);
  return found != rises_.end() && found->cell == cell ? found->height : 0;
}

double CliffScar::volume() const {
  double volume = 0;
  for (const auto& [cell, height] : rises_) volume -= height * area_of(*terrain_, cell);
  return volume;
}

std::vector<Cell> CliffScar::squares() const {
  std::set<std::pair<int, int>> seen;
  std::vector<Cell> squares;
  for (const Rise& rise : rises_) {
    squares_around(rise.cell).for_each([&](Cell square) {
      if (seen.emplace(square.column, square.row).second) squares.push_back(square);
    });
  }
  return squares;
}

Polyhedron CliffScar::body() const {
  Mesh mesh;
  std::map<std::pair<std::size_t, bool>, std::uint32_t> indices;
  // Where a cell does not sink, the top and the floor share their vertex, which closes the body.
  const auto vertex = [&](Cell cell, bool is_floor) {
    const auto [entry, is_new] =
        indices.try_emplace({terrain_->grid().index(cell), is_floor && rise_at(cell) < 0},
                            static_cast<std::uint32_t>(mesh.vertices.size()));
    if (is_new) mesh.vertices.push_back(is_floor ? floor_at(cell) : terrain_->corner(cell));
    return entry->second;
  };
  for (const Cell square : squares()) {
    for (const auto& [a, b, c] : terrain_->triangles(square)) {
      if (rise_at(a) + rise_at(b) + rise_at(c) == 0) continue;
      mesh.triangles.push_back({vertex(a, false), vertex(b, false), vertex(c, false)});
      mesh.triangles.push_back({vertex(c, true), vertex(b, true), vertex(a, true)});
    }
  }
  return Polyhedron(mesh);
}

// The walls do not count, so each cell is compared only with those of its neighbours that sink too.
double CliffScar::slope() const {
  const Vec2 downhill = downhill_over(*terrain_, rises_);
  std::vector<double> slopes;
  for (const auto& [cell, height] : rises_) {
    double slope = 0;
    for (int axis = 0; axis < 2; ++axis) {
      const int step = downhill[axis] < 0 ? -1 : 1;
      const Cell next = axis == 0 ? Cell{cell.column + step, cell.row} : Cell{cell.column, cell.row + step};
      const Cell last = axis == 0 ? Cell{cell.column - step, cell.row} : Cell{cell.column, cell.row - step};
      const bool looks_back = rise_at(next) == 0 && rise_at(last) < 0;
      const double drop =
          looks_back ? floor_at(last).z() - floor_at(cell).z() : floor_at(cell).z() - floor_at(next).z();
      slope += std::abs(downhill[axis]) * drop / terrain_->grid().cell_size[axis];
    }
    slopes.push_back(slope);
  }
  std::ranges::sort(slopes);
  return slopes.empty() ? 0 : slopes[slopes.size() / 2];
}

// It tries one plane that passes over all that lies in the floor, and the planes of all those triangles.
Polyhedron CliffScar::above_floor(const Polyhedron& convex) const {
  Box2 area;
  for (const Vec3& vertex : convex.vertices()) area.extend(vertex.head<2>());
  std::vector<Plane> planes;
  std::vector<Vec3> buried;
  const Grid& grid = terrain_->grid();
  CellBlock{grid.square_at(area.min()), grid.square_at(area.max())}.for_each([&](Cell square) {
    if (terrain_->split(square) == Split::no_surface) return;
    for (const auto& [a, b, c] : terrain_->triangles(square)) {
      const std::array corners{floor_at(a), floor_at(b), floor_at(c)};
      const Plane plane = plane_through(corners);
      const Polyhedron part =
          within_prism(convex.below({plane.normal, plane.offset - forgiven_depth}), corners);
      if (part.empty()) continue;
      planes.push_back(plane);
      buried.insert(buried.end(), part.vertices().begin(), part.vertices().end());
    }
  });
  Polyhedron best = convex;
  Vec3 mean = Vec3::Zero();
  for (const Plane& plane : planes) {
    best = best.below(plane.flipped());
    mean += plane.normal;
  }
  if (planes.size() < 2) return best;
  Vec3 best_normal = Vec3::UnitZ();
  double most_left = 0;
  const auto try_along = [&](const Vec3& normal) {
    const Vec3 highest = std::ranges::max(buried, {}, [&](const Vec3& point) { return normal.dot(point); });
    Polyhedron rest = convex.below(Plane{normal, normal.dot(highest)}.flipped());
    const double left = rest.volume();
    if (left <= most_left) return;
    most_left = left;
    best_normal = normal;
    if (left > best.volume()) best = std::move(rest);
  };
  const std::size_t skip = planes.size() / most_tried_planes + 1;
  try_along(mean.normalized());
  for (std::size_t i = 0; i < planes.size(); i += skip) try_along(planes[i].normal);
  // Over a ridge of the floor, the best plane lies between those of its flanks.
  for (const double share : {1.0, 0.3}) {
    for (std::size_t i = 0; i < planes.size(); i += skip)
      try_along((best_normal + share * planes[i].normal).normalized());
  }
  return best;
}

}  // namespace talus
