#include "terrain/surface_sampling.hpp"

#include <cmath>

namespace talus {

Vec2 draw_in(const Corners& corners, RandomStream& random) {
  Vec2 share{random.uniform(), random.uniform()};
  if (share.sum() > 1) share = Vec2::Ones() - share;
  return corners[0] + share.x() * (corners[1] - corners[0]) + share.y() * (corners[2] - corners[0]);
}

double slope_of_stretch(double stretched_by) {
  return portable::atan(std::sqrt(square(stretched_by) - 1)) / radians(1);
}

void keep_left_of(const Polyline& ring, const Vec2& origin, const Vec2& direction, Polyline& kept) {
  kept.clear();
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2& from = ring[i];
    const Vec2& to = ring[i + 1 < ring.size() ? i + 1 : 0];
    const double before = cross(direction, from - origin);
    const double after = cross(direction, to - origin);
    if (before >= 0) kept.push_back(from);
    if (before * after >= 0) continue;
    Vec2 crossing = from + (to - from) * (before / (before - after));
    if (direction.x() == 0) crossing.x() = origin.x();
    if (direction.y() == 0) crossing.y() = origin.y();
    kept.push_back(crossing);
  }
}

}  // namespace talus
