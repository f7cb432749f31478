#include "load/shapes/polylines.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/gis/features.hpp"

namespace talus {
namespace {

// Ends that are closer than this were meant to meet.
constexpr double snap_gap = 0.05;

/// The free ends of some lines, sorted by x.
class LineEnds {
 public:
  explicit LineEnds(std::span<Polyline> lines) : lines_(lines) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (lines[i].size() < 2 || lines[i].front() == lines[i].back()) continue;
      by_x_.emplace(lines[i].front().x(), i);
      by_x_.emplace(lines[i].back().x(), i);
    }
  }

  /// Appends the lines after the one with this index that continue it.
  void extend(std::size_t index) const {
    Polyline& line = lines_[index];
    while (line.size() < 4 || (line.front() - line.back()).norm() > snap_gap) {
      const Vec2 end = line.back();
      const auto meets = [&](const Vec2& point) { return (point - end).norm() <= snap_gap; };
      const auto last = by_x_.upper_bound(end.x() + snap_gap);
      const auto found = std::find_if(by_x_.lower_bound(end.x() - snap_gap), last, [&](const auto& entry) {
        const Polyline& other = lines_[entry.second];
        return entry.second > index && !other.empty() && (meets(other.front()) || meets(other.back()));
      });
      if (found == last) return;
      Polyline& next = lines_[found->second];
      if (!meets(next.front())) std::ranges::reverse(next);
      line.insert(line.end(), next.begin() + 1, next.end());
      next.clear();
    }
  }

 private:
  std::span<Polyline> lines_;
  std::multimap<double, std::size_t> by_x_;
};

}  // namespace

double area_within(std::span<const Polyline> rings) {
  double area = 0;
  for (const Polyline& ring : rings) area += signed_area(ring);
  return area;
}

void add_rings(Polygon& polygon, std::vector<Polyline>& lines) {
  for (Polyline& ring : polygon) {
    if (ring.front() != ring.back()) ring.push_back(ring.front());
    if ((signed_area(ring) > 0) != (&ring == polygon.data())) std::ranges::reverse(ring);
    lines.push_back(ring);
  }
}

std::vector<Polygon> polygons_within(std::span<const Polyline> rings) {
  std::vector<Polygon> polygons;
  for (const Polyline& ring : rings) {
    if (polygons.empty() || signed_area(ring) > 0) polygons.emplace_back();
    polygons.back().push_back(ring);
  }
  return polygons;
}

bool close_if_near(Polyline& line) {
  constexpr double share_of_length = 0.02;
  if (line.size() < 4) return false;
  const double gap = (line.front() - line.back()).norm();
  if (gap > std::max(snap_gap, share_of_length * length_of(line))) return false;
  if (gap <= snap_gap) line.pop_back();
  line.push_back(line.front());
  return true;
}

void join_ends(std::span<Polyline> lines) {
  const LineEnds ends(lines);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].size() < 2 || lines[i].front() == lines[i].back()) continue;
    for (int end = 0; end < 2; ++end) {
      ends.extend(i);
      std::ranges::reverse(lines[i]);
    }
  }
}

double remove_overlaps(std::span<std::vector<Polyline>* const> areas) {
  constexpr double sliver = 0.01;  // m2
  if (areas.size() < 2) return 0;
  const auto area_of = [](std::vector<Polygon> polygons) {
    std::vector<Polyline> rings;
    for (Polygon& polygon : polygons) add_rings(polygon, rings);
    return std::pair(area_within(rings), rings);
  };
  std::vector<Polygon> all;
  double sum = 0;
  for (const std::vector<Polyline>* rings : areas) {
    std::ranges::move(polygons_within(*rings), std::back_inserter(all));
    sum += area_within(*rings);
  }
  if (sum - area_of(merged(all)).first < sliver) return 0;

  double removed = 0;
  std::vector<std::pair<Box2, Polygon>> earlier;
  for (std::vector<Polyline>* rings : areas) {
    const std::vector<Polygon> own = polygons_within(*rings);
    const Box2 bounds = bounds_of(*rings);
    std::vector<Polygon> near;
    for (const auto& [box, polygon] : earlier) {
      if (box.intersects(bounds)) near.push_back(polygon);
    }
    for (const Polygon& polygon : own) earlier.emplace_back(bounds_of(polygon), polygon);
    if (near.empty()) continue;
    auto [area, rest] = area_of(without(own, merged(near)));
    if (area_within(*rings) - area < sliver) continue;
    removed += area_within(*rings) - area;
    *rings = std::move(rest);
  }
  return removed;
}

}  // namespace talus
