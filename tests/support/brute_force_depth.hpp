#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "geometry/solid.hpp"
#include "terrain/terrain.hpp"

namespace talus::test {

/// Talus chooses a diagonal for each square. Other engines' height fields cut all alike.
enum class Diagonals : std::uint8_t { as_in_talus, all_from_south_west, all_from_north_west };

/// How deep a rock is in the ground, by brute force. As it checks the engine, it takes only the raw heights,
/// the diagonals and the grid's size, and builds the surface itself.
///
/// The depth of a hull is the greater of two distances, neither of which exceeds the shift that would free
/// it: from its deepest corner to the surface, and the least shift that clears the column of ground under any
/// one triangle. The second detects a peak in a face and a ridge through an edge. A hole and the map's edge
/// have no wall, and a rock that tips over such a rim may reach under it, so there only the triangles count.
/// For a concave rock, each triangle is taken as a hull of its own.
class BruteForceDepth {
 public:
  explicit BruteForceDepth(const Terrain& terrain, Diagonals diagonals = Diagonals::as_in_talus)
      : terrain_(&terrain),
        diagonals_(diagonals),
        columns_(terrain.grid().columns),
        rows_(terrain.grid().rows),
        cell_(terrain.grid().cell_size) {}

  /// In metres; 0 for a rock that is clear of the ground. It is never below `floor`, which saves measuring
  /// what is too shallow to matter.
  // Unless it is flattened, GCC calls a function for each of Eigen's products.
  [[gnu::flatten, gnu::noinline]] double depth(const Solid& solid, double scale, const Vec3& position,
                                               const Quat& orientation, double floor = 0) const {
    if (solid.is_sphere()) return std::max(floor, ball_depth(position, scale * solid.sphere_radius));

    const Mat3 pose = scale * orientation.normalized().toRotationMatrix();
    std::vector<Vec3> corners;
    const Mesh& mesh = solid.is_concave() ? solid.concave : solid.hull;
    corners.reserve(mesh.vertices.size());
    Box3 box;
    for (const Vec3& vertex : mesh.vertices) box.extend(corners.emplace_back(position + pose * vertex));

    const bool filled = !meets_rim(box) || height_above(position) < 0;
    double deepest = floor;
    for_faces_under(box, [&](const Face& face) {
      if (std::max({face[0].z(), face[1].z(), face[2].z()}) <= box.min().z() + deepest) return;
      const Vec3 normal = upward_normal(face);
      for (const Vec3& corner : corners) {
        if (!filled || normal.dot(face[0] - corner) <= deepest * normal.z()) continue;
        const double cover = cover_of(face, corner);
        if (cover > deepest) deepest = std::max(deepest, distance_to_surface(corner, cover));
      }
      deepest = std::max(deepest, solid.is_concave()
                                      ? deepest_triangle(face, filled, corners, mesh.triangles, deepest)
                                      : column_depth(face, filled, corners, mesh.triangles, deepest));
    });
    return deepest;
  }

  /// Vertically above the surface; NaN where there is none.
  double height_above(const Vec3& point) const {
    double height = none;
    for_faces_under(Box3(point), [&](const Face& face) {
      if (const double cover = cover_of(face, point); !std::isnan(cover)) height = -cover;
    });
    return height;
  }

 private:
  /// Anticlockwise from above.
  using Face = std::array<Vec3, 3>;

  static constexpr double none = std::numeric_limits<double>::quiet_NaN();
  static constexpr double far = std::numeric_limits<double>::infinity();

  Vec3 node(int column, int row) const {
    const int east = column - columns_ / 2;
    const int north = row - rows_ / 2;
    return {east * cell_.x(), north * cell_.y(), terrain_->height({column, row})};
  }

  template <class Visit>
  void for_faces_under(const Box3& box, const Visit& visit) const {
    const auto square = [](double at, double cell, int count) {
      return static_cast<int>(std::clamp(std::floor(at / cell) + std::floor(count / 2.0), 0.0, count - 2.0));
    };
    const int last_row = square(box.max().y(), cell_.y(), rows_);
    const int last_column = square(box.max().x(), cell_.x(), columns_);
    for (int row = square(box.min().y(), cell_.y(), rows_); row <= last_row; ++row) {
      for (int column = square(box.min().x(), cell_.x(), columns_); column <= last_column; ++column) {
        const Vec3 sw = node(column, row);
        const Vec3 se = node(column + 1, row);
        const Vec3 nw = node(column, row + 1);
        const Vec3 ne = node(column + 1, row + 1);
        if (std::isnan(sw.z() + se.z() + nw.z() + ne.z())) continue;
        const bool rising = diagonals_ == Diagonals::as_in_talus
                                ? terrain_->split({column, row}) == Split::south_west_to_north_east
                                : diagonals_ == Diagonals::all_from_south_west;
        visit(Face{sw, se, rising ? ne : nw});
        visit(Face{ne, nw, rising ? sw : se});
      }
    }
  }

  bool meets_rim(const Box3& box) const {
    const Vec2 first = (box.min().head<2>() - node(0, 0).head<2>()).cwiseQuotient(cell_);
    const Vec2 last = (box.max().head<2>() - node(0, 0).head<2>()).cwiseQuotient(cell_);
    if (first.minCoeff() < 0 || last.x() >= columns_ - 1 || last.y() >= rows_ - 1) return true;
    for (int row = static_cast<int>(first.y()); row <= last.y() + 1; ++row) {
      for (int column = static_cast<int>(first.x()); column <= last.x() + 1; ++column) {
        if (std::isnan(node(column, row).z())) return true;
      }
    }
    return false;
  }

  static Vec3 upward_normal(const Face& face) { return (face[1] - face[0]).cross(face[2] - face[0]); }

  /// How far the face lies above the point; NaN if the point is beside it.
  static double cover_of(const Face& face, const Vec3& point) {
    const Vec3 normal = upward_normal(face);
    for (std::size_t i = 0; i < 3; ++i) {
      if ((face[(i + 1) % 3] - face[i]).cross(point - face[i]).z() < -1e-12 * normal.z()) return none;
    }
    return normal.dot(face[0] - point) / normal.z();
  }

  static double distance_to_face(const Face& face, const Vec3& point) {
    const Vec3 normal = upward_normal(face).normalized();
    double to_rim = far;
    bool within = true;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 side = face[(i + 1) % 3] - face[i];
      const Vec3 offset = point - face[i];
      within = within && side.cross(offset).dot(normal) >= 0;
      const double share = std::clamp(offset.dot(side) / side.squaredNorm(), 0.0, 1.0);
      to_rim = std::min(to_rim, (offset - share * side).norm());
    }
    return within ? std::abs(normal.dot(point - face[0])) : to_rim;
  }

  /// The distance, or `limit` if that is less.
  [[gnu::flatten, gnu::noinline]] double distance_to_surface(const Vec3& point, double limit) const {
    double distance = limit;
    for_faces_under(Box3(point - Vec3::Constant(limit), point + Vec3::Constant(limit)),
                    [&](const Face& face) { distance = std::min(distance, distance_to_face(face, point)); });
    return distance;
  }

  double ball_depth(const Vec3& centre, double radius) const {
    const double height = height_above(centre);
    return height < 0 ? radius + distance_to_surface(centre, -height)
                      : radius - distance_to_surface(centre, radius);
  }

  /// The shift along `axis` that clears the face, and if it is `filled` the bottomless column under it.
  [[gnu::flatten, gnu::noinline]] static double overlap(const Face& face, bool filled,
                                                        const std::vector<Vec3>& corners, const Vec3& axis) {
    if ((filled && axis.z() < 0) || axis.squaredNorm() < 1e-24) return far;
    double lowest = far;
    for (const Vec3& corner : corners) lowest = std::min(lowest, axis.dot(corner - face[0]));
    return (std::max({0.0, axis.dot(face[1] - face[0]), axis.dot(face[2] - face[0])}) - lowest) / axis.norm();
  }

  /// The least overlap on all separating axes of two convex bodies. Gives up once it is down to `enough`.
  static double column_depth(const Face& face, bool filled, const std::vector<Vec3>& corners,
                             const std::vector<Triangle>& triangles, double enough) {
    double least = far;
    const auto settles = [&](const Vec3& axis) {
      least = std::min({least, overlap(face, filled, corners, axis), overlap(face, filled, corners, -axis)});
      return least <= enough;
    };
    const std::array<Vec3, 4> sides = {face[1] - face[0], face[2] - face[1], face[0] - face[2],
                                       Vec3::UnitZ()};
    if (settles(upward_normal(face))) return least;
    for (const Vec3& side : sides) {
      if (settles(side.cross(Vec3::UnitZ()))) return least;
    }
    for (const auto& [a, b, c] : triangles) {
      if (settles((corners[b] - corners[a]).cross(corners[c] - corners[a]))) return least;
    }
    for (const Triangle& triangle : triangles) {
      for (std::size_t i = 0; i < 3; ++i) {
        const auto from = triangle[i];
        const auto to = triangle[(i + 1) % 3];
        const auto across = [&](const Vec3& side) {
          return settles(side.cross(corners[to] - corners[from]));
        };
        if (from < to && std::ranges::any_of(sides, across)) return least;
      }
    }
    return least;
  }

  [[gnu::flatten, gnu::noinline]] static double deepest_triangle(const Face& face, bool filled,
                                                                 const std::vector<Vec3>& corners,
                                                                 const std::vector<Triangle>& triangles,
                                                                 double deepest) {
    // A triangle with no corner under the face's plane, or with all beyond one of its sides, is clear.
    const Vec3 normal = upward_normal(face).normalized();
    std::vector<unsigned> clear_by(corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
      clear_by[i] = normal.dot(face[0] - corners[i]) <= deepest ? 8 : 0;
      for (std::size_t k = 0; k < 3; ++k) {
        if ((face[(k + 1) % 3] - face[k]).cross(corners[i] - face[k]).z() < 0) clear_by[i] |= 1U << k;
      }
    }
    for (const auto& [a, b, c] : triangles) {
      if ((clear_by[a] & clear_by[b] & clear_by[c]) != 0) continue;
      deepest = std::max(deepest, column_depth(face, filled, {corners[a], corners[b], corners[c]},
                                               {{0, 1, 2}, {0, 2, 1}}, deepest));
    }
    return deepest;
  }

  const Terrain* terrain_;
  Diagonals diagonals_;
  int columns_;
  int rows_;
  Vec2 cell_;
};

/// The depth that Talus promises never to exceed: 1 mm, or a thousandth of the rock's length.
inline double allowed_depth(const Solid& solid, double scale) {
  const double length = solid.is_sphere() ? 2 * solid.sphere_radius : bounds(solid.hull).sizes().maxCoeff();
  return 1e-3 * std::max(1.0, scale * length);
}

}  // namespace talus::test
