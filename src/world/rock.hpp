#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "collision/convex/hull_graph.hpp"
#include "contact/rest.hpp"
#include "core/prefetch.hpp"
#include "fall/ground_contact.hpp"
#include "fall/ground_stepper.hpp"
#include "motion/soundness.hpp"
#include "world/limits.hpp"
#include "world/types.hpp"

namespace talus::world {

/// What all rocks share at one instant.
struct Conditions {
  Surroundings surroundings;
  MovingGround* moving_ground = nullptr;
  Observer* observer = nullptr;
  ForceField field;

  double substep = 0;  ///< s: the scenario's step, or an equal part of it
  double substeps_a_step = 1;
  limit::LargeIslands large_islands;

  double now = 0;
  double substep_end = 0;  ///< every step of lasting contact ends by then
  double next_sync = 0;    ///< the next sync point, by which every arc ends
  double ground_time = 0;  ///< the time for which the terrain's heights hold
  std::uint64_t sync_count = 0;
  std::vector<std::uint64_t> felled_stems;
  std::map<RockId, NetLoads> net_loads;  ///< by event

  void set_surroundings(const Surroundings& chosen);
  /// The first time after now that is a multiple of this many substeps.
  double next_multiple(double substeps) const;
  double large_island_threshold() const { return large_islands.threshold(substep); }
  bool is_ground_moving() const { return moving_ground != nullptr && moving_ground->is_moving(); }
};

/// One rock of a world. It is either on an arc that has been swept against the ground, or between arcs at the
/// present instant. Only between arcs may its state be changed.
class Rock {
 public:
  Rock(RockId its_id, Body its_body, const HullGraph& its_hull, const Surroundings& surroundings)
      : id(its_id), hull(&its_hull), body(std::move(its_body)), ground_contact(surroundings) {}
  Rock(const Rock&) = delete;
  Rock& operator=(const Rock&) = delete;

  bool is_between_arcs() const { return !is_on_arc_; }
  bool can_break() const { return breaking_energy < infinity; }
  bool is_flying() const { return is_on_arc_ && arc_->is_flight(); }
  /// When its arc ends, or infinity.
  double arc_end() const { return is_on_arc_ ? arc_end_ : infinity; }
  double arc_start() const { return arc_start_; }
  const Arc& arc() const { return *arc_; }
  Vec3 acceleration() const { return is_on_arc_ ? arc_->centre().acceleration : Vec3::Zero(); }
  /// m/s: the greatest speed that rotation gives to any point of its surface. A ball's does not count.
  double rim_speed() const {
    return is_on_arc_ && !body.shape->is_sphere() ? body.radius * arc_->turning().rate : 0;
  }
  State state_at(double time) const;
  /// Brings `state` to that time, and leaves the arc alone.
  void update_state(double time) {
    if (is_on_arc_ && time != state_time_) state = state_at(state_time_ = time);
  }
  /// Call update_state() first. `scratch` holds the state on an integrator's path, where that differs.
  Motion motion(State& scratch) const;

  /// Ends the arc now.
  void end_arc(const Conditions& conditions);
  /// Ends the arc now, and finds the contacts with the ground.
  void interrupt(const Conditions& conditions);
  /// As interrupt(), and lets trees, nets and water act. Returns whether the engine has anything to handle: a
  /// fate, an encounter, or an impact with the ground.
  bool check_events(const Conditions& conditions);
  /// Stops the rock where it is, with the fate `failed`. The engine removes it at its next event.
  void fail();
  /// Drops its cached data about the nearby ground.
  void drop_ground_cache();
  void change_surroundings(const Surroundings& surroundings);
  void place(const State& new_state, double time);

  /// m/s, upwards: the velocity of the ground at one of its contacts.
  double ground_speed(const Contact& contact, const Conditions& conditions) const;
  double ground_rate(const Contact& contact, const Conditions& conditions) const {
    return contact.rate(state) - contact.normal.z() * ground_speed(contact, conditions);
  }
  /// GroundContact::brake_impact(), as seen from the ground where that moves. It notes the blow too.
  double brake_impact();
  bool hits_ground(const Conditions& conditions) const;
  /// m/s: by how much the speed of the ground under it varies.
  double ground_speed_range() const { return ground_speed_range_; }

  /// These start the next arc: a flight, a step alone, or a step in an island. sweep() must follow.
  void fly(const Conditions& conditions);
  void step(const Step& step, const Conditions& conditions);
  void drive(const Drive& drive, double longest, const Conditions& conditions);
  /// Starts an arc with the forces of the last one.
  void continue_arc(const Conditions& conditions);
  /// Tests the new arc against the ground, and shortens it to the time of impact.
  void sweep(const Conditions& conditions);
  bool needs_sweep() const { return needs_sweep_; }

  void wake(double now);
  void fall_asleep();

  void prefetch() const { prefetch_bytes(this, sizeof *this); }
  /// Only what a distance query needs.
  void prefetch_motion() const {
    prefetch_bytes(&state, sizeof state);
    prefetch_bytes(&is_on_arc_, 1);
    prefetch_bytes(&body, sizeof body);
    prefetch_bytes(&arc_, sizeof arc_);
  }
  void prefetch_ground() const {
    prefetch_bytes(ground.data(), std::span(ground).size_bytes());
    prefetch_bytes(warm_start.forces.data(), std::span(warm_start.forces).size_bytes());
  }

  void serialize(auto& archive) {
    archive(state, impact_threshold, in_large_island, on_moving_ground, presses_ground, material, status,
            ground_contact.memory(), warm_start, fate, stems_known_felled_, rest, settling, check_,
            breaking_energy, blow, event);
  }

  State state;
  RockId id;
  /// m/s: the threshold of impact speed. A slower contact is left to the next step. 0 for a rock on its own.
  double impact_threshold = 0;
  bool in_large_island = false;
  bool on_moving_ground = false;
  bool presses_ground = false;
  bool is_anchor = false;  ///< in its last island it stayed asleep, and held the others as the ground does
  bool is_listed_awake = false;
  bool is_listed_due = false;
  /// Its index in the last island or impact that it took part in, and the number of that group.
  std::uint32_t place_in_group = 0;
  std::uint64_t group = 0;
  const HullGraph* hull;
  Body body;
  Material material;
  Status status;
  double breaking_energy = infinity;
  Blow blow;  ///< the hardest so far, if it can break
  std::optional<RockId> event;

  GroundContact ground_contact;
  Contacts ground;       ///< its contacts with the ground, valid between arcs
  WarmStart warm_start;  ///< of its contacts with the ground
  RestWatch rest;
  RestWatch settling;  ///< the same over a longer time and distance, in a pile
  /// Its fate, if it has ended, and the trees and nets that it has met. The engine has yet to handle both.
  std::optional<Fate> fate;
  std::vector<Encounter> encounters;

 private:
  void give_way(const Conditions& conditions);
  void sample_moving_ground(const Conditions& conditions);
  bool is_under_surface(const Conditions& conditions) const;
  void begin(double now, double end);
  State relative_to_ground(const Conditions& conditions) const;

  bool is_on_arc_ = false;
  bool needs_sweep_ = false;
  bool has_ground_cache_ = false;
  bool has_contacts_ = false;  ///< `ground` is up to date
  bool leaves_map_ = false;
  bool is_braked_ = false;
  std::size_t stems_known_felled_ = 0;
  double state_time_ = 0;
  double arc_start_ = 0;
  double arc_end_ = 0;
  double arc_length_ = 0;
  double overshoot_ = 0;  ///< m: how far beyond the point where its last arc was cut short the sweep had gone
  double ground_velocity_ = 0;  ///< m/s, upwards: the lowest velocity of the ground under it
  double ground_speed_range_ = 0;
  ArcCheck check_;
  State end_state_;
  std::optional<Arc> arc_;
};

/// Gives a contact between two rocks its friction and restitution, and notes its depth for both.
void touch(Rock& first, Rock& second, Contact& contact);

}  // namespace talus::world
