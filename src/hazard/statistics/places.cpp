#include "hazard/statistics/places.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"
#include "hazard/earthwork_tracer.hpp"
#include "hazard/measuring_lines.hpp"
#include "protection/cover.hpp"

namespace talus {
namespace {

constexpr double barrier_segment = 10;  // m
constexpr double sliver = 1e-3;         // m: a shorter remainder is added to the line's last segment

/// Off the map, the ground is taken to fall on as it does over the last stretch before the edge.
double ground_at(const Terrain& terrain, const Vec2& point) {
  constexpr double stretch = 20;  // m
  const Box2 map = terrain.grid().extent();
  const auto on_map = [&](const Vec2& at) -> Vec2 { return at.cwiseMax(map.min()).cwiseMin(map.max()); };
  const Vec2 edge = on_map(point);
  const double height = terrain.rim_height_at(edge);
  const Vec2 inside = on_map(edge - stretch * (point - edge).normalized());
  const double slope = (terrain.rim_height_at(inside) - height) / (inside - edge).norm();
  return std::isfinite(slope) && slope > 0 ? height - slope * (point - edge).norm() : height;
}

double lowest_ground(const Terrain& terrain, const Polyline& points) {
  double lowest = infinity;
  for (const Vec2& point : points) lowest = std::fmin(lowest, ground_at(terrain, point));
  return lowest;
}

/// Cuts a line into segments of the given length, and appends them.
void add_segments(const Polyline& line, double length, std::size_t feature, const Terrain& terrain,
                  Place& place) {
  std::vector<double> along = {place.length};
  for (std::size_t i = 1; i < line.size(); ++i)
    along.push_back(along.back() + (line[i] - line[i - 1]).norm());
  const auto next_corner = [&](double at) {
    return std::upper_bound(along.begin() + 1, along.end() - 1, at) - along.begin();
  };
  const auto point_at = [&](double at) -> Vec2 {
    const auto i = next_corner(at);
    if (at >= along[i]) return line[i];
    return line[i - 1] + (at - along[i - 1]) / (along[i] - along[i - 1]) * (line[i] - line[i - 1]);
  };
  const double start = along.front();
  const double end = place.length = along.back();
  for (double from = start, n = 1; from < end; from = place.segments.back().to, ++n) {
    const double to = start + n * length + sliver < end ? start + n * length : end;
    Polyline part = {point_at(from)};
    part.insert(part.end(), line.begin() + next_corner(from), line.begin() + next_corner(to));
    part.push_back(point_at(to));
    const Vec2 middle = point_at((from + to) / 2);
    const double lowest = std::min(lowest_ground(terrain, part), lowest_ground(terrain, {middle}));
    place.segments.push_back({from, to, middle, std::move(part), lowest, feature});
  }
}

Place measuring_place(const MeasuringLine& line, std::size_t index, const PlaceSpec& spec,
                      const Terrain& terrain) {
  Place place{line.name, line.is_area ? Place::Kind::area : Place::Kind::line, index, &spec,
              line.lines.lines()};
  const auto bins =
      line.features.size() > most_key_features ? Distribution::Bins::coarse : Distribution::Bins::fine;
  for (std::size_t i = 0; i < line.features.size(); ++i) {
    const MeasuringLine::Feature& feature = line.features[i];
    const std::span own = line.lines_of(i);
    const double start = place.length;
    for (const Polyline& one : own) add_segments(one, line.segment, i, terrain, place);
    place.people += feature.people;
    if (line.features.size() == 1) break;
    place.features.push_back({.name = feature.name,
                              .kind = place.kind,
                              .index = index,
                              .spec = &spec,
                              .lines = own,
                              .length = place.length - start,
                              .people = feature.people,
                              .arrivals = Arrivals(bins)});
  }
  return place;
}

}  // namespace

Measures measures_of(const Crossing& crossing) {
  const Vec3& velocity = crossing.velocity;
  const double translation = in_kilojoules(crossing.translation_energy);
  const double rotation = in_kilojoules(crossing.rotation_energy);
  return {translation + rotation,
          translation,
          rotation,
          velocity.norm(),
          portable::atan(-velocity.z() / velocity.head<2>().norm()) / radians(1),
          crossing.top,
          crossing.blow_height,
          crossing.blow_angle};
}

// With unequal weights, the number of rocks is the effective sample size of Kish (1965).
Estimate Arrivals::share_with(BarrierResult result) const {
  if (rocks == 0) return {};
  return wilson_interval(result_weights[static_cast<std::size_t>(result)] / weight,
                         square(weight) / squared_weight);
}

void for_each_cell_of(const Place& place, const Grid& grid, const std::function<void(Cell)>& visit) {
  for (const Place& feature : place.features) for_each_cell_of(feature, grid, visit);
  if (!place.features.empty()) return;
  for (const Polyline& line : place.lines) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Vec2 way = line[i] - line[i - 1];
      const int steps = 1 + static_cast<int>(2 * way.norm() / grid.cell_size.minCoeff());
      for (int step = 0; step <= steps; ++step) {
        if (const Vec2 point = line[i - 1] + way * step / steps; grid.spans(point))
          visit(grid.cell_at(point));
      }
    }
  }
  if (!place.is_area()) return;
  const LineSet rings({place.lines.begin(), place.lines.end()});
  grid.corners_under(bounds_of(rings.lines())).for_each([&](Cell cell) {
    if (rings.encloses(grid.centre(cell))) visit(cell);
  });
}

std::vector<Place> places_of(const Scene& scene, const Scenario& scenario) {
  std::vector<Place> places;
  for (std::size_t i = 0; i < scene.measuring_lines.size(); ++i) {
    const PlaceSpec& spec =
        i < scenario.lines.size() ? scenario.lines[i] : scenario.areas.at(i - scenario.lines.size());
    places.push_back(measuring_place(*scene.measuring_lines[i], i, spec, scene.terrain));
  }
  const auto add_barrier = [&](std::size_t index, Place::Kind kind, const LineSet& lines, double height,
                               double fill) {
    Place& place = places.emplace_back(Place{.name = scenario.barriers.at(index).name,
                                             .kind = kind,
                                             .index = index,
                                             .lines = lines.lines(),
                                             .height = height,
                                             .fill = fill});
    for (const Polyline& line : place.lines) add_segments(line, barrier_segment, 0, scene.terrain, place);
  };
  for (const Net& net : scene.cover ? std::span(scene.cover->nets) : std::span<const Net>())
    add_barrier(net.barrier, Place::Kind::net, net.lines, net.height, no_value);
  for (const auto& work : scene.earthwork_lines) {
    add_barrier(work->barrier, work->rise > 0 ? Place::Kind::dam : Place::Kind::ditch, work->lines,
                std::abs(work->rise), work->volume);
  }
  return places;
}

}  // namespace talus
