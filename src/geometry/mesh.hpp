#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/vector.hpp"

namespace talus {

/// Indices of three vertices, anticlockwise as seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

/// A surface, or a point cloud where there are no triangles.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
};

Box3 bounds(const Mesh& mesh);

/// Points outwards, and is as long as twice the triangle's area.
Vec3 area_normal(const Mesh& mesh, const Triangle& triangle);

double surface_area(const Mesh& mesh);

/// Keeps the order of the others.
void drop_unused_vertices(Mesh& mesh);

/// Adds a face with any number of corners, convex or not, as triangles that turn the same way.
void add_polygon(Mesh& mesh, std::vector<std::uint32_t> corners);

}  // namespace talus
