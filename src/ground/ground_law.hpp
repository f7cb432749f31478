#pragma once

#include <cstdint>
#include <optional>

#include "collision/contact.hpp"
#include "contact/step_solver.hpp"
#include "ground/ground.hpp"

/// The interface of a ground law. Each law is one file, and law_of() chooses among them.
namespace talus {

/// A body on one class of ground, at one instant.
struct Touch {
  const Ground& ground;
  const Body& body;
  const State& state;
  double gravity = 0;
  double slippage = 0;       ///< m that the body has ploughed, for the law "slip"
  std::uint64_t layout = 0;  ///< chooses whatever is random in the ground
  double lingering = 0;      ///< s for which the body has stayed within its radius of one place
};

/// What the ground takes from a body in an impact, before the impulses act.
struct ImpactLoss {
  Vec3 velocity = Vec3::Zero();  ///< m/s, taken off that of the centre
  double spin = 0;               ///< the share of the spin that is taken
};

/// Unless a law says otherwise, the ground is rigid and has only friction, restitution and rolling
/// resistance.
class Law {
 public:
  virtual ~Law() = default;

  /// Sets a contact's friction and restitution.
  virtual void apply(const Touch& touch, Contact& contact) const = 0;
  /// The rate (1/s) at which velocity and spin decay in lasting contact.
  virtual double drag(const Touch& /*touch*/, const Contact& /*contact*/) const { return 0; }
  /// The same rate for a body above this ground that touches only other rocks.
  virtual double drag_on_rocks(const Touch& /*touch*/) const { return 0; }
  /// The greatest resisting torque, divided by (normal force x radius of the ball of equal volume).
  virtual double rolling_resistance(const Touch& touch) const {
    return touch.body.shape->is_sphere() ? touch.ground.sphere_rolling_resistance
                                         : touch.ground.rolling_resistance;
  }
  /// For a contact that closes in an impact, after apply(). It may lower the restitution. It must add no
  /// energy.
  virtual ImpactLoss impact_loss(const Touch& /*touch*/, Contact& /*contact*/) const { return {}; }
  /// The impulse (N s) with which a stone that is struck gives way, or none if it holds. `up` is the normal
  /// of the ground under it.
  virtual std::optional<Vec3> stone_impulse(const Touch& /*touch*/, const Contact& /*contact*/,
                                            const Vec3& /*up*/) const {
    return std::nullopt;
  }
  /// A body ignores a class's stones if all of them are lower than this share of its radius.
  virtual double negligible_stones() const { return 0.01; }
};

const Law& law_of(const Ground& ground);

}  // namespace talus
