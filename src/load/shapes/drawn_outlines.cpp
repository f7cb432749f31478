#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "collision/line_set.hpp"
#include "formats/text/doubtful_input.hpp"
#include "load/shapes/drawings.hpp"
#include "load/shapes/polylines.hpp"

namespace talus {
namespace {

/// A closed line of a drawing.
struct DrawnRing {
  Polyline line;
  Feature* feature;
  double area;
  Box2 bounds;
  std::optional<std::size_t> polygon;  ///< its index in the feature, unless it bounds a hole
};

/// Whether all the points lie within closed lines, or on them.
bool covers(const LineSet& rings, const Polyline& points) {
  constexpr double on_line = 0.05;  // m
  return std::ranges::all_of(
      points, [&](const Vec2& point) { return rings.encloses(point) || rings.distance(point, 1) < on_line; });
}

LineSet rings_of(const FeatureSet& set) {
  std::vector<Polyline> rings;
  for (Polygon& polygon : merged(set.combined().polygons)) add_rings(polygon, rings);
  return LineSet(std::move(rings));
}

/// The smallest of the larger rings that holds this one. A ring that is drawn twice does not hold itself.
const DrawnRing* ring_around(const DrawnRing& ring, std::span<const DrawnRing> larger) {
  for (const DrawnRing& other : std::views::reverse(larger)) {
    if (!grown_by(other.bounds, 0.1).contains(ring.bounds) || ring.area > 0.98 * other.area) continue;
    if (covers(LineSet({other.line}), ring.line)) return &other;
  }
  return nullptr;
}

void make_polygons(std::vector<DrawnRing> rings, bool has_clearings) {
  if (has_clearings) std::ranges::stable_sort(rings, std::greater(), &DrawnRing::area);
  for (std::size_t i = 0; i < rings.size(); ++i) {
    DrawnRing& ring = rings[i];
    const DrawnRing* const outer = has_clearings ? ring_around(ring, std::span(rings).first(i)) : nullptr;
    const std::vector<std::string>& values = ring.feature->texts;
    const bool is_hole =
        outer != nullptr && outer->polygon &&
        (values == outer->feature->texts || std::ranges::all_of(values, &std::string::empty));
    if (!is_hole) {
      ring.polygon = ring.feature->polygons.size();
      ring.feature->polygons.push_back({ring.line});
      continue;
    }
    // The hole goes into every copy of the ring around it.
    for (const DrawnRing& other : std::span(rings).first(i)) {
      const bool is_copy = other.polygon && other.bounds.isApprox(outer->bounds, 1e-3);
      if (!is_copy) continue;
      Polygon& polygon = other.feature->polygons[*other.polygon];
      if (std::ranges::count(polygon, ring.line) == 0) polygon.push_back(ring.line);
    }
  }
}

}  // namespace

void close_outlines(FeatureSet& set, bool has_clearings, const std::string& file, Warnings& warnings) {
  std::vector<Polyline> lines;
  std::vector<Feature*> owners;
  for (Feature& feature : set.features) {
    for (Polyline& line : std::exchange(feature.lines, {})) {
      close_if_near(lines.emplace_back(std::move(line)));
      owners.push_back(&feature);
    }
  }
  join_ends(lines);
  std::vector<DrawnRing> rings;
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (close_if_near(lines[i])) {
      rings.push_back({lines[i], owners[i], std::abs(signed_area(lines[i])), bounds_of(lines[i])});
    } else if (length_of(lines[i]) > 0) {
      open.push_back(i);
    }
  }
  make_polygons(std::move(rings), has_clearings);
  if (open.empty()) return;

  // A line within a house, such as the ridge of its roof, adds nothing to it.
  const LineSet areas = rings_of(set);
  if (areas.lines().empty()) return;
  for (const std::size_t i : open) {
    if (covers(areas, lines[i])) continue;
    refuse_doubtful(
        "{}: {} is a line whose ends are {:.3g} m apart, so it encloses no area. Close it, or remove it.",
        file, owners[i]->label, (lines[i].front() - lines[i].back()).norm());
  }
  warnings.push_back(fmt::format("{}: {} open lines lie within its areas, and are left out; the first is {}.",
                                 file, open.size(), owners[open.front()]->label));
}

const Feature* first_stray_point(const FeatureSet& set) {
  if (std::ranges::all_of(set.features, &Polyline::empty, &Feature::points)) return nullptr;
  const LineSet areas = rings_of(set);
  const auto stray = std::ranges::find_if(set.features, [&](const Feature& record) {
    return !record.points.empty() && (areas.lines().empty() || !covers(areas, record.points));
  });
  return stray != set.features.end() ? &*stray : nullptr;
}

}  // namespace talus
