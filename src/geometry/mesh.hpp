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

}  // namespace talus
