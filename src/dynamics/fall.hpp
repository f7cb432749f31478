#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "dynamics/arc.hpp"
#include "dynamics/contact_solver.hpp"
#include "dynamics/ground_law.hpp"
#include "dynamics/integrator.hpp"
#include "dynamics/lasting_contact.hpp"
#include "dynamics/sweep.hpp"
#include "terrain/terrain.hpp"

namespace talus {

struct Surroundings {
  const Terrain* terrain = nullptr;
  std::span<const Ground> grounds;  ///< indexed by the terrain's zones
  double gravity = 0;
  double step = 0;  ///< s: the longest step of lasting contact, and of stepped flight
  Stepping stepping = Stepping::exact;
};

/// Sees a fall as it happens, and cannot change it.
class FallObserver {
 public:
  virtual ~FallObserver() = default;
  /// The body followed `arc` from `time` for `length` seconds, to `end`.
  virtual void on_arc(double time, const Arc& arc, double length, const State& end) = 0;
  /// Each contact holds its impulse.
  virtual void on_impact(double time, const State& before, const State& after, const Contacts& contacts) = 0;
};

enum class Ending : std::uint8_t { at_rest, left_map, out_of_time };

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
  explicit Fall(const Surroundings& surroundings)
      : surroundings_(surroundings), sweep_(*surroundings.terrain) {}

  /// Throws std::runtime_error if the numbers fail.
  FallResult run(const Body& body, const State& start, double duration, FallObserver& observer);

  /// The height of the centre of mass at which a body that is lowered without turning first touches the
  /// ground.
  double touching_height(const Body& body, const Vec2& place, const Quat& orientation);

 private:
  /// Where the body was when it last had moved by a skin.
  struct Anchor {
    double time = 0;
    Vec3 position;
    Quat orientation;
  };

  std::optional<Ending> advance(double duration, FallObserver& observer);
  bool lands_in_water() const;
  void resolve_impact(FallObserver& observer);
  std::optional<Step> plan_step(double time_left);
  Resistance read_ground(Contacts& contacts, double slippage);
  const Ground& ground_at(const Contact& contact) const;
  bool cannot_afford(const Step& step) const;
  void halt();
  bool is_at_rest(const Step& step);
  std::optional<Ending> follow(const Arc& arc, double length, double duration, FallObserver& observer);

  Surroundings surroundings_;
  Sweep sweep_;
  ContactSolver solver_;
  LastingContact lasting_;
  Contacts contacts_;
  Contacts lasting_contacts_;

  const Body* body_ = nullptr;
  FallResult now_;
  Anchor anchor_;
  double slippage_ = 0;    ///< m: the s of the law "slip"
  double forgetting_ = 0;  ///< 1/s: its beta, on the ground that was last touched; 0 on other ground
};

}  // namespace talus
