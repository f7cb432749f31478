#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "ground/ground.hpp"

namespace talus {
namespace {

// Starting values. No measurements tell the classes apart in roughness, except that snow buries stones.
constexpr Roughness scattered_blocks{
    .height = 0.22, .cover = 0.05, .spread = 0.4, .slope = 80, .follows_cell = true};
constexpr Roughness drifts{.height = 0.1, .cover = 0.05, .spread = 0.4, .slope = 30, .follows_cell = true};

Ground slip_class(std::string name, double mu_min, double mu_max, double beta, double kappa, double drag,
                  const Roughness& roughness = scattered_blocks) {
  const double strength = std::ranges::find(built_in_grounds(), name, &Ground::name)->strength;
  return {.name = std::move(name),
          .law = GroundLaw::slip,
          .mu_min = mu_min,
          .mu_max = mu_max,
          .beta = beta,
          .kappa = kappa,
          .drag = drag,
          .sphere_rolling_resistance = 0.1,
          .roughness = roughness,
          .class_strength = strength};
}

/// The plastic classes differ in their strength (MPa) and their stones. The other values were fitted once, to
/// the field tests at Tschamut and Vaujany together.
Ground plastic_class(std::string_view name, double strength, const Roughness& stones = {}) {
  return {.name = std::string(name),
          .law = GroundLaw::plastic,
          .restitution = 0.45,
          .friction = 0.38,
          .strength = 1e6 * strength,
          .strength_spread = 2,
          .drag_speed = 50,
          .sphere_rolling_resistance = 0.1,
          .roughness = stones,
          .class_strength = 1e6 * strength};
}

Ground with_friction(double friction, double strength_spread, Ground ground) {
  ground.friction = friction;
  ground.strength_spread = strength_spread;
  return ground;
}

}  // namespace

std::span<const Ground> built_in_grounds() {
  // docs/ground.md says which measurement each class rests on.
  static const std::vector<Ground> grounds = {
      plastic_class("meadow", 100),
      plastic_class("soil", 10),
      plastic_class("scree", 0.35, {.height = 0.1, .cover = 0.08, .spread = 0.4}),
      plastic_class("boulder_field", 10, {.height = 0.5, .cover = 0.2, .spread = 0.4}),
      with_friction(0.6, 1, plastic_class("bedrock", bedrock_strength / 1e6)),
      with_friction(0.6, 0, plastic_class("road", 300)),
      with_friction(0.2, 1, plastic_class("snow", 0.1)),
      {.name = "water", .is_water = true},
      plastic_class(assumed_ground, 1000),
      plastic_class("extra_soft", 1),
      plastic_class("soft", 3),
      plastic_class("medium_soft", 10),
      plastic_class("medium", 30),
      plastic_class("medium_hard", 100),
      plastic_class("hard", 300),
      plastic_class("extra_hard", 1000),
  };
  return grounds;
}

std::span<const Ground> slip_classes() {
  // docs/ground.md says which of these values are published and which are only starting values.
  static const std::vector<Ground> grounds = {
      slip_class("extra_soft", 0.20, 2, 50, 1, 0.9),     slip_class("soft", 0.25, 2, 100, 1.25, 0.8),
      slip_class("medium_soft", 0.30, 2, 125, 1.5, 0.7), slip_class("medium", 0.35, 2, 150, 2, 0.6),
      slip_class("medium_hard", 0.40, 2, 175, 2.5, 0.5), slip_class("hard", 0.55, 2, 185, 3, 0.4),
      slip_class("extra_hard", 0.80, 2, 200, 4, 0.3),    slip_class("snow", 0.10, 0.35, 150, 2, 0.7, drifts),
  };
  return grounds;
}

Roughness hidden_by_grid(Roughness roughness, double cell) {
  // Relief grows roughly as the square root of the distance over which it is measured.
  roughness.height *= std::sqrt(std::clamp(cell, 0.5, 10.0));
  roughness.follows_cell = false;
  return roughness;
}

}  // namespace talus
