#include "model/houses.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "load/outline.hpp"

namespace talus::viewer {
namespace {

constexpr double largest_house = 600;  // m2
constexpr double longest_house = 50;   // m
constexpr double wall_height = 3;      // m, above the highest ground at a corner
constexpr double roof_pitch = 0.6;     // rise over run
constexpr double highest_roof = 4;     // m, from the eaves to the ridge

/// A gable roof, whose ridge runs along the ring's longest side.
struct Roof {
  Roof(const Polyline& ring, double its_eaves) : eaves(its_eaves) {
    for (std::size_t i = 1; i < ring.size(); ++i) {
      if ((ring[i] - ring[i - 1]).norm() > along.norm()) along = ring[i] - ring[i - 1];
    }
    along.normalize();
    across = {-along.y(), along.x()};
    const auto [low, high] =
        std::ranges::minmax(ring, {}, [&](const Vec2& point) { return across.dot(point); });
    ridge = across.dot(low + high) / 2;
    half_span = across.dot(high - low) / 2;
  }

  /// Signed, in m on the map.
  double from_ridge(const Vec2& point) const { return across.dot(point) - ridge; }
  Vec3 over(const Vec2& point) const {
    const double rise = std::min(roof_pitch * half_span, highest_roof);
    return {point.x(), point.y(), eaves + rise * (1 - std::abs(from_ridge(point)) / half_span)};
  }
  /// Where a side of the ring is that far from the ridge.
  Vec2 on_side(const Vec2& from, const Vec2& to, double offset) const {
    return from + (offset - from_ridge(from)) / across.dot(to - from) * (to - from);
  }

  double eaves;
  Vec2 along = Vec2::Zero();
  Vec2 across;
  double ridge;
  double half_span;
};

void add_quad(Mesh& mesh, std::initializer_list<Vec3> corners) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), corners);
  mesh.triangles.push_back({first, first + 1, first + 2});
  mesh.triangles.push_back({first, first + 2, first + 3});
}

void add_walls(const Polyline& ring, const Roof& roof, double floor, Mesh& walls) {
  const auto add_wall = [&](const Vec2& from, const Vec2& to) {
    add_quad(walls,
             {Vec3(from.x(), from.y(), floor), Vec3(to.x(), to.y(), floor), roof.over(to), roof.over(from)});
  };
  for (std::size_t i = 1; i < ring.size(); ++i) {
    const bool is_gable = roof.from_ridge(ring[i - 1]) * roof.from_ridge(ring[i]) < 0;
    const Vec2 peak = is_gable ? roof.on_side(ring[i - 1], ring[i], 0) : ring[i];
    add_wall(ring[i - 1], peak);
    if (is_gable) add_wall(peak, ring[i]);
  }
}

/// Cuts the ring into trapezoids, along the ridge and beside it through each corner. So it may be concave.
void add_roof(const Polyline& ring, const Roof& roof, Mesh& roofs) {
  std::vector<double> cuts = {0};
  for (const Vec2& corner : ring) cuts.push_back(roof.from_ridge(corner));
  std::ranges::sort(cuts);
  for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
    if (cuts[cut] - cuts[cut - 1] < 1e-6) continue;
    const double middle = (cuts[cut - 1] + cuts[cut]) / 2;
    std::vector<std::pair<Vec2, Vec2>> sides;
    for (std::size_t i = 1; i < ring.size(); ++i) {
      if ((roof.from_ridge(ring[i - 1]) < middle) == (roof.from_ridge(ring[i]) < middle)) continue;
      sides.emplace_back(roof.on_side(ring[i - 1], ring[i], cuts[cut - 1]),
                         roof.on_side(ring[i - 1], ring[i], cuts[cut]));
    }
    std::ranges::sort(sides, {}, [&](const auto& side) { return roof.along.dot(side.first + side.second); });
    for (std::size_t i = 1; i < sides.size(); i += 2) {
      add_quad(roofs, {roof.over(sides[i - 1].first), roof.over(sides[i].first), roof.over(sides[i].second),
                       roof.over(sides[i - 1].second)});
    }
  }
}

}  // namespace

bool Houses::add(const Polyline& ring, const Terrain& terrain) {
  const double area = signed_area(ring);
  if (area <= 0 || area > largest_house) return false;
  double lowest = infinity;
  double highest = -infinity;
  for (const Vec2& corner : ring) {
    const double height = terrain.height_at(corner);
    if (std::isnan(height) || (corner - ring.front()).norm() > longest_house) return false;
    lowest = std::min(lowest, height);
    highest = std::max(highest, height);
  }
  const Roof roof(ring, highest + wall_height);
  // The ground may dip between two corners.
  add_walls(ring, roof, lowest - wall_height, walls);
  add_roof(ring, roof, roofs);
  return true;
}

}  // namespace talus::viewer
