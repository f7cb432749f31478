#pragma once

#include <vector>

#include "core/vector.hpp"

/// Lines and polygons on the map. Lengths are in m.
namespace talus {

using Polyline = std::vector<Vec2>;
/// An outer ring and any holes in it. A ring may run either way, and need not repeat its first point.
using Polygon = std::vector<Polyline>;

inline double cross(const Vec2& a, const Vec2& b) {
  return a.x() * b.y() - a.y() * b.x();
}

Box2 bounds_of(const Polyline& line);
Box2 bounds_of(const Polygon& polygon);

double length_of(const Polyline& line);

/// The area within a ring. It is positive if the ring runs anticlockwise.
double signed_area(const Polyline& ring);

}  // namespace talus
