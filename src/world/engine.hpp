#pragma once

#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/event_queue.hpp"
#include "world/broad_phase.hpp"
#include "world/impact_group.hpp"
#include "world/island_builder.hpp"
#include "world/island_solver.hpp"
#include "world/rock.hpp"
#include "world/types.hpp"
#include "world/workers.hpp"

namespace talus::world {

/// Moves many rocks together (docs/world.md). Each rock follows a chain of arcs: flights, and steps of
/// lasting contact.
///
/// At the start of each substep, the rocks in lasting contact are sorted into islands, and the contact solver
/// gives each a new arc. The broad phase and the narrow phase find how long each pair of arcs is sure to stay
/// apart (conservative advancement). In between, events come from the event queue in the order of time: an
/// arc ends, a rock leaves its bounding box, or a pair is due for a distance query, which may find an impact.
///
/// Reading an engine never changes the motion, and neither does advancing it in more or fewer calls, or on
/// more or fewer threads. Every change takes effect at time().
class Engine {
 public:
  explicit Engine(const Settings& settings);

  double time() const { return time_; }
  /// Handles all that happens before `time`. Time in which all rocks sleep costs nothing.
  void advance_to(double time) { advance(time, false); }
  /// Goes just past the next instant with an impact, or else to `time`. Returns whether there was one.
  bool advance_to_impact(double time) { return advance(time, true); }
  /// One of the two above, as `stops_at_impact` chooses. All three also stop at the instant when rocks break.
  bool advance(double time, bool stops_at_impact);
  /// The rocks that have just had a blow that breaks them. Unless the caller puts pieces in a rock's place,
  /// it goes on whole, and never breaks.
  std::vector<RockId> take_broken() { return std::exchange(broken_, {}); }
  const Blow& blow(RockId id) const { return rocks_[id]->blow; }
  const GroundMemory& memory(RockId id) const { return rocks_[id]->ground_contact.memory(); }

  /// The caller chooses ids, which index a table. The body's shape must outlive the engine.
  void add(RockId id, const Body& body, const Material& material, const State& state,
           const Kinship& kinship = {});
  /// Wakes the rocks that touched it.
  void remove(RockId id) { take_out(*rocks_[id], Phase::absent); }
  /// Removes a rock, and gives it the fate `failed`.
  void fail(RockId id);
  void set_state(RockId id, const State& state);
  /// `impulse` is in N s, and `arm` runs from the centre of mass.
  void apply_impulse(RockId id, const Vec3& impulse, const Vec3& arm);
  void set_material(RockId id, const Material& material);
  /// An empty function removes the field. No rock sleeps while there is one.
  void set_force_field(ForceField field);
  /// Changes gravity, the step, the integrator or the ground classes, but not the terrain. All rocks wake.
  void set_surroundings(const Surroundings& surroundings);
  /// Starts a move of the ground, and wakes the rocks over it. A jump may bury a rock: the caller lifts it.
  void move_ground(const GroundMove& move);
  /// Makes a sync point now: ends all arcs, so that the observer has seen every path up to time(), and drops
  /// the caches that a saved world would lack. This changes the round-off of the later motion.
  void synchronise();

  /// One more than the greatest id so far.
  RockId id_limit() const { return static_cast<RockId>(rocks_.size()); }
  Status status(RockId id) const { return id < id_limit() && rocks_[id] ? rocks_[id]->status : Status{}; }
  /// These two need a rock that has been added. One that is gone keeps its last state.
  const Body& body(RockId id) const { return rocks_[id]->body; }
  State state(RockId id) const { return rocks_[id]->state_at(time_); }
  /// Whether nothing moves, so that nothing will happen without a change.
  bool is_still() const { return awake_count_ == 0; }
  /// The rocks, in ascending order, that a body in this state would overlap by more than tolerance::skin.
  std::vector<RockId> overlapping(const Body& body, const State& state) const;
  /// Whether two bodies would overlap by more than tolerance::skin in these states.
  bool would_overlap(const Body& body, const State& state, const Body& other, const State& there) const;
  bool is_free(const Body& body, const State& state) const { return overlapping(body, state).empty(); }
  /// The rocks, in ascending order, whose bounding spheres reach into `box` now.
  std::vector<RockId> rocks_within(const Box3& box) const;
  /// Lists each contact once. One between two rocks is given for the rock with the lower id.
  std::vector<TouchPoint> touch_points() const;

  /// The next sync point, at which the world can be saved: every 128 steps, and whenever all rocks sleep.
  double next_sync_point() const { return is_at_sync_point_ ? time_ : conditions_.next_sync; }
  /// Saves or loads the engine, at a sync point. The caller saves the terrain, its moves and the force field.
  /// Loading needs a new engine with the same settings, and `body_of` to give each rock's body again.
  template <class Archive>
  void serialize(Archive& archive, const std::function<Body(RockId)>& body_of);

 private:
  /// A distance query that is waiting to be run.
  struct Query {
    PairId pair;
    double horizon;  ///< s until one of the two arcs ends
    double safe;     ///< s for which no contact can be missed; negative if there is an impact now
  };

  // Substeps and events
  double next_substep() const;
  void start_substep();
  void collect_due();
  void finish_arc(Rock& rock);
  void handle_pair_event(PairId pair);
  void renew_box(Rock& rock);
  bool handle_encounters(Rock& rock);
  void resolve_impact(std::span<Rock* const> rocks);

  // Islands
  void replan(std::span<Rock* const> rocks, bool in_large_island);
  bool build_islands(std::span<Rock* const> seeds, bool allows_large);
  void list_near(std::span<Rock* const> rocks);
  void add_lasting_pairs(bool allows_anchors);
  bool stays_asleep(const Rock& rock, const Rock& neighbour, const NarrowPhasePair& pair,
                    bool is_lasting) const;
  void solve_islands();

  // Predicting the next events
  void start_arcs(std::span<Rock* const> rocks);
  void schedule(Rock& rock);
  void update_pair(PairId pair);
  void run_queries();
  void schedule(PairId pair, double time);

  const HullGraph& hull_of(const Shape& shape) const {
    return hulls_.try_emplace(&shape, shape).first->second;
  }
  Contacts contacts_between(const Body& first, const State& first_state, const Body& second,
                            const State& second_state) const;
  void take_out(Rock& rock, Phase phase);
  void disturb(Rock& rock);
  void disturb_within(const Box3& box, const std::function<bool(const Rock&)>& is_affected = {});
  void wake(Rock& rock);
  void list_as_due(Rock& rock);
  void report(const Impact& impact);
  Rock& first_of(PairId pair) { return *rocks_[broad_phase_.cache(pair).first]; }
  Rock& second_of(PairId pair) { return *rocks_[broad_phase_.cache(pair).second]; }

  Conditions conditions_;
  double time_ = 0;
  bool is_at_sync_point_ = true;
  bool is_disturbed_ = false;  ///< a rock was changed, so a substep must start at once
  bool has_had_impact_ = false;
  std::vector<RockId> broken_;

  std::vector<std::unique_ptr<Rock>> rocks_;
  mutable std::map<const Shape*, HullGraph> hulls_;  ///< built on first use
  std::vector<Rock*> awake_;                         ///< may also hold rocks that have since fallen asleep
  std::size_t awake_count_ = 0;
  std::vector<Rock*> due_;  ///< the rocks that need a new arc at the next substep, and some stale entries
  BroadPhase broad_phase_;
  /// Two queues, since in one the order of ties between rocks and pairs would depend on the ids' values.
  EventQueue rock_queue_;
  EventQueue pair_queue_;

  Workers workers_;
  std::vector<IslandSolver> island_solvers_;
  ImpactGroup impact_group_;
  IslandBuilder island_builder_;
  std::uint64_t groups_ = 0;  ///< numbers the sets of rocks that are solved together
  std::uint64_t stamp_ = 0;   ///< numbers the passes over pairs, so that each pass takes a pair once

  // Scratch space, kept so that a step allocates nothing.
  std::vector<Rock*> seeds_;
  std::vector<Rock*> renewed_;
  std::vector<std::uint8_t> flags_;
  std::vector<PairId> near_;
  std::vector<PairId> made_;
  std::vector<PairId> ended_;
  std::vector<Query> queries_;
};

}  // namespace talus::world
