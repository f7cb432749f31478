#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace talus {

enum class Law : std::uint8_t {
  coulomb,  ///< restitution and constant friction
  slip,     ///< no restitution, and friction that grows as the rock ploughs (Leine et al. 2014)
  water,    ///< a rock stops as it lands
};

/// A class of ground. A law ignores the values of the others.
struct Ground {
  std::string name;
  Law law = Law::coulomb;

  double restitution = 0;
  double friction = 0;

  double mu_min = 0;
  double mu_max = 0;
  double beta = 0;   ///< 1/s: how fast slippage is forgotten out of contact
  double kappa = 0;  ///< 1/m: how fast friction grows with slippage
  double drag = 0;   ///< 1/s, on velocity and spin while in contact

  /// The greatest resisting torque over (normal force x radius of the ball of equal volume).
  double rolling_resistance = 0;
  /// The same for a true sphere, which on the built-in classes would otherwise never stop.
  double sphere_rolling_resistance = 0;

  /// The coefficient of friction for a rock that has ploughed `slippage` metres.
  double friction_at(double slippage) const;
};

std::span<const Ground> built_in_grounds();

}  // namespace talus
