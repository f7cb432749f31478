#include "terrain/polyline.hpp"

namespace talus {

Box2 bounds_of(const Polyline& line) {
  Box2 box;
  for (const Vec2& corner : line) box.extend(corner);
  return box;
}

Box2 bounds_of(const Polygon& polygon) {
  Box2 box;
  for (const Polyline& ring : polygon) box.extend(bounds_of(ring));
  return box;
}

double length_of(const Polyline& line) {
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) length += (line[i] - line[i - 1]).norm();
  return length;
}

// The shoelace formula, from the first corner, so that large coordinates cost no digits.
double signed_area(const Polyline& ring) {
  double twice = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) twice += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  return twice / 2;
}

}  // namespace talus
