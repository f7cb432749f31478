#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "geometry/mesh.hpp"

/// What goes wrong in scanning a rock, and in saving the scan.
namespace talus {

/// Refuses a rock in map coordinates that were written with too few digits to hold its shape.
void refuse_lost_digits(const Mesh& mesh, const std::string& name);

/// Removes the small pieces of a welded mesh that float outside the rest, and returns their number. With
/// `wherever`, it removes those within it too.
std::size_t remove_debris(Mesh& mesh, bool wherever);

/// Removes the few points of a cloud that lie well apart from the rest, and returns their number. Refuses a
/// cloud whose hull still depends on a small share of its points.
std::size_t remove_stray_points(std::vector<Vec3>& points);

/// Refuses an open mesh whose parts lie apart, since its hull would fill the gap.
void refuse_open_parts(const Mesh& mesh);

}  // namespace talus
