#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "collision/collider.hpp"
#include "collision/contact.hpp"
#include "collision/forecast.hpp"
#include "collision/neighbourhood.hpp"
#include "motion/arc.hpp"
#include "terrain/terrain.hpp"

namespace talus {

/// Finds the time of impact of one body with everything fixed, by conservative advancement: it advances along
/// an arc only as far as it is certain that nothing touches, and repeats that. High above the ground it
/// advances the bounding sphere. Close to it, it makes a distance query for each pair in a neighbour list.
class Sweep {
 public:
  struct End {
    double time = 0;  ///< on the arc
    State state;
    bool left_map = false;  ///< it fell into a hole or, from GroundContact, crossed the map's edge
  };

  /// `terrain` may be null.
  explicit Sweep(const Terrain* terrain) : terrain_(terrain), neighbourhood_(terrain) {}
  /// Constructs a collider, which the sweep owns.
  template <class Kind, class... Arguments>
  Kind* add(const Arguments&... arguments) {
    return static_cast<Kind*>(colliders_.emplace_back(std::make_unique<Kind>(arguments...)).get());
  }

  /// Starts with a new body, or with the same one in a new place, and finds its contacts there.
  void start(const Body& body, const State& state, Contacts& contacts, const Sinking& sinking = {});

  /// Follows an arc, which must start where the last one ended, up to an impact or for `length` seconds. A
  /// flight also ends where a contact becomes lasting. It updates `contacts` from the start to the end. A
  /// shallow contact that closes more slowly than `impact_threshold` (m/s) is left to the next step.
  End follow(const Arc& arc, double length, Contacts& contacts, double impact_threshold = 0);

  /// Moves back to `state` on the last arc, as when another rock has cut the arc short, and finds the
  /// contacts there. `distance` bounds how far any point of the body is from where the arc ended.
  void go_back(const State& state, double distance, Contacts& contacts);

 private:
  void find_contacts(const State& state, double now, Contacts& contacts);
  bool follows_forecast(const Arc& arc, double length);
  double old_list_holds_until(const Arc& arc, double now, double length, double speed,
                              double acceleration) const;
  void advance_bounding_sphere(const Arc& arc, double length, End& end);
  double sphere_clear_for(const Parabola& centre, double limit);
  double list_features(const Arc& arc, const Motion& motion, double limit, bool lists_around);
  double window_for(const Motion& motion, double limit);
  const std::optional<Plane>& ground_under(const Vec3& centre);
  bool is_in_hole(const Vec3& centre) const;
  double time_of_sinking(const Parabola& centre, double above, double below) const;

  const Terrain* terrain_;
  const Body* body_ = nullptr;
  Neighbourhood neighbourhood_;
  std::vector<std::unique_ptr<Collider>> colliders_;
  Forecast forecast_;         ///< what the list was made for, if that is more than one step
  double greatest_turn_ = 0;  ///< rad that one list covers
  double stride_ = 0;
  Vec2 ground_point_ = Vec2::Constant(no_value);  ///< where ground_under() was last asked
  std::optional<Plane> ground_;
};

}  // namespace talus
