#pragma once

#include <vector>

#include "model/scene_state.hpp"

namespace talus::viewer {

/// Lays a convex polygon on the ground as it is now, and returns the corners of triangles, three by three.
/// With a `stride` of 1 they lie exactly on the ground's own. A greater one takes every so many cells.
std::vector<Vec3> drape(const SceneState& state, const std::vector<Vec2>& polygon, int stride);

}  // namespace talus::viewer
