#pragma once

#include <optional>

#include "collision/contact.hpp"
#include "motion/arc.hpp"
#include "motion/gap.hpp"
#include "motion/kernels.hpp"
#include "terrain/patch.hpp"

/// The narrow phase for a whole body against one ridge (a convex edge) of the terrain, and its two ends.
namespace talus {

struct Segment {
  Vec3 start;
  Vec3 direction;
  double length = 0;

  Vec3 at(double distance) const { return start + distance * direction; }
  double nearest(const Vec3& point) const { return std::clamp(direction.dot(point - start), 0.0, length); }

  /// The part within `reach` of a point, or else the nearest point.
  Segment within(const Vec3& centre, double reach) const {
    const double middle = direction.dot(centre - start);
    const double half = std::sqrt(std::max(0.0, square(reach) - (at(middle) - centre).squaredNorm()));
    const double from = std::clamp(middle - half, 0.0, length);
    return {at(from), direction, std::clamp(middle + half, 0.0, length) - from};
  }
};

Segment segment_of(const Patch& patch, const Patch::Ridge& ridge);

/// The best separating axis of a hull and a segment, in the body's axes.
struct Separation {
  SeparatingAxis axis;
  Vec3 normal;  ///< towards the body
  double gap = 0;
};

/// Considers only the part of the segment within `reach` of the centre of mass, which must not be empty.
Separation separate(const Body& body, const State& state, const Segment& segment, double reach);

/// A ridge with the axis that last separated it from the body, which usually still does.
struct CachedRidge {
  Segment segment;
  std::optional<SeparatingAxis> axis;

  /// As separate(), but it keeps the last axis if that is still the best, or if its gap exceeds `enough`.
  Separation separation(const Body& body, const State& state, double reach, double enough);
};

/// `travel` bounds the distance that the centre of mass moves within the horizon.
TimeBound sweep_ridge(const Motion& motion, CachedRidge& ridge, const Horizon& ahead, double travel);

void collide_ridge(const Body& body, const State& state, const Patch& patch, const Patch::Ridge& ridge,
                   CachedRidge& cached, Contacts& contacts);

inline bool is_sunken_corner(const Contact& contact) {
  return contact.features == FeaturePair::corner_on_face && contact.gap < -tolerance::grazing_depth;
}

/// A corner that has sunk into a face may pass under a ridge without touching it. This holds the hull out of
/// the ground beyond that ridge. `contacts` must have the contacts of the corners already.
void collide_tip_under_ridge(const Body& body, const State& state, const Patch& patch,
                             const Patch::Ridge& ridge, const Segment& segment, Contacts& contacts);

}  // namespace talus
