#pragma once

#include <array>

#include "core/vector.hpp"

namespace talus {

/// Bounds on the first three time derivatives of any unit vector that is fixed in a body.
struct TurningBounds {
  double rate = 0;
  double acceleration = 0;
  double jerk = 0;
};

/// The turn about the axis of `rotation_vector` by its length.
Quat turn_by(const Vec3& rotation_vector);

/// The torque-free top. The direction of the angular momentum within the body follows Euler's equations, and
/// the body's turn about that direction follows from a quadrature; both are Taylor series, renewed where
/// their error would pass 1e-13. The angular momentum is constant in the map's axes by construction.
class FreeTop {
 public:
  /// `inverse_moments` belong to the principal axes, in descending order; `momentum` is along the map's axes.
  FreeTop(const Vec3& inverse_moments, const Quat& orientation, const Vec3& momentum);

  /// Depends on `time` alone, not on earlier calls, but is quickest when times ascend.
  Quat orientation_at(double time) const;
  /// They hold at all times.
  const TurningBounds& bounds() const { return bounds_; }

 private:
  static constexpr int order = 16;
  /// The direction's three components and the angle of precession.
  using Terms = std::array<double, 4>;

  /// One series, in the phase: time x rate_.
  struct Series {
    double start = 0;
    double length = -1;
    std::array<Terms, order + 1> coefficients;

    Terms at(double phase) const;
  };

  void expand(const Terms& values, double start) const;
  Quat aligned(const Vec3& direction) const;

  Vec3 direction_;  ///< of the momentum within the body, at time 0
  Vec3 coupling_;   ///< Euler's equations are d direction.x / d phase = coupling_.x direction.y direction.z,
                    ///< ...
  int pole_axis_ = 0;  ///< the principal axis that the direction circles
  Vec3 pole_;
  double rate_ = 0;         ///< 1/s: how fast the direction can wander
  double steady_spin_ = 0;  ///< rad/s: the constant part of the precession
  double unsteady_spin_ = 0;
  Quat frame_;
  TurningBounds bounds_;
  mutable Series series_;
};

}  // namespace talus
