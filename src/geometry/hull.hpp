#pragma once

#include <span>

#include "core/vector.hpp"
#include "geometry/mesh.hpp"

namespace talus {

/// A point is no corner if it stands out from its neighbours by less than this share of the hull's size: that
/// is the noise of a file with six decimals or single precision, and would give triangles with no true
/// normal.
inline constexpr double corner_threshold = 1e-6;

/// Whether the points are too near one plane to be a body: thinner than a ten-thousandth of their length.
bool is_flat(std::span<const Vec3> points);

/// A closed, convex, outward-facing mesh whose vertices are the true corners among the points, in their
/// order. Throws an InputError if they are flat.
Mesh convex_hull(std::span<const Vec3> points);

/// The hull of few of `hull`'s corners, from which no point of `hull` is further than `distance`. So that a
/// thin slab keeps its body, the distance is at most a tenth of its thickness.
Mesh simplified_hull(const Mesh& hull, double distance);

}  // namespace talus
