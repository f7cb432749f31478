#include "model/drape.hpp"

#include <algorithm>
#include <cmath>

#include "terrain/earthworks.hpp"

namespace talus::viewer {
namespace {

/// The part of a convex polygon that is on the left of the line through `point` along `way`.
std::vector<Vec2> left_part(const std::vector<Vec2>& polygon, const Vec2& point, const Vec2& way) {
  const Vec2 left(-way.y(), way.x());
  std::vector<Vec2> part;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec2& from = polygon[i];
    const Vec2& to = polygon[(i + 1) % polygon.size()];
    const double from_side = left.dot(from - point);
    const double to_side = left.dot(to - point);
    if (from_side >= 0) part.push_back(from);
    if (from_side * to_side < 0) part.emplace_back(from + from_side / (from_side - to_side) * (to - from));
  }
  return part;
}

Box2 box_round(const std::vector<Vec2>& polygon) {
  Box2 box;
  for (const Vec2& corner : polygon) box.extend(corner);
  return box;
}

/// The flat pieces of the ground between two opposite corners. There are none over a hole.
std::vector<Facet> facets_between(const SceneState& state, Cell first, Cell last, bool is_exact) {
  const Terrain& terrain = *state.scenery().terrain;
  if (is_exact && terrain.earthworks() != nullptr && terrain.is_reshaped(first)) {
    const std::span<const Facet> built = terrain.earthworks()->facets(first);
    return {built.begin(), built.end()};
  }
  std::vector<Vec3> corners;
  for (const Cell cell : {first, Cell{last.column, first.row}, last, Cell{first.column, last.row}}) {
    const Vec2 centre = state.grid().centre(cell);
    if (std::isnan(state.height(cell))) return {};
    corners.emplace_back(centre.x(), centre.y(), state.height(cell));
  }
  const auto facet = [](const Vec3& a, const Vec3& b, const Vec3& c) {
    const Vec3 normal = (b - a).cross(c - a);
    return Facet{{a.head<2>(), b.head<2>(), c.head<2>()},
                 Vec3(-normal.x(), -normal.y(), normal.dot(a)) / normal.z()};
  };
  if (terrain.split(first) == Split::north_west_to_south_east)
    std::ranges::rotate(corners, corners.begin() + 1);
  return {facet(corners[0], corners[1], corners[2]), facet(corners[0], corners[2], corners[3])};
}

void add_part_on(const Facet& facet, std::vector<Vec2> part, std::vector<Vec3>& triangles) {
  for (std::size_t i = 0; i < facet.outline.size(); ++i) {
    const Vec2& corner = facet.outline[i];
    part = left_part(part, corner, facet.outline[(i + 1) % facet.outline.size()] - corner);
  }
  for (std::size_t i = 2; i < part.size(); ++i) {
    triangles.insert(triangles.end(),
                     {facet.lifted(part[0]), facet.lifted(part[i - 1]), facet.lifted(part[i])});
  }
}

}  // namespace

/// Cuts the polygon into rows first, so that a long, slanting one visits only the squares that it covers.
std::vector<Vec3> drape(const SceneState& state, const std::vector<Vec2>& polygon, int stride) {
  const Grid& grid = state.grid();
  const Box2 whole = box_round(polygon);
  std::vector<Vec3> triangles;
  for (int row = grid.square_at(whole.min()).row / stride * stride; row <= grid.square_at(whole.max()).row;
       row += stride) {
    const int next_row = std::min(row + stride, grid.rows - 1);
    const std::vector<Vec2> strip = left_part(left_part(polygon, grid.centre({0, row}), Vec2::UnitX()),
                                              grid.centre({0, next_row}), -Vec2::UnitX());
    if (strip.empty()) continue;
    const Box2 box = box_round(strip);
    for (int column = grid.square_at(box.min()).column / stride * stride;
         column <= grid.square_at(box.max()).column; column += stride) {
      const Cell last{std::min(column + stride, grid.columns - 1), next_row};
      for (const Facet& facet : facets_between(state, {column, row}, last, stride == 1))
        add_part_on(facet, strip, triangles);
    }
  }
  return triangles;
}

}  // namespace talus::viewer
