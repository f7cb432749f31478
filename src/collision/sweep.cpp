#include "collision/sweep.hpp"

#include <algorithm>
#include <cmath>

#include "collision/bounding_sphere.hpp"
#include "collision/moving_plane.hpp"

namespace talus {
namespace {

// These trade the length of the neighbour list against how often it is rebuilt. They affect only the speed.
constexpr double window_turn = 0.5;            // rad
constexpr double window_cells = 0.37;          // cells that a corner may pass by turning
constexpr double window_travel = 1.2;          // radii
constexpr double window_depth = 0.01;          // radii below the ground
constexpr double least_window = 0.2;           // radii
constexpr double least_sphere_advance = 0.25;  // radii
constexpr double least_sphere_cell = 1.5;  // radii; over finer cells, no face is tested against the sphere
constexpr double least_reach = 0.06;       // radii
constexpr double greatest_reach = 0.5;     // radii
constexpr double steps_within_reach = 6;
// A rock keeps a list of all that is around it, and not only ahead, if it would stay within the least reach
// for so many steps, or in a hop for this time (s).
constexpr double slow_steps = 10;
constexpr double slow_hop = 0.03;
// A faster one keeps a list for so many steps, while it stays within this margin (radii) of its forecast.
constexpr double forecast_steps = 6;
constexpr double forecast_margin = 0.008;

/// A lower bound on the time needed to cover `distance`.
double time_to_cover(double distance, double speed, double acceleration) {
  return 2 * distance / (speed + std::sqrt(square(speed) + 2 * acceleration * distance));
}

/// A bound on the speed of the body's surface, apart from later acceleration. A sphere's spin does not count.
double speed_bound(const Body& body, const Arc& arc, const State& state) {
  return state.velocity.norm() + (body.shape->is_sphere() ? 0 : body.radius * arc.turning().rate);
}

bool is_slow(const Body& body, double speed, double time) {
  return speed * time < least_reach * body.radius;
}

/// Whether a list of all that is around the body serves better than one of what lies on its way.
bool stays_close(const Body& body, const Arc& arc, const Contacts& contacts, double speed, double time_left) {
  if (arc.is_stepped()) return true;
  if (arc.is_flight() && contacts.empty()) return false;
  return is_slow(body, speed, arc.is_flight() ? slow_hop : slow_steps * time_left);
}

/// Whether a contact is an impact or, in flight, has become lasting. See Sweep::follow().
bool ends_arc(const Arc& arc, const State& state, const Contacts& contacts, double impact_threshold) {
  return std::ranges::any_of(contacts, [&](const Contact& contact) {
    const double rate = contact.rate(state);
    if (impact_threshold > 0 && rate > -impact_threshold && contact.gap > -tolerance::slop) return false;
    return rate < -tolerance::lasting_speed ? contact.gap <= tolerance::arrival
                                            : arc.is_flight() && rate <= tolerance::lasting_speed;
  });
}

}  // namespace

void Sweep::start(const Body& body, const State& state, Contacts& contacts, const Sinking& sinking) {
  body_ = &body;
  const double cell = terrain_ != nullptr ? terrain_->grid().cell_size.minCoeff() : infinity;
  greatest_turn_ = std::clamp(window_cells * cell / body.radius, window_turn / 3, window_turn);
  stride_ = 0;
  forecast_ = {};
  ground_point_.setConstant(no_value);
  for (const auto& collider : colliders_) collider->start(body, state);
  neighbourhood_.clear(sinking);
  neighbourhood_.list_around(body, state, 0);
  find_contacts(state, 0, contacts);
}

void Sweep::find_contacts(const State& state, double now, Contacts& contacts) {
  neighbourhood_.find_contacts(*body_, state, now, contacts);
  for (const auto& collider : colliders_) collider->add_contacts(*body_, state, contacts);
}

void Sweep::go_back(const State& state, double distance, Contacts& contacts) {
  forecast_ = {};
  neighbourhood_.moved_by(distance);
  for (const auto& collider : colliders_) collider->go_back(distance);
  if (neighbourhood_.reach_left() <= 0) neighbourhood_.list_around(*body_, state, 0);
  neighbourhood_.start_arc();
  find_contacts(state, 0, contacts);
}

Sweep::End Sweep::follow(const Arc& arc, double length, Contacts& contacts, double impact_threshold) {
  const double acceleration = arc.centre().acceleration.norm();
  End end;
  end.state = arc.is_stepped() ? arc.on_path(0) : arc.start();
  const bool is_forecast = !arc.is_flight() && follows_forecast(arc, length);
  if (!is_forecast) forecast_ = {};
  double listed_until = is_forecast ? length : 0;
  neighbourhood_.start_arc();
  while (end.time < length) {
    double speed = speed_bound(*body_, arc, end.state);
    if (end.time >= listed_until)
      listed_until = old_list_holds_until(arc, end.time, length, speed, acceleration);
    if (end.time >= listed_until && arc.is_ballistic() && contacts.empty()) {
      advance_bounding_sphere(arc, length, end);
      if (end.time >= length) break;
      speed = speed_bound(*body_, arc, end.state);
    }

    const double now = end.time;
    const Motion motion = arc.motion(end.state);
    if (now >= listed_until) {
      const double lasts =
          list_features(arc, motion, length - now, stays_close(*body_, arc, contacts, speed, length - now));
      listed_until = lasts >= length - now ? length : now + std::max(lasts, tolerance::least_advance);
    }
    const double fastest = speed + acceleration * (listed_until - now);
    double safe = neighbourhood_.safe_until(motion, now, listed_until, fastest);
    for (const auto& collider : colliders_) {
      const double time = collider->safe_for(motion, safe - now, fastest);
      if (time < safe - now) safe = now + time;
    }
    end.time = std::min(length, std::max(safe, now + tolerance::least_advance));
    neighbourhood_.moved_by((end.time - now) * (speed + acceleration * (end.time - now) / 2));

    if (neighbourhood_.patch().has_holes() && is_in_hole(arc.centre().position_at(end.time))) {
      end.time = time_of_sinking(arc.centre(), now, end.time);
      return {end.time, arc.at(end.time), true};
    }
    end.state = arc.on_path(end.time);
    find_contacts(end.state, end.time, contacts);
    if (ends_arc(arc, end.state, contacts, impact_threshold)) break;
  }
  if (is_forecast) forecast_.advance(end.time);
  if (arc.is_stepped()) end.state = arc.at(end.time);
  return end;
}

/// Whether the list covers a step, because it was made for an earlier one like it or is now made for several.
bool Sweep::follows_forecast(const Arc& arc, double length) {
  const Motion motion = arc.motion(arc.start());
  if (forecast_.covers(motion, length)) return true;
  const double speed = speed_bound(*body_, arc, arc.start());
  if (is_slow(*body_, speed, slow_steps * length) ||
      old_list_holds_until(arc, 0, length, speed, motion.acceleration.norm()) > 0)
    return false;
  const double turn = body_->shape->is_sphere() ? infinity : greatest_turn_ / motion.turning.rate;
  const double horizon = std::min({forecast_steps * length, body_->radius / speed, turn});
  if (horizon < 2 * length) return false;
  Motion continued = motion;
  continued.turning = turning_within(motion.state.spin, motion.angular_acceleration, horizon);
  const double margin = forecast_margin * body_->radius;
  forecast_ = {continued, horizon, margin};
  if (!forecast_.covers(motion, length)) return false;
  neighbourhood_.list_along(continued, horizon, margin);
  return true;
}

/// Keeps the old list if its remaining reach covers the whole step, or a useful part of a short flight.
double Sweep::old_list_holds_until(const Arc& arc, double now, double length, double speed,
                                   double acceleration) const {
  const double left = neighbourhood_.reach_left();
  if (!arc.is_flight())
    return (length - now) * (speed + acceleration * (length - now) / 2) < left ? length : now;
  if (left <= least_reach * body_->radius / 4) return now;
  return std::min(length, now + time_to_cover(left, speed, acceleration));
}

void Sweep::advance_bounding_sphere(const Arc& arc, double length, End& end) {
  const double before = end.time;
  while (end.time < length) {
    const Parabola centre = arc.centre().from(end.time);
    const double over_terrain = sphere_clear_for(centre, length - end.time);
    if (over_terrain == 0) break;
    double time = over_terrain;
    for (const auto& collider : colliders_) {
      time = collider->clear_for(centre, body_->radius + 2 * tolerance::skin, time);
    }
    end.time = time >= length - end.time ? length : end.time + time;
    if (time < over_terrain) break;
  }
  if (end.time == before) return;
  neighbourhood_.invalidate();
  end.state = arc.on_path(end.time);
}

/// The time for which the bounding sphere is clear of the terrain, or 0 if that is too short to be useful.
double Sweep::sphere_clear_for(const Parabola& centre, double limit) {
  if (terrain_ == nullptr) return limit;
  const double radius = body_->radius + 2 * tolerance::skin;
  const std::optional<Plane>& ground = ground_under(centre.position);
  if (ground && ground->distance(centre.position) < radius) return 0;
  const double least = std::min(limit, time_to_cover(least_sphere_advance * radius, centre.velocity.norm(),
                                                     std::abs(centre.acceleration.z())));
  const double time = time_above_bounding_plane(*terrain_, centre, radius, limit, stride_);
  if (time >= least) return time;
  if (terrain_->grid().cell_size.minCoeff() < least_sphere_cell * radius) return 0;
  const Box2 area = area_swept(centre, radius, least);
  const Patch& patch = neighbourhood_.fetch(area, (4 * least) * centre.velocity.head<2>());
  return patch.has_holes() ? 0 : time_above_faces(patch, centre, radius, limit, least);
}

/// Rebuilds the neighbour list, and returns the time for which it is valid.
double Sweep::list_features(const Arc& arc, const Motion& motion, double limit, bool lists_around) {
  const double radius = body_->radius;
  const double acceleration = motion.acceleration.norm();
  const double centre_speed = motion.state.velocity.norm();
  if (lists_around) {
    const double speed = speed_bound(*body_, arc, motion.state);
    const double wanted = arc.is_flight() && !arc.is_stepped() ? 0 : steps_within_reach * speed * limit;
    const double reach = std::clamp(wanted, least_reach * radius, greatest_reach * radius);
    neighbourhood_.list_around(*body_, motion.state, reach);
    return time_to_cover(reach, speed, acceleration);
  }
  const double window =
      window_for(motion, std::min(limit, time_to_cover(window_travel * radius, centre_speed, acceleration)));
  neighbourhood_.list_along(motion, window);
  // Short enough that the centre cannot dip into a hole and out again unnoticed.
  return neighbourhood_.patch().has_holes()
             ? std::min(window, time_to_cover(radius / 2, centre_speed, acceleration))
             : window;
}

/// The time that a list should cover. It ends soon after the hull would reach the triangle under its centre,
/// since a longer one would list much of the hull.
double Sweep::window_for(const Motion& motion, double limit) {
  if (body_->shape->is_sphere()) return limit;
  if (motion.turning.rate * limit > greatest_turn_) limit = greatest_turn_ / motion.turning.rate;
  if (terrain_ == nullptr || body_->fastest_point(motion.state) * limit < least_window * body_->radius)
    return limit;
  const std::optional<Plane>& ground = ground_under(motion.state.position);
  if (!ground) return limit;
  const MovingPlane plane = ground_plane(motion, ground->normal, ground->offset);
  const double depth = window_depth * body_->radius;
  PlaneSweep sweep = plane.sweep(*body_, -depth, 0);
  if (sweep.gap < depth / 2) sweep = plane.sweep(*body_, sweep.gap - 2 * depth, 0);
  return std::min<double>(limit, sweep.time);
}

const std::optional<Plane>& Sweep::ground_under(const Vec3& centre) {
  if (ground_point_ != centre.head<2>()) {
    ground_point_ = centre.head<2>();
    ground_ = plane_under(*terrain_, ground_point_);
  }
  return ground_;
}

bool Sweep::is_in_hole(const Vec3& centre) const {
  const Vec2 point = centre.head<2>();
  return terrain_->split(terrain_->grid().square_at(point)) == Split::no_surface &&
         centre.z() < terrain_->rim_height_at(point);
}

double Sweep::time_of_sinking(const Parabola& centre, double above, double below) const {
  while (below - above > tolerance::least_advance) {
    const double middle = (above + below) / 2;
    (is_in_hole(centre.position_at(middle)) ? below : above) = middle;
  }
  return below;
}

}  // namespace talus
