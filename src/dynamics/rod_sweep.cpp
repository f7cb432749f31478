#include "dynamics/rod_sweep.hpp"

#include <algorithm>
#include <cmath>

#include "dynamics/leap.hpp"
#include "dynamics/line_set.hpp"

namespace talus {
namespace {

// These trade the length of the list against how often it is made. No value misses a contact.
constexpr std::size_t few_rods = 6;
constexpr std::size_t many_rods = 24;
constexpr double longest_fetch = 16;  // m
constexpr double low_rods = 1;        // m: it pays to ask whether a flight is above them all

/// For how long, up to `limit`, a point in flight stays further than `reach` from a rod's core.
double time_outside(const Parabola& centre, const Rod& rod, double reach, double limit) {
  // On the map the path is straight, and only one stretch of it is within reach.
  const Vec2 offset = (centre.position - rod.centre).head<2>();
  const Vec2 velocity = centre.velocity.head<2>();
  const double excess = offset.squaredNorm() - square(reach);
  double time = excess > 0 ? first_zero(excess, 2 * offset.dot(velocity), 2 * velocity.squaredNorm()) : 0;
  if (rod.is_stem) return std::min(time, limit);
  for (int pass = 0; pass < 8 && time < limit; ++pass) {
    const Parabola path = centre.from(time);
    const Vec3 radial = rod.towards(path.position).normalized();
    const Gap gap = path.above(radial, radial.dot(rod.centre) + reach);
    time += gap.time_above(0, limit);
    if (gap.value < reach / 16) break;
  }
  return std::min(time, limit);
}

}  // namespace

void RodSweep::start(const Body& body, const State& /*state*/) {
  radius_ = body.radius;
  stride_ = 4 * radius_;
  lid_stride_ = 0;
  area_.setEmpty();
}

void RodSweep::cover(Box2 area, const Vec2& heading) {
  area.min().array() -= radius_ + 2 * tolerance::skin;
  area.max().array() += radius_ + 2 * tolerance::skin;
  if (area_.contains(area)) return;
  area_ = area.merged(area.translated(stride_ * heading.normalized()));
  area_.min().array() -= radius_ / 4;
  area_.max().array() += radius_ / 4;
  rods_.clear();
  if (!view_) return;
  field_->gather(*terrain_, area_, radius_, view_->scatter, rods_);
  std::erase_if(rods_, [&](const Rod& rod) { return std::ranges::binary_search(view_->gone, rod.id); });
  if (rods_.size() < few_rods) stride_ = std::min(2 * stride_, std::max(longest_fetch, radius_));
  if (rods_.size() > many_rods) stride_ = std::max(stride_ / 2, radius_);
}

double RodSweep::clear_for(const Parabola& centre, double radius, double limit) {
  const Vec2 velocity = centre.velocity.head<2>();
  const double seconds_per_metre = 1 / velocity.norm();
  const double tallest = field_->tallest();
  double time = 0;
  while (time < limit) {
    const Parabola path = centre.from(time);
    const double left = limit - time;
    double length = std::min(left, stride_ * seconds_per_metre / 2);
    const double above =
        tallest < low_rods ? leap_over_lid(*terrain_, path, radius + tallest, left, lid_stride_) : 0;
    if (above >= length / 2) {
      length = above;
    } else {
      cover(area_swept(path, 0, length), velocity);
      double clear = length;
      for (const Rod& rod : rods_) clear = time_outside(path, rod, radius + rod.radius, clear);
      if (clear < length) return time + clear;
    }
    time = length >= left ? limit : time + length;
  }
  return limit;
}

double RodSweep::safe_for(const Motion& motion, double horizon, double speed) {
  const Vec3& position = motion.state.position;
  cover(footprint(motion.centre(), horizon), motion.state.velocity.head<2>());
  for (const Rod& rod : rods_) {
    const double reach = radius_ + rod.radius + tolerance::skin + speed * horizon;
    if (rod.towards(position).squaredNorm() <= square(reach)) horizon = sweep_rod(motion, rod, horizon);
  }
  return horizon;
}

void RodSweep::add_contacts(const Body& body, const State& state, Contacts& contacts) {
  cover(Box2(Vec2(state.position.head<2>())), state.velocity.head<2>());
  for (const Rod& rod : rods_) {
    if (rod.towards(state.position).squaredNorm() <= square(radius_ + rod.radius + tolerance::skin)) {
      touch_rod(body, state, rod, contacts);
    }
  }
}

}  // namespace talus
