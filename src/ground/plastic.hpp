#pragma once

#include "ground/ground_law.hpp"

namespace talus {

/// The law "plastic": ground that yields at a constant pressure, its strength. A harder impact digs a deeper
/// crater, whose front wall takes more speed. docs/ground.md derives the formulas.
class PlasticLaw : public Law {
 public:
  void apply(const Touch& touch, Contact& contact) const override;
  double drag(const Touch& touch, const Contact& contact) const override;
  double drag_on_rocks(const Touch& touch) const override;
  double rolling_resistance(const Touch& touch) const override;
  ImpactLoss impact_loss(const Touch& touch, Contact& contact) const override;
  std::optional<Vec3> stone_impulse(const Touch& touch, const Contact& contact,
                                    const Vec3& up) const override;
  /// Such stones have under 1% of the body's mass, and it pushes them aside.
  double negligible_stones() const override { return 0.15; }
};

}  // namespace talus
