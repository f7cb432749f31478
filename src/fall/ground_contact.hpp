#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collision/primitive_sweep.hpp"
#include "collision/sweep.hpp"
#include "contact/impact.hpp"
#include "contact/step_solver.hpp"
#include "ground/slip.hpp"
#include "motion/integrator.hpp"
#include "protection/cover.hpp"
#include "protection/tree.hpp"

namespace talus {

struct Obstacles;
class ObstacleSweep;

struct Surroundings {
  const Terrain* terrain = nullptr;  ///< only a world may have none
  std::span<const Ground> grounds;   ///< indexed by the terrain's zones
  double gravity = 0;
  double step = 0;  ///< s: the longest step of lasting contact, and of stepped flight
  Integrator integrator = Integrator::exact;
  const Cover* cover = nullptr;
  const Obstacles* obstacles = nullptr;
  std::span<const Ground> obstacle_grounds;  ///< the surface of each obstacle
  std::uint64_t seed = 0;                    ///< for what is random in a ground law
};

/// The state that one body's earlier contacts have left in the ground laws, the nets and the stems.
struct GroundMemory {
  Slippage slippage;
  double scar_depth = 0;  ///< m; 0 outside a soft layer
  double scar_drag = 0;
  bool is_caught = false;
  PrimitiveFilter stones;
  PrimitiveFilter stems;
  std::vector<StemDamage> stem_damage;
  std::vector<NetPassage> nets;
  Breach breach;
  Vec3 lingers_at = Vec3::Zero();
  double lingering = 0;  ///< s for which it has stayed within its radius of there

  void serialize(auto& archive) {
    archive(slippage, scar_depth, scar_drag, is_caught, stones.layout, stones.ignored, stems.layout,
            stems.ignored, stem_damage, nets, breach, lingers_at, lingering);
  }
};

/// Connects one body to everything that is fixed to the map. A Sweep finds the contacts, src/ground gives
/// their laws, and src/protection the effect of nets, stems and shrubs. This class calls them in order. An
/// engine passes each arc to follow(), commit() and give_way(), and then solves the remaining contacts.
class GroundContact {
 public:
  explicit GroundContact(const Surroundings& surroundings);

  /// Starts with a new body, and finds its contacts. Bodies with the same `layout` meet the same stones,
  /// stems and patches of ground. Each ignores the stones under its start, and the stems that it overlaps
  /// there.
  void start(const Body& body, const State& state, Contacts& contacts, std::uint64_t layout);
  /// As start(), for a piece of a rock that had this memory.
  void start_piece(const Body& body, const State& state, Contacts& contacts, GroundMemory memory);
  /// As start(), but it keeps the memory: after loading a checkpoint, or when the ground has moved.
  void resume(const Body& body, const State& state, Contacts& contacts);
  GroundMemory& memory() { return memory_; }
  const GroundMemory& memory() const { return memory_; }

  /// The height of the centre of mass at which a body, lowered without turning, first touches the terrain.
  /// Stones, stems and obstacles do not count. Call start() or resume() afterwards.
  double touching_height(const Body& body, const Vec2& place, const Quat& orientation);
  /// The same, but the body comes from above the obstacles, and they count.
  double landing_height(const Body& body, const Vec2& place, const Quat& orientation);
  bool is_in_obstacle(const Body& body, const State& state) const;

  /// As Sweep::follow(), but it also ends at a net and at the map's edge. It leaves the memory unchanged.
  Sweep::End follow(const Arc& arc, double length, Contacts& contacts, double impact_threshold = 0);
  void go_back(const State& state, double distance, Contacts& contacts) {
    sweep_.go_back(state, distance, contacts);
    label_earthworks(state, contacts);
  }
  /// Records that the body has followed `arc` for `time` seconds, and whether it pressed on the ground.
  void commit(const Arc& arc, double time, bool presses);
  /// Lets nets act, stems break, stones give way, and scars open or close. Returns the encounters that are
  /// not yet reported.
  std::span<const Encounter> give_way(State& state, Contacts& contacts, const NetLoads* loads = nullptr);
  /// Whether give_way() would let a net brake the body.
  bool is_at_net() const;
  bool is_caught() const { return memory_.is_caught; }
  /// Removes a stem for this body, and its contacts.
  void remove_stem(std::uint64_t id, Contacts& contacts);

  bool lands_in_water(const State& state, const Contacts& contacts) const;
  /// Sets each contact's friction and restitution, as they will be after `travel` more metres of ploughing.
  /// Returns the greatest drag and rolling resistance of the grounds that the body touches.
  Resistance apply_ground_laws(const State& state, Contacts& contacts, double travel);
  /// The drag (1/s) on a body that touches only other rocks, by the law of the ground under its centre.
  double drag_on_rocks(const State& state) const;
  /// Before an impact: the hardest blow among the contacts. Wood breaks no rock.
  Blow blow(const State& state, const Contacts& contacts) const;
  /// Before an impact: sets each contact's friction and restitution, and lets the ground take speed and spin.
  /// Returns the energy (J) that it took.
  double brake_impact(State& state, Contacts& contacts);

  /// The acceleration (m/s2) from a scar and from shrubs over `length` seconds, by the implicit Euler method.
  Vec3 braking(const State& state, double length) const;
  /// The time for which a flight from `state` is certain not to be braked. If 0, use braked_step().
  double unbraked_time(const State& state) const;
  /// The longest step of flight (s) that follows the braking accurately.
  double braked_step(const State& state) const;

 private:
  /// What the nets would do on a stretch of an arc. commit() takes it over if the body goes just so far.
  struct NetTrial {
    Vec3 position = Vec3::Zero();  ///< this and the velocity tell which arc it was
    Vec3 velocity = Vec3::Zero();
    double length = no_value;
    std::vector<NetPassage> passages;
    std::vector<Encounter> encounters;
  };

  double try_nets(const Arc& arc, double length);
  const Ground& ground_at(const State& state, const Contact& contact) const;
  Touch touch_of(const Ground& ground, const State& state, double travel = 0) const;
  bool pushes_stone_away(const Contact& hit, State& state);
  double lower(const Body& body, const Vec2& place, const Quat& orientation, double top);
  void label_earthworks(const State& state, Contacts& contacts) const;
  bool stem_holds(const Contact& hit, State& state, const Contacts& contacts);
  void update_scar(const State& state, Contacts& contacts);
  void sink_by(double depth, const State& state, Contacts& contacts);
  double braking_rate(const State& state) const;

  Surroundings surroundings_;
  Sweep sweep_;
  bool may_meet_water_;
  PrimitiveSweep* stones_ = nullptr;  ///< the sweep owns these three
  PrimitiveSweep* stems_ = nullptr;
  ObstacleSweep* obstacles_ = nullptr;
  std::span<const Net> nets_;
  std::span<const Shrubs> shrubs_;
  Sinking soft_;  ///< the zones of the law "scar"
  bool has_scars_ = false;

  const Body* body_ = nullptr;
  GroundMemory memory_;
  NetTrial net_trial_;
  std::vector<Encounter> encounters_;
  std::size_t reported_ = 0;  ///< how many of the encounters give_way() has returned
};

}  // namespace talus
