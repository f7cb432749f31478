#pragma once

#include <algorithm>

#include "hazard/statistics/places.hpp"

namespace talus {

/// How much energy a rock that was cut short could still have elsewhere. It is taken to lose no more than
/// under a very flat energy line (Heim 1932), and nothing on the way stops it.
class EnergyLine {
 public:
  EnergyLine(const Outcome& rock, double gravity) : rock_(&rock), weight_(rock.mass * gravity) {
    // Field tests give reach angles of 20 degrees and more. This slope is 11 degrees.
    constexpr double steepest = 0.2;
    const double lost = weight_ * (rock.start.z() - rock.end.z()) - rock.end_energy;
    if (rock.runout() > 0) resistance_ = std::clamp(lost / rock.runout(), 0.0, steepest * weight_);
  }

  /// J at a segment, which is out of reach unless this is above 0. Speed counts only towards a place ahead.
  double energy_at(const PlaceSegment& segment) const {
    const Vec2 way = segment.middle - rock_->end.head<2>();
    const double half = (segment.to - segment.from) / 2;
    const Vec2 velocity = rock_->end_velocity.head<2>();
    const bool is_ahead = way.dot(velocity) >= -half * velocity.norm();
    return (is_ahead ? rock_->end_energy : 0) + weight_ * (rock_->end.z() - segment.lowest) -
           resistance_ * std::max(0.0, way.norm() - half);
  }

  /// m: how high that energy could lift the rock.
  double height_from(double energy) const { return energy / weight_; }

 private:
  const Outcome* rock_;
  double weight_;          ///< N
  double resistance_ = 0;  ///< J for each metre on the map
};

}  // namespace talus
