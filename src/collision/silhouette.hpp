#pragma once

#include <array>
#include <optional>

#include "collision/line_set.hpp"
#include "motion/body.hpp"

namespace talus {

/// The convex hull of some points as a closed ring, by the monotone chain algorithm (Andrew 1979).
Polyline convex_outline(Polyline points);

/// How far a body reaches from its centre of mass in the direction of a unit vector.
double reach_towards(const Vec3& direction, const Body& body, const State& state);

/// A body's convex hull as seen from above. The body and the state must outlive it.
class Silhouette {
 public:
  Silhouette(const Body& body, const State& state)
      : body_(body), state_(state), rounding_(body.scale * body.shape->rounding) {}

  /// The distance to a piece of a line; at most 0 where they overlap.
  double gap_to(const LineSet::Piece& piece) const;
  /// The part of the piece that it covers, in m along the line.
  std::optional<std::array<double, 2>> chord_of(const LineSet::Piece& piece) const;

 private:
  std::optional<double> gap_beside(const LineSet::Piece& piece) const;
  const Polyline& ring() const;

  const Body& body_;
  const State& state_;
  double rounding_;
  mutable Polyline ring_;  ///< made on first use; a sphere has only its centre
};

/// The gap on the map between a body and the nearest line. It is exact while it is small, and else too low.
double gap_on_map(const LineSet& lines, const Body& body, const State& state);

}  // namespace talus
