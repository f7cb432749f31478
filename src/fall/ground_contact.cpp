#include "fall/ground_contact.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "collision/mesh/obstacle_sweep.hpp"
#include "collision/mesh/queries.hpp"
#include "contact/impact_solver.hpp"
#include "ground/poisson_process.hpp"
#include "ground/scar.hpp"

namespace talus {
namespace {

/// When the centre of mass passes the outermost cell centres. It may return infinity for a time past `limit`.
double time_on_map(const Grid& grid, const Parabola& centre, double limit) {
  const Box2 map = grid.extent();
  double time = infinity;
  for (int axis = 0; axis < 2; ++axis) {
    const double velocity = centre.velocity[axis];
    const double acceleration = centre.acceleration[axis];
    const double below = std::max(0.0, centre.position[axis] - map.min()[axis]);
    const double above = std::max(0.0, map.max()[axis] - centre.position[axis]);
    if (limit * (std::abs(velocity) + limit * std::abs(acceleration)) < std::min(below, above)) continue;
    time = std::min(
        {time, first_zero(below, velocity, acceleration), first_zero(above, -velocity, -acceleration)});
  }
  return time;
}

bool is_on_stone(const Contact& contact) {
  return contact.counterpart == Counterpart::terrain && contact.rounding > 0;
}

}  // namespace

GroundContact::GroundContact(const Surroundings& surroundings)
    : surroundings_(surroundings),
      sweep_(surroundings.terrain),
      may_meet_water_(surroundings.obstacles != nullptr ||
                      std::ranges::any_of(surroundings.grounds, &Ground::is_water)) {
  if (surroundings.obstacles != nullptr) obstacles_ = sweep_.add<ObstacleSweep>(*surroundings.obstacles);
  if (surroundings.terrain == nullptr) return;
  if (const Cover* cover = surroundings.cover) {
    if (cover->stones) stones_ = sweep_.add<PrimitiveSweep>(*surroundings.terrain, *cover->stones);
    if (cover->forest) stems_ = sweep_.add<PrimitiveSweep>(*surroundings.terrain, *cover->forest);
    nets_ = cover->nets;
    shrubs_ = cover->shrubs;
  }
  for (std::size_t zone = 0; zone < std::min(surroundings.grounds.size(), soft_.zones.size()); ++zone) {
    soft_.zones[zone] = surroundings.grounds[zone].law == GroundLaw::scar;
  }
  has_scars_ = soft_.zones.any();
}

void GroundContact::start(const Body& body, const State& state, Contacts& contacts, std::uint64_t layout) {
  memory_ = {.stones = {.layout = layout}, .stems = {.layout = layout}};
  if (stones_ != nullptr) stones_->ignore_at_start(body, state, memory_.stones);
  if (stems_ != nullptr) stems_->ignore_at_start(body, state, memory_.stems);
  for (const Net& net : nets_) memory_.nets.push_back(net.start(body, state));
  resume(body, state, contacts);
}

void GroundContact::start_piece(const Body& body, const State& state, Contacts& contacts,
                                GroundMemory memory) {
  memory_ = std::move(memory);
  for (std::size_t i = 0; i < nets_.size(); ++i) memory_.nets[i] = nets_[i].start(body, state);
  resume(body, state, contacts);
}

void GroundContact::resume(const Body& body, const State& state, Contacts& contacts) {
  body_ = &body;
  encounters_.clear();
  reported_ = 0;
  if (stones_ != nullptr) stones_->set_filter(memory_.stones);
  if (stems_ != nullptr) stems_->set_filter(memory_.stems);
  sink_by(memory_.scar_depth, state, contacts);
}

void GroundContact::sink_by(double depth, const State& state, Contacts& contacts) {
  memory_.scar_depth = depth;
  sweep_.start(*body_, state, contacts, {depth, soft_.zones});
  label_earthworks(state, contacts);
}

void GroundContact::label_earthworks(const State& state, Contacts& contacts) const {
  const Terrain* terrain = surroundings_.terrain;
  if (terrain == nullptr || terrain->earthworks() == nullptr) return;
  for (Contact& contact : contacts) {
    if (contact.counterpart != Counterpart::terrain) continue;
    // A face reaches a seam's width beyond its edges, so look a little way into it.
    const Vec3 within = state.position + contact.arm - 2 * tolerance::seam * contact.normal;
    if (const auto barrier = terrain->earthwork_at(within.head<2>())) {
      contact.counterpart = Counterpart::barrier;
      contact.other = *barrier;
    }
  }
}

double GroundContact::touching_height(const Body& body, const Vec2& place, const Quat& orientation) {
  if (obstacles_ != nullptr) obstacles_->set_enabled(false);
  const double height = lower(body, place, orientation, -infinity);
  if (obstacles_ != nullptr) obstacles_->set_enabled(true);
  return height;
}

double GroundContact::landing_height(const Body& body, const Vec2& place, const Quat& orientation) {
  return lower(
      body, place, orientation,
      obstacles_ != nullptr ? top_of_obstacles(*surroundings_.obstacles, place, body.radius) : -infinity);
}

bool GroundContact::is_in_obstacle(const Body& body, const State& state) const {
  return obstacles_ != nullptr && overlapping_obstacle(*surroundings_.obstacles, body, state).has_value();
}

/// Lowers the body from above both the terrain and `top`, and returns the height at which it touches.
double GroundContact::lower(const Body& body, const Vec2& place, const Quat& orientation, double top) {
  const auto [low, high] = height_range(*surroundings_.terrain, grown_by(Box2(place), body.radius));
  const double start = std::max(high, top) + body.radius + 2 * tolerance::skin;
  const Arc lowering(
      body, body.launch({place.x(), place.y(), start}, -Vec3::UnitZ(), orientation, Vec3::Zero()), 0);
  if (stones_ != nullptr) stones_->set_filter(std::nullopt);
  if (stems_ != nullptr) stems_->set_filter(std::nullopt);
  Contacts contacts;
  sweep_.start(body, lowering.start(), contacts);
  return sweep_.follow(lowering, start - low, contacts).state.position.z();
}

Sweep::End GroundContact::follow(const Arc& arc, double length, Contacts& contacts, double impact_threshold) {
  if (surroundings_.terrain == nullptr) return sweep_.follow(arc, length, contacts, impact_threshold);
  const double exit = time_on_map(surroundings_.terrain->grid(), arc.centre(), length);
  Sweep::End end = sweep_.follow(arc, std::min(length, exit), contacts, impact_threshold);
  end.left_map = end.left_map || end.time >= exit;
  // The nets come last, as they seldom end an arc, and only now is it known how short a hop is.
  const double held = try_nets(arc, end.time);
  if (held < end.time) {
    const double speed = arc.centre().velocity.norm() + end.time * arc.centre().acceleration.norm() +
                         body_->radius * arc.turning().rate;
    const double overshoot = speed * (end.time - held);
    end = {held, arc.at(held)};
    sweep_.go_back(end.state, overshoot, contacts);
  }
  label_earthworks(end.state, contacts);
  return end;
}

/// Returns when a net first holds the body, or `length`.
double GroundContact::try_nets(const Arc& arc, double length) {
  if (nets_.empty()) return length;
  net_trial_.position = arc.start().position;
  net_trial_.velocity = arc.start().velocity;
  net_trial_.length = length;
  net_trial_.passages = memory_.nets;
  net_trial_.encounters.clear();
  double held = length;
  for (std::size_t i = 0; i < nets_.size(); ++i) {
    held = std::min(held, nets_[i].follow(*surroundings_.terrain, *body_, arc, length, net_trial_.passages[i],
                                          net_trial_.encounters));
  }
  return held;
}

void GroundContact::commit(const Arc& arc, double time, bool presses) {
  memory_.slippage.advance(arc.centre(), time, presses);
  memory_.lingering += time;
  if ((arc.start().position - memory_.lingers_at).squaredNorm() > square(body_->radius)) {
    memory_.lingers_at = arc.start().position;
    memory_.lingering = 0;
  }
  encounters_.clear();
  reported_ = 0;
  if (nets_.empty()) return;
  if (time != net_trial_.length || arc.start().position != net_trial_.position ||
      arc.start().velocity != net_trial_.velocity) {
    try_nets(arc, time);
  }
  memory_.nets.swap(net_trial_.passages);
  encounters_.swap(net_trial_.encounters);
  net_trial_.length = no_value;
}

bool GroundContact::is_at_net() const {
  return std::ranges::count(std::span(encounters_).subspan(reported_), Encounter::Result::held,
                            &Encounter::result) > 0;
}

std::span<const Encounter> GroundContact::give_way(State& state, Contacts& contacts, const NetLoads* loads) {
  const std::size_t first = reported_;
  for (Encounter& encounter : std::span(encounters_).subspan(first)) {
    std::ranges::find(nets_, encounter.other, &Net::barrier)
        ->absorb(*body_, loads != nullptr ? loads->on(encounter.other) : 0, state, encounter, memory_.breach);
    if (encounter.result == Encounter::Result::held) memory_.is_caught = true;
  }
  if (has_scars_) update_scar(state, contacts);
  for (std::size_t i = 0; stones_ != nullptr && i < contacts.size(); ++i) {
    const Contact& contact = contacts[i];
    if (!is_on_stone(contact) || contact.rate(state) >= -tolerance::bounce_speed ||
        !is_impact(state, contacts) || !pushes_stone_away(contact, state)) {
      continue;
    }
    std::erase_if(contacts, [id = contact.other](const Contact& other) {
      return is_on_stone(other) && other.other == id;
    });
    i = SIZE_MAX;  // Start again, as the contacts have changed.
  }
  for (std::size_t i = 0; stems_ != nullptr && i < contacts.size(); ++i) {
    const Contact& contact = contacts[i];
    const auto met = [&](const Encounter& encounter) {
      return encounter.counterpart == Counterpart::tree && encounter.other == contact.other;
    };
    if (contact.counterpart != Counterpart::tree || contact.rate(state) >= -tolerance::lasting_speed ||
        !is_impact(state, contacts) || std::ranges::any_of(encounters_, met)) {
      continue;
    }
    if (!stem_holds(contact, state, contacts)) {
      remove_stem(contact.other, contacts);
      i = SIZE_MAX;  // Start again, as the contacts have changed.
    }
  }
  reported_ = encounters_.size();
  return std::span(encounters_).subspan(first);
}

/// A stone that gives way leaves its impulse with the body, which never meets it again.
bool GroundContact::pushes_stone_away(const Contact& hit, State& state) {
  const Ground& ground = ground_at(state, hit);
  const std::optional<Plane> plane =
      plane_under(*surroundings_.terrain, (state.position + hit.arm).head<2>());
  const std::optional<Vec3> impulse =
      law_of(ground).stone_impulse(touch_of(ground, state), hit, plane ? plane->normal : Vec3::UnitZ());
  if (!impulse) return false;
  const State before = state;
  state = body_->state(state.position, state.velocity + *impulse / body_->mass, state.orientation,
                       state.momentum + hit.arm.cross(*impulse));
  encounters_.push_back({.counterpart = Counterpart::terrain,
                         .other = hit.other,
                         .result = Encounter::Result::broke,
                         .point = state.position + hit.arm,
                         .normal = hit.normal,
                         .before = before,
                         .after = state});
  memory_.stones.ignore(hit.other);
  stones_->ignore(hit.other);
  return true;
}

/// Resolves the impact as if the stem were rigid, and lets the stem absorb the energy that this would take.
bool GroundContact::stem_holds(const Contact& hit, State& state, const Contacts& contacts) {
  const double capacity = stem_capacity(*surroundings_.terrain, state, hit);
  if (!(capacity > 0)) return false;
  Contacts on_stem;
  std::ranges::copy_if(contacts, std::back_inserter(on_stem),
                       [&](const Contact& contact) { return is_on_stem(contact, hit.other); });
  for (Contact& contact : on_stem) apply_stem_law(contact);
  State if_rigid = state;
  ImpactSolver().resolve_alone(*body_, if_rigid, on_stem);
  encounters_.push_back(absorb_in_stem(*body_, state, if_rigid, hit, capacity, memory_.stem_damage));
  return encounters_.back().result == Encounter::Result::held;
}

void GroundContact::remove_stem(std::uint64_t id, Contacts& contacts) {
  if (stems_ == nullptr) return;
  memory_.stems.ignore(id);
  stems_->set_filter(memory_.stems);
  std::erase_if(contacts, [&](const Contact& contact) { return is_on_stem(contact, id); });
}

/// A scar keeps the depth of its first impact for as long as any part of the body is in the soft layer.
void GroundContact::update_scar(const State& state, Contacts& contacts) {
  if (memory_.scar_depth > 0) {
    if (is_out_of_layer(*body_, state, *surroundings_.terrain)) sink_by(0, state, contacts);
    return;
  }
  if (!is_impact(state, contacts)) return;
  for (const Contact& contact : contacts) {
    const Ground& ground = ground_at(state, contact);
    if (!opens_scar(ground, state, contact)) continue;
    memory_.scar_drag = ground.scar_drag;
    sink_by(scar_depth(ground, body_->mass, state.velocity.z()), state, contacts);
    return;
  }
}

const Ground& GroundContact::ground_at(const State& state, const Contact& contact) const {
  if (contact.counterpart == Counterpart::obstacle) return surroundings_.obstacle_grounds[contact.other];
  return surroundings_.grounds[surroundings_.terrain->zone_at((state.position + contact.arm).head<2>())];
}

Touch GroundContact::touch_of(const Ground& ground, const State& state, double travel) const {
  return {ground,
          *body_,
          state,
          surroundings_.gravity,
          memory_.slippage.distance + travel,
          combine_keys(surroundings_.seed, memory_.stones.layout),
          memory_.lingering};
}

bool GroundContact::lands_in_water(const State& state, const Contacts& contacts) const {
  return may_meet_water_ && std::ranges::any_of(contacts, [&](const Contact& contact) {
           return contact.counterpart != Counterpart::tree && ground_at(state, contact).is_water &&
                  contact.rate(state) <= tolerance::lasting_speed;
         });
}

Resistance GroundContact::apply_ground_laws(const State& state, Contacts& contacts, double travel) {
  Resistance resistance;
  const Ground* last = nullptr;
  bool ploughs = false;
  double beta = 0;
  for (Contact& contact : contacts) {
    if (contact.counterpart == Counterpart::tree) {
      apply_stem_law(contact);
      continue;
    }
    const Ground& ground = ground_at(state, contact);
    const Law& law = law_of(ground);
    const Touch touch = touch_of(ground, state, travel);
    law.apply(touch, contact);
    resistance.drag = std::max(resistance.drag, law.drag(touch, contact));
    if (std::exchange(last, &ground) == &ground) continue;
    resistance.rolling = std::max(resistance.rolling, law.rolling_resistance(touch));
    if (!ground.slips()) continue;
    ploughs = true;
    beta = std::max(beta, ground.beta);
  }
  if (last != nullptr) memory_.slippage = {ploughs ? memory_.slippage.distance : 0, beta};
  return resistance;
}

double GroundContact::drag_on_rocks(const State& state) const {
  if (surroundings_.terrain == nullptr) return 0;
  const Ground& ground = surroundings_.grounds[surroundings_.terrain->zone_at(state.position.head<2>())];
  return law_of(ground).drag_on_rocks(touch_of(ground, state));
}

Blow GroundContact::blow(const State& state, const Contacts& contacts) const {
  Blow hardest;
  for (const Contact& contact : contacts) {
    if (contact.counterpart == Counterpart::tree) continue;
    const double hardness = is_on_stone(contact) ? 1 : ground_at(state, contact).hardness();
    hardest.keep_harder(hardness * body_->mass, contact.rate(state), contact.normal.dot(state.velocity),
                        contact.normal);
  }
  return hardest;
}

// A rock that strikes at several points at once digs one crater, so only the greatest loss counts.
double GroundContact::brake_impact(State& state, Contacts& contacts) {
  apply_ground_laws(state, contacts, 0);
  ImpactLoss greatest;
  for (Contact& contact : contacts) {
    if (contact.counterpart == Counterpart::tree || contact.rate(state) >= -tolerance::bounce_speed) continue;
    const Ground& ground = ground_at(state, contact);
    const ImpactLoss loss = law_of(ground).impact_loss(touch_of(ground, state), contact);
    if (loss.velocity.squaredNorm() > greatest.velocity.squaredNorm()) greatest.velocity = loss.velocity;
    greatest.spin = std::max(greatest.spin, loss.spin);
  }
  const double energy = body_->kinetic_energy(state);
  state.velocity -= greatest.velocity;
  state.spin *= 1 - greatest.spin;
  state.momentum *= 1 - greatest.spin;
  return energy - body_->kinetic_energy(state);
}

/// The drag force of a scar and of shrubs, divided by the momentum, in 1/s.
double GroundContact::braking_rate(const State& state) const {
  const Terrain& terrain = *surroundings_.terrain;
  double drag = memory_.scar_depth > 0 ? scar_drag_factor(*body_, state, terrain, memory_.scar_drag) : 0;
  for (const Shrubs& shrubs : shrubs_) drag += shrubs.drag_on(*body_, state, terrain);
  return drag / body_->mass;
}

Vec3 GroundContact::braking(const State& state, double length) const {
  if (memory_.scar_depth == 0 && shrubs_.empty()) return Vec3::Zero();
  const double rate = braking_rate(state);
  return (-rate / (1 + rate * length)) * state.velocity;
}

double GroundContact::unbraked_time(const State& state) const {
  double time = memory_.scar_depth > 0 ? 0 : infinity;
  for (const Shrubs& shrubs : shrubs_) {
    if (time > 0) time = std::min(time, shrubs.time_to_reach(state));
  }
  return time;
}

double GroundContact::braked_step(const State& state) const {
  const double fine = std::min(surroundings_.step, tolerance::fine_step);
  return memory_.scar_depth > 0 ? fine : std::max(Shrubs::longest_step(state, braking_rate(state)), fine);
}

}  // namespace talus
