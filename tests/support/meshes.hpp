#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/math.hpp"
#include "geometry/mesh.hpp"

namespace talus::test {

inline Mesh moved(Mesh mesh, const Vec3& shift, const Quat& turn = Quat::Identity()) {
  for (Vec3& vertex : mesh.vertices) vertex = turn * vertex + shift;
  return mesh;
}

inline Mesh joined(Mesh first, const Mesh& second) {
  const auto offset = static_cast<std::uint32_t>(first.vertices.size());
  first.vertices.insert(first.vertices.end(), second.vertices.begin(), second.vertices.end());
  for (const auto& [a, b, c] : second.triangles)
    first.triangles.push_back({a + offset, b + offset, c + offset});
  return first;
}

inline Mesh unshared(const Mesh& mesh) {
  Mesh soup;
  for (const auto& [a, b, c] : mesh.triangles) {
    soup = joined(soup, {{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}, {{0, 1, 2}}});
  }
  return soup;
}

inline double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to) {
  const double share = std::clamp((point - from).dot(to - from) / (to - from).squaredNorm(), 0.0, 1.0);
  return (from + share * (to - from) - point).norm();
}

/// Tries every triangle; 0 inside.
inline double distance_to_hull(const Mesh& hull, const Vec3& point) {
  double distance = infinity;
  bool inside = true;
  for (const Triangle& triangle : hull.triangles) {
    const Vec3 normal = area_normal(hull, triangle).normalized();
    const double height = normal.dot(point - hull.vertices[triangle[0]]);
    bool over_face = true;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3& from = hull.vertices[triangle[i]];
      const Vec3& to = hull.vertices[triangle[(i + 1) % 3]];
      over_face = over_face && (to - from).cross(point - from).dot(normal) >= 0;
      distance = std::min(distance, distance_to_segment(point, from, to));
    }
    if (over_face) distance = std::min(distance, std::abs(height));
    inside = inside && height <= 0;
  }
  return inside ? 0 : distance;
}

inline double furthest_from_hull(const Mesh& hull, const std::vector<Vec3>& points) {
  double furthest = 0;
  for (const Vec3& point : points) furthest = std::max(furthest, distance_to_hull(hull, point));
  return furthest;
}

/// All that the engine assumes of a hull.
inline testing::AssertionResult is_sound_hull(const Mesh& hull) {
  const double size = bounds(hull).sizes().maxCoeff();
  std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
  std::map<std::uint32_t, std::vector<Vec3>> normals;
  for (const Triangle& triangle : hull.triangles) {
    if (area_normal(hull, triangle).norm() < 1e-12 * size * size)
      return testing::AssertionFailure() << "no area";
    const Vec3 normal = area_normal(hull, triangle).normalized();
    const auto beyond = [&](const Vec3& vertex) {
      return normal.dot(vertex - hull.vertices[triangle[0]]) > 1e-9 * size;
    };
    if (std::ranges::any_of(hull.vertices, beyond)) return testing::AssertionFailure() << "not convex";
    for (std::size_t i = 0; i < 3; ++i) {
      edges.emplace(triangle[i], triangle[(i + 1) % 3]);
      std::vector<Vec3>& known = normals[triangle[i]];
      const auto same = [&](const Vec3& other) { return (other - normal).norm() < 1e-7; };
      if (std::ranges::none_of(known, same)) known.push_back(normal);
    }
  }
  const auto has_twin = [&](const auto& edge) { return edges.contains({edge.second, edge.first}); };
  if (edges.size() != 3 * hull.triangles.size() || !std::ranges::all_of(edges, has_twin) ||
      normals.size() != hull.vertices.size() || hull.triangles.size() != 2 * hull.vertices.size() - 4) {
    return testing::AssertionFailure() << "not one closed surface";
  }
  if (std::ranges::any_of(normals, [](const auto& entry) { return entry.second.size() < 3; })) {
    return testing::AssertionFailure() << "a vertex is no corner";
  }
  return testing::AssertionSuccess();
}

}  // namespace talus::test
