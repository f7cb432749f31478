#include "depth.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/math.hpp"
#include "sites.hpp"

namespace talus::bench {
namespace {

struct Edge {
  std::uint32_t from, to;
  std::size_t left, right;  ///< faces
};

/// A hull in the map's axes.
struct Placed {
  Vec3 centre;
  std::vector<Vec3> corners;
  std::vector<Vec3> normals;
};

std::vector<Edge> edges_of(const Mesh& hull) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> faces;
  for (std::size_t face = 0; face < hull.triangles.size(); ++face) {
    for (std::size_t k = 0; k < 3; ++k)
      faces[{hull.triangles[face][k], hull.triangles[face][(k + 1) % 3]}] = face;
  }
  std::vector<Edge> edges;
  for (const auto& [ends, face] : faces) {
    if (ends.first < ends.second)
      edges.push_back({ends.first, ends.second, face, faces.at({ends.second, ends.first})});
  }
  return edges;
}

/// The least shift that parts two hulls, by trying every face and every two edges; or `floor`, if that is
/// more.
[[gnu::flatten]] double overlap(const Placed& one, const Placed& other, const std::vector<Edge>& edges,
                                double floor) {
  double least = infinity;
  const auto is_shallow_along = [&](const Vec3& axis) {
    double top = -infinity;
    double bottom = infinity;
    for (const Vec3& corner : one.corners) top = std::max(top, axis.dot(corner));
    for (const Vec3& corner : other.corners) bottom = std::min(bottom, axis.dot(corner));
    least = std::min(least, top - bottom);
    return least <= floor;
  };
  const Vec3 line = (other.centre - one.centre).normalized();
  if (is_shallow_along(line)) return floor;
  for (std::size_t face = 0; face < one.normals.size(); ++face) {
    if (one.normals[face].dot(line) > 0 && is_shallow_along(one.normals[face])) return floor;
    if (other.normals[face].dot(line) < 0 && is_shallow_along(-other.normals[face])) return floor;
  }
  // Only where each edge is on its hull's outline as seen along the other.
  for (const Edge& first : edges) {
    const Vec3 along = one.corners[first.to] - one.corners[first.from];
    for (const Edge& second : edges) {
      if (along.dot(other.normals[second.left]) * along.dot(other.normals[second.right]) > 0) continue;
      const Vec3 across = other.corners[second.to] - other.corners[second.from];
      if (across.dot(one.normals[first.left]) * across.dot(one.normals[first.right]) > 0) continue;
      const Vec3 axis = along.cross(across).normalized();
      if (is_shallow_along(axis.dot(line) > 0 ? axis : Vec3(-axis))) return floor;
    }
  }
  return least;
}

}  // namespace

Depths measure_depths(const Scene& scene, const Translation& translation, const Slide& slide,
                      test::Diagonals diagonals) {
  const Solid& solid = scene.rocks.at(0).solid;
  const std::vector<Edge> edges = edges_of(solid.hull);
  const test::BruteForceDepth ground(scene.terrain, diagonals);
  double radius = 0;
  for (const Vec3& vertex : solid.hull.vertices) radius = std::max(radius, vertex.norm());

  Depths depths;
  std::vector<double> deepest;
  for (const std::vector<Pose>& frame : slide.frames) {
    double in_ground = 0;
    double in_rock = 0;
    std::vector<Placed> rocks;
    for (const Pose& pose : frame) {
      Placed rock{translation.position(pose)};
      if (std::isnan(scene.terrain.height_at(rock.centre.head<2>()))) continue;
      const Quat turn = translation.orientation(pose).normalized();
      in_ground = ground.depth(solid, 1, rock.centre, turn, in_ground);
      for (const Vec3& vertex : solid.hull.vertices) rock.corners.emplace_back(rock.centre + turn * vertex);
      for (const Triangle& face : solid.hull.triangles)
        rock.normals.push_back(turn * area_normal(solid.hull, face).normalized());
      for (const Placed& other : rocks) {
        if ((other.centre - rock.centre).squaredNorm() < square(2 * radius))
          in_rock = overlap(rock, other, edges, in_rock);
      }
      rocks.push_back(std::move(rock));
    }
    depths.in_ground = std::max(depths.in_ground, in_ground);
    depths.in_rock = std::max(depths.in_rock, in_rock);
    deepest.push_back(std::max(in_ground, in_rock));
  }
  depths.typical = median(deepest);
  return depths;
}

}  // namespace talus::bench
