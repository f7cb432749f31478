#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "collision/line_set.hpp"
#include "collision/proximity_watch.hpp"
#include "scene/outcome.hpp"
#include "terrain/terrain.hpp"

namespace talus {

/// The line of a dam or a ditch, along which its rocks are counted.
struct EarthworkLine {
  std::size_t barrier = 0;  ///< its index among the scenario's barriers
  LineSet lines;            ///< no two of them meet end to end
  double rise = 0;          ///< m; negative for a ditch
  double volume = 0;        ///< m3 of fill; negative for a ditch
};

/// Follows one rock, and notes its blows on dams and in ditches, and whether it gets over them. A rock
/// arrives with its first blow, when any part of it is above the line, or when it comes to rest on the
/// earthwork.
class EarthworkTracer {
 public:
  EarthworkTracer(std::span<const std::shared_ptr<const EarthworkLine>> works, const Terrain& terrain)
      : works_(works), terrain_(&terrain) {}

  void start(const Body& body, const State& state);
  /// The rock followed `arc` from `time` for `length` seconds, to `end`.
  void trace(double time, const Arc& arc, double length, const State& end, std::vector<BarrierHit>& hits) {
    if (!works_.empty()) follow(time, arc, length, end, hits);
  }
  /// Of a rock's blows on one earthwork, only those that are harder or higher than all before are noted.
  void note_impact(const Impact& impact, std::vector<BarrierHit>& hits);
  /// Gives the hits their results.
  void finish(double time, const State& state, std::vector<BarrierHit>& hits);

  /// To load, start it with the same body first.
  void serialize(auto& archive) { archive(watch_, state_, approaches_); }

 private:
  /// What the rock has done at one earthwork. Each of its lines is a row of its own, and the last one that
  /// the rock reached gives the result.
  struct Approach {
    std::size_t line = SIZE_MAX;  ///< at which the rock last arrived
    bool came_from_left = false;
    bool has_passed = false;
    BarrierResult result = BarrierResult::caught;
    double energy = -infinity;  ///< the greatest of its blows
    double top = -infinity;

    bool is_at(const LineSet::Foot& foot) const { return foot.piece->line == line; }
    bool is_beyond(const LineSet::Foot& foot) const { return is_at(foot) && foot.is_left != came_from_left; }
  };

  void follow(double time, const Arc& arc, double length, const State& end, std::vector<BarrierHit>& hits);
  double gap_of(const State& state) const;
  /// Marks the rock as arrived, and returns its record.
  Crossing arrive(std::size_t work, double time, const State& state);
  void note_passing(std::size_t work, const State& state, bool is_last);
  double level_at(const EarthworkLine& work, const Vec2& point) const;

  std::span<const std::shared_ptr<const EarthworkLine>> works_;
  const Terrain* terrain_;
  const Body* body_ = nullptr;
  ProximityWatch watch_;
  State state_;  ///< at the end of the last arc, and so just before an impact
  std::vector<Approach> approaches_;
};

}  // namespace talus
