#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "contact/contact_solver.hpp"
#include "contact/impact.hpp"

namespace talus {

/// Finds all the impulses of one instant, for one rock on the ground or for many that touch. They never add
/// energy, unless the ground moves. The calls come in the order in which they are listed here.
class ImpactSolver {
 public:
  /// Adds the contacts of the bodies that the impulses have moved so far. Returns whether there were any.
  using Spread = std::function<bool()>;

  void clear();
  /// Bodies are numbered from 0. `state` is read by solve() and changed by apply().
  std::uint32_t add_body(std::uint64_t id, const Body& body, State& state);
  /// Lets the body's impacts report `energy` (J) as lost too, which the ground law has taken already.
  void add_loss(std::uint32_t body, double energy) { members_[body].ground_loss += energy; }
  /// The contact holds its friction and restitution. `ground_speed` is upwards, in m/s.
  void add_ground_contact(std::uint32_t body, const Contact& contact, double ground_speed = 0);
  void add_pair_contact(std::uint32_t first, std::uint32_t second, const Contact& contact);
  /// For a large island: solves less exactly, and leaves contacts slower than `speed` to the next step.
  void set_threshold(double speed) { threshold_ = speed; }

  void solve(const Spread& spread = {});
  /// How many bodies have been solved so far, and the change in the speed (m/s) of any point of one.
  std::size_t solved_bodies() const { return solver_.body_count(); }
  double speed_change(std::uint32_t body) const;
  std::size_t contact_count() const { return contacts_.size(); }

  bool moves(std::uint32_t body) const;
  void apply();
  /// Appends the impacts to report. Contacts too slow to bounce are left out. Contacts of the same two bodies
  /// with the same normal are one impact, at their centre of pressure. One between rocks is listed for each.
  void list(double time, std::vector<Impact>& impacts) const;

  /// All but list(), for one body on ground that stands still. With `is_coarse`, it is solved only as finely
  /// as several bodies are.
  void resolve_alone(const Body& body, State& state, const Contacts& contacts, bool is_coarse = false);

 private:
  struct Member {
    std::uint64_t id;
    const Body* body;
    State* state;
    Twist twist;  ///< its velocities after the impact
    double ground_loss = 0;
    double energy_before = 0;

    /// Twice the kinetic energy, as a bilinear form.
    double mass_product(const Twist& one, const Twist& other) const {
      return body->mass * one.velocity.dot(other.velocity) +
             one.spin.dot(body->momentum_from(state->rotation, other.spin));
    }
  };
  struct ImpactContact {
    Constraint constraint;
    double rate;  ///< m/s before the impact; negative while it closes
    double restitution;
    Counterpart counterpart;
    std::uint64_t other;
    double normal_impulse = 0;

    bool bounces() const { return rate < -tolerance::bounce_speed; }
  };

  void fill_solver(bool rebounds);
  bool try_single_contact(const Spread& spread);
  void solve_together(bool rebounds, const Spread& spread);
  bool has_missed_contact() const;
  void blend_result(double share);
  double energy_ratio() const;
  void limit_energy();

  double threshold_ = 0;
  bool is_elastic_ = false;
  bool is_coarse_ = false;
  bool touches_ground_ = false;
  bool has_moving_ground_ = false;
  double closing_speed_ = 0;
  std::vector<Member> members_;
  std::vector<ImpactContact> contacts_;
  ContactSolver solver_;
};

}  // namespace talus
