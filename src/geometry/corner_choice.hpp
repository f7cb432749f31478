#pragma once

#include <span>
#include <vector>

#include "core/vector.hpp"

namespace talus {

/// Few of the points, in their order, such that none of the others is further than `distance` from their
/// hull.
std::vector<Vec3> choose_corners(std::span<const Vec3> points, double distance);

}  // namespace talus
