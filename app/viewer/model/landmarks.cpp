#include "model/landmarks.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "hazard/measuring_lines.hpp"
#include "load/loaded_study.hpp"
#include "protection/cover.hpp"
#include "terrain/earthworks.hpp"

namespace talus::viewer {
namespace {

constexpr double usual_road_width = 6;  // m: two lanes
constexpr double house_label_rise = 5;  // m: about on the roof
constexpr int places_on_a_line = 63;

/// Evenly spaced along what the terrain covers of the lines, from the middle outwards.
std::vector<Vec2> places_along(const std::vector<Polyline>& lines, const Grid& grid) {
  std::vector<Vec2> samples;
  const double step = grid.extent().diagonal().norm() / 1000;
  for (const Polyline& line : lines) {
    double ahead = 0;
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Vec2 way = line[i] - line[i - 1];
      // The limit is for a side that runs far beyond the terrain.
      const double spacing = std::max(step, way.norm() / 1e5);
      while (ahead < way.norm()) {
        const Vec2 place = line[i - 1] + ahead * way.normalized();
        if (grid.spans(place)) samples.push_back(place);
        ahead += spacing;
      }
      ahead -= way.norm();
    }
  }
  std::vector<Vec2> places;
  for (int n = 0; n < places_on_a_line && !samples.empty(); ++n) {
    const int slot = places_on_a_line / 2 + (n % 2 == 0 ? n / 2 : -(n + 1) / 2);
    places.push_back(samples[samples.size() * (2 * slot + 1) / places_on_a_line / 2]);
  }
  return places;
}

void add_area(const std::string& name, std::span<const Polyline> rings, const Terrain& terrain,
              Landmarks& landmarks) {
  Label label{name, {}, house_label_rise, 0};
  std::vector<Polyline> outlines;
  for (const Polyline& ring : rings) {
    if (!landmarks.houses.add(ring, terrain)) {
      outlines.push_back(ring);
      continue;
    }
    Box2 box;
    for (const Vec2& corner : ring) box.extend(corner);
    label.places.emplace_back(box.center());
  }
  // The highest house is likely to be the nearest to the rocks, and so in the picture.
  std::ranges::stable_sort(
      label.places, {}, [&](const Vec2& place) { return -std::fmax(terrain.height_at(place), -infinity); });
  if (label.places.empty()) label = {name, places_along(outlines, terrain.grid()), 0, 0};
  landmarks.outlines.insert(landmarks.outlines.end(), outlines.begin(), outlines.end());
  landmarks.labels.push_back(std::move(label));
}

}  // namespace

Landmarks landmarks_in(const LoadedStudy& study) {
  const Scene& scene = study.scene;
  Landmarks landmarks;
  const auto add_label = [&](const std::string& name, const std::vector<Polyline>& lines, double rise) {
    landmarks.labels.push_back({name, places_along(lines, scene.terrain.grid()), rise, 0});
  };
  for (std::size_t i = 0; i < scene.measuring_lines.size(); ++i) {
    const MeasuringLine& place = *scene.measuring_lines[i];
    if (place.is_area) {
      for (std::size_t n = 0; n < place.features.size(); ++n)
        add_area(place.features.size() > 1 ? place.features[n].name : place.name, place.lines_of(n),
                 scene.terrain, landmarks);
    } else {
      const double width = study.scenario.lines[i].width.value_or(0);
      for (const Polyline& line : place.lines.lines())
        landmarks.roads.push_back({line, width > 0 ? width : usual_road_width});
      add_label(place.name, place.lines.lines(), 0);
    }
  }
  const std::vector<BarrierSpec>& barriers = study.scenario.barriers;
  if (scene.cover) {
    for (const Net& net : scene.cover->nets) {
      for (const Polyline& line : net.lines.lines()) landmarks.fences.push_back({line, net.height});
      add_label(barriers[net.barrier].name, net.lines.lines(), net.height);
    }
  }
  if (const Earthworks* earthworks = scene.terrain.earthworks()) {
    for (const Earthwork& work : earthworks->works())
      add_label(barriers[work.barrier].name, work.lines, std::max(work.rise, 0.0));
  }
  return landmarks;
}

}  // namespace talus::viewer
