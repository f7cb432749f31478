#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "collision/proximity_watch.hpp"
#include "collision/silhouette.hpp"
#include "scene/outcome.hpp"
#include "terrain/terrain.hpp"

namespace talus {

/// A measuring line or area.
struct MeasuringLine {
  /// One house or one road of a file.
  struct Feature {
    std::string name;
    std::size_t first_line = 0;  ///< its lines go on until the next feature's
    double people = 0;
  };

  std::string name;
  bool is_area = false;
  LineSet lines;        ///< an area's are its closed rings, with the inside on their left
  double segment = 10;  ///< m: the length of the pieces that are reported apart
  double width = 0;     ///< m
  std::vector<Feature> features = {{}};

  std::size_t feature_of(std::size_t line) const;
  std::span<const Polyline> lines_of(std::size_t feature) const;
  /// The features of an area that enclose a point.
  std::vector<std::size_t> features_around(const Vec2& point) const;
};

/// The record of a rock in `state` at the place with the index `place`. Its top is measured from `level`.
Crossing crossing_at(std::size_t place, double along, double time, const Body& body, const State& state,
                     double level);

/// Lets a crossing of a barrier cover as much of it as the rock's ball of equal volume is wide.
inline void widen_by_body(Crossing& crossing, const Body& body) {
  crossing.first_along -= body.equal_radius();
  crossing.last_along += body.equal_radius();
}

/// Follows one rock, and notes each time that any part of it, seen from above, reaches a line or an area.
class CrossingTracer {
 public:
  CrossingTracer(std::span<const std::shared_ptr<const MeasuringLine>> lines, const Terrain& terrain)
      : lines_(lines), terrain_(&terrain) {}

  /// A rock that starts on a line or within an area has arrived there.
  void start(double time, const Body& body, const State& state, std::vector<Crossing>& crossings);
  /// The rock followed `arc` from `time` for `length` seconds, to `end`.
  void trace(double time, const Arc& arc, double length, const State& end, std::vector<Crossing>& crossings) {
    if (lines_.empty()) return;
    follow(time, arc, length, crossings);
    note_energy(end, crossings);
  }
  /// Marks the crossings of the places that a rock covers where it has come to rest.
  void rest(const State& state, std::vector<Crossing>& crossings) const;

  /// To load, start it with the same body first.
  void serialize(auto& archive) { archive(watch_, open_); }

 private:
  /// A crossing of a feature that the rock has not yet left.
  struct Open {
    std::size_t place;
    std::size_t feature;
    std::size_t crossing;
  };

  void follow(double time, const Arc& arc, double length, std::vector<Crossing>& crossings);
  double gap_of(const State& state) const;
  void look(double time, const State& state, std::vector<Crossing>& crossings);
  void note_touch(std::size_t place, const LineSet::Foot& foot, std::array<double, 2> chord, double time,
                  const State& state, std::vector<Crossing>& crossings);
  void note_energy(const State& state, std::vector<Crossing>& crossings) const;
  bool is_within(const Open& open, const State& state, const auto& is_near) const;
  bool is_open(std::size_t place, std::size_t feature) const;
  double reach_of(const MeasuringLine& line) const { return body_->radius + line.width / 2; }

  std::span<const std::shared_ptr<const MeasuringLine>> lines_;
  const Terrain* terrain_;
  const Body* body_ = nullptr;
  ProximityWatch watch_;
  std::vector<Open> open_;
};

}  // namespace talus
