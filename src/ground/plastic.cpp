#include "ground/plastic.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "core/random.hpp"
#include "ground/poisson_process.hpp"

namespace talus {
namespace {

// m: the side of the square patches in which the strength varies. It was fitted to the spread of runouts.
constexpr double patch_side = 50;
// A ball that ploughs at the depth d has the friction 4 sqrt(2 d / R) / (3 pi), from its wetted front half.
constexpr double ploughing_factor = 4 * std::numbers::sqrt2 / (3 * pi);
// A rock whose points are all slower than this (m/s) settles into the ground, and has at least this rolling
// resistance. Otherwise one that hangs on two points would swing for ever. So does one that has stayed in one
// place for this long (s), which may swing faster against a stem.
constexpr double settling_speed = 0.1;
constexpr double settling_time = 30;
constexpr double settling_resistance = 0.01;
// 1/s. Rocks have no rolling resistance on one another, so this stops one that swings between two others.
constexpr double settling_drag = 0.5;
constexpr double stone_density = 2700;  // kg/m3

/// (local strength / the class's strength)^(-1/4), which is the factor on the ploughing and on the friction.
/// The logarithm of the strength is uniformly distributed, so that no patch is extreme.
double softness_at(const Touch& touch, const Contact& contact) {
  if (touch.ground.strength_spread == 0) return 1;
  // Each layout shifts the patches, so that their borders leave no trace on a map.
  const std::uint64_t bits = combine_keys(touch.layout, 0);
  const Vec2 shift =
      0x1p-32 * Vec2(static_cast<std::uint32_t>(bits >> 32U), static_cast<std::uint32_t>(bits));
  const Vec2 patch = (touch.state.position + contact.arm).head<2>() * (1 / patch_side) + shift;
  const auto index = [](double at) { return static_cast<std::uint32_t>(floor_to_integer(at)); };
  const std::tuple key(touch.layout, std::uint64_t{index(patch.y())} << 32U | index(patch.x()),
                       touch.ground.strength_spread);
  // A rock touches the same patch hundreds of times in a row.
  thread_local std::pair<std::remove_const_t<decltype(key)>, double> last;
  if (key != last.first) {
    RandomStream random(touch.layout, std::get<1>(key), Draw::strength);
    const double deviations = std::numbers::sqrt3 * random.uniform(-1, 1);
    last = {key, portable::exp(-touch.ground.strength_spread * deviations / 4)};
  }
  return last.second;
}

/// kg: the mass that the body seems to have at the contact point, along a unit vector.
double effective_mass(const Touch& touch, const Contact& contact, const Vec3& direction) {
  const Vec3 lever = contact.arm.cross(direction);
  return 1 / (1 / touch.body.mass + lever.dot(touch.body.spin_from(touch.state.rotation, lever)));
}

}  // namespace

void PlasticLaw::apply(const Touch& touch, Contact& contact) const {
  contact.friction = touch.ground.friction * softness_at(touch, contact);
  contact.restitution = touch.ground.restitution;
}

// Voellmy's friction (v / v0)^2, under the normal part of the weight.
double PlasticLaw::drag(const Touch& touch, const Contact& contact) const {
  return touch.gravity * std::max(contact.normal.z(), 0.0) * touch.state.velocity.norm() /
         square(touch.ground.drag_speed);
}

double PlasticLaw::drag_on_rocks(const Touch& touch) const {
  return touch.gravity > 0 && touch.lingering > settling_time ? settling_drag : 0;
}

double PlasticLaw::rolling_resistance(const Touch& touch) const {
  const bool settles =
      touch.body.fastest_point(touch.state) < settling_speed || touch.lingering > settling_time;
  return std::max(Law::rolling_resistance(touch), settles ? settling_resistance : 0);
}

ImpactLoss PlasticLaw::impact_loss(const Touch& touch, Contact& contact) const {
  const Ground& ground = touch.ground;
  // m/s: the normal impulse for each kilogram, first of the compression alone.
  double impulse =
      -contact.rate(touch.state) * effective_mass(touch, contact, contact.normal) / touch.body.mass;
  // A ball sinks in by d, where m w^2 / 2 = strength x pi R d^2. This is sqrt(d / R).
  const double root_of_depth =
      softness_at(touch, contact) *
      std::sqrt(impulse * std::sqrt(2 * touch.body.density() / (3 * ground.strength)));
  contact.restitution *= std::max(0.0, 1 - root_of_depth);
  impulse *= 1 + contact.restitution;

  const Vec3 along = touch.state.velocity - touch.state.velocity.dot(contact.normal) * contact.normal;
  const double speed = along.norm();
  if (speed == 0) return {};
  const double ploughed = std::max(0.0, speed - ploughing_factor * root_of_depth * impulse);
  // The solution of dv = -(v / v0)^2 dw, over the whole impulse w.
  const double left = ploughed / (1 + impulse * ploughed / square(ground.drag_speed));
  return {.velocity = (1 - left / speed) * along};
}

// The rock and the stone collide without rebound. The stone gives way if their common motion can then lift it
// by its radius. It only brakes the rock along the ground: from above it is pressed in, and the ground then
// acts.
std::optional<Vec3> PlasticLaw::stone_impulse(const Touch& touch, const Contact& contact,
                                              const Vec3& up) const {
  const double stone_mass = stone_density * 4 * pi / 3 * cube(contact.rounding);
  const double mass = effective_mass(touch, contact, contact.normal);
  const double together = mass + stone_mass;
  const double speed = -contact.rate(touch.state);
  const double left_squared =
      square(mass * speed / together) - 2 * stone_mass * touch.gravity * contact.rounding / together;
  if (left_squared <= 0) return std::nullopt;

  const Vec3 sideways = contact.normal - contact.normal.dot(up) * up;
  const Vec3 direction = sideways.normalized();
  // An impulse that no more than stops the contact point adds no energy.
  const double stopping =
      -direction.dot(touch.state.velocity_at(contact.arm)) * effective_mass(touch, contact, direction);
  return std::clamp(stopping, 0.0, mass * (speed - std::sqrt(left_squared)) * sideways.norm()) * direction;
}

}  // namespace talus
