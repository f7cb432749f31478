#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "core/math.hpp"
#include "terrain/release_spread.hpp"

/// What it takes to draw points evenly over a part of the surface.
namespace talus {

/// Draws items in proportion to their weights.
template <class Item>
class WeightedChoice {
 public:
  void add(Item item, double weight) {
    items_.push_back(std::move(item));
    sums_.push_back(total() + weight);
  }
  double total() const { return sums_.empty() ? 0 : sums_.back(); }
  const Item& draw(RandomStream& random) const {
    const auto found = std::upper_bound(sums_.begin(), sums_.end() - 1, random.uniform() * total());
    return items_[found - sums_.begin()];
  }
  void serialize(auto& archive) { archive(items_, sums_); }

 private:
  std::vector<Item> items_;
  std::vector<double> sums_;
};

using Corners = std::array<Vec2, 3>;

/// A random point, uniform over a triangle.
Vec2 draw_in(const Corners& corners, RandomStream& random);

inline Corners corners_of(const Grid& grid, const std::array<Cell, 3>& triangle) {
  return {grid.centre(triangle[0]), grid.centre(triangle[1]), grid.centre(triangle[2])};
}

/// The surface's area over its area on the map, which is 1 / cos(slope).
inline double stretch(const Terrain& terrain, const std::array<Cell, 3>& triangle) {
  const Vec3 first = terrain.corner(triangle[0]);
  const Vec3 normal = (terrain.corner(triangle[1]) - first).cross(terrain.corner(triangle[2]) - first);
  return normal.norm() / normal.z();
}

/// In degrees.
double slope_of_stretch(double stretched_by);

/// Makes `kept` the part of a ring to the left of a line (Sutherland and Hodgman 1974). Where that falls
/// apart, the parts stay joined by edges along the line, which enclose nothing.
void keep_left_of(const Polyline& ring, const Vec2& origin, const Vec2& direction, Polyline& kept);

/// Decides which pieces of a line or an area are steep enough, and keeps the account of a Spread.
class SlopeFilter {
 public:
  explicit SlopeFilter(std::optional<double> slope_above)
      : least_stretch_(slope_above ? 1 / portable::cos(radians(*slope_above)) : 0) {}

  /// `stretched_by` is that of the ground under the piece.
  bool is_steep(double stretched_by) const { return stretched_by > least_stretch_; }
  /// The same, and it counts the piece's length or area.
  bool admit(double on_map, double on_surface, double stretched_by) {
    if (!is_steep(stretched_by)) {
      account_.too_gentle += on_map;
      most_left_out_ = std::max(most_left_out_, stretched_by);
      return false;
    }
    account_.on_map += on_map;
    account_.on_surface += on_surface;
    return true;
  }

  /// It lacks its placement.
  Spread account() const {
    Spread spread = account_;
    spread.steepest = slope_of_stretch(most_left_out_);
    return spread;
  }
  void serialize(auto& archive) {
    archive(most_left_out_, account_.on_surface, account_.on_map, account_.too_gentle);
  }

 private:
  double least_stretch_;
  double most_left_out_ = 1;
  Spread account_;
};

}  // namespace talus
