#include "geometry/mesh.hpp"

namespace talus {

Box3 bounds(const Mesh& mesh) {
  Box3 box;
  for (const Vec3& vertex : mesh.vertices) box.extend(vertex);
  return box;
}

}  // namespace talus
