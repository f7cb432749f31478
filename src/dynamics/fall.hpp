#pragma once

#include <cstdint>
#include <optional>

#include "dynamics/arc.hpp"
#include "dynamics/contact_solver.hpp"
#include "dynamics/footing.hpp"
#include "dynamics/ground_stepper.hpp"
#include "dynamics/lasting_contact.hpp"
#include "dynamics/soundness.hpp"

namespace talus {

/// Sees a fall as it happens, and cannot change it.
class FallObserver {
 public:
  virtual ~FallObserver() = default;
  /// The body followed `arc` from `time` for `length` seconds, to `end`.
  virtual void on_arc(double time, const Arc& arc, double length, const State& end) = 0;
  /// Each contact holds its impulse.
  virtual void on_impact(double time, const State& before, const State& after, const Contacts& contacts) = 0;
  /// With a tree or a net.
  virtual void on_encounter(double /*time*/, const Encounter& /*encounter*/) {}
};

enum class Ending : std::uint8_t { at_rest, left_map, out_of_time, caught, failed };

struct FallResult {
  Ending ending = Ending::out_of_time;
  double time = 0;
  State state;
  double max_penetration = 0;  ///< m: the deepest that any contact was
};

/// One body's way over the ground: flight, impacts, lasting contact and rest. It keeps its memory from one
/// fall to the next, and nothing else.
class Fall {
 public:
  explicit Fall(const Surroundings& surroundings) : surroundings_(surroundings), footing_(surroundings) {}

  /// Each `scatter` lays the ground's stones anew. A body whose numbers fail ends where it was last known.
  FallResult run(const Body& body, const State& start, double duration, FallObserver& observer,
                 std::uint64_t scatter = 0);

  /// The same piece by piece. Each advance is one impact if it is due, then one step or one flight.
  void start(const Body& body, const State& start, FallObserver& observer, std::uint64_t scatter = 0);
  std::optional<Ending> advance(double duration, FallObserver& observer);
  const State& state() const { return now_.state; }
  const Contacts& contacts() const { return contacts_; }

  /// The height of the centre of mass at which a body that is lowered without turning first touches the
  /// ground.
  double touching_height(const Body& body, const Vec2& place, const Quat& orientation) {
    return footing_.touching_height(body, place, orientation);
  }
  /// The same, but the body comes from above the obstacles, and they count.
  double landing_height(const Body& body, const Vec2& place, const Quat& orientation) {
    return footing_.landing_height(body, place, orientation);
  }
  bool is_in_obstacle(const Body& body, const State& state) const {
    return footing_.is_in_obstacle(body, state);
  }

 private:
  /// Where the body was when it last had moved by a skin.
  struct Anchor {
    double time = 0;
    Vec3 position;
    Quat orientation;
  };

  std::optional<Ending> fly(double duration, FallObserver& observer);
  bool give_way(FallObserver& observer);
  void resolve_impact(FallObserver& observer);
  bool is_at_rest(const Step& step);
  std::optional<Ending> follow(const Arc& arc, double length, double duration, FallObserver& observer,
                               bool is_braked = false);

  Surroundings surroundings_;
  Footing footing_;
  ContactSolver solver_;
  GroundStepper stepper_;
  LastingContact lasting_;
  Contacts contacts_;

  const Body* body_ = nullptr;
  FallResult now_;
  Anchor anchor_;
  ArcCheck check_;
};

}  // namespace talus
