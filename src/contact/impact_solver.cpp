#include "contact/impact_solver.hpp"

#include <algorithm>
#include <cmath>

#include "collision/contact_kinematics.hpp"
#include "motion/gap.hpp"

namespace talus {
namespace {

// The solver's residual, as a share of the closing speed, and its passes. An elastic impact needs a far
// smaller residual, since any error shows as a change of energy. One rock alone can afford a small one.
constexpr double elastic_residual = 1e-11;
constexpr double lone_residual = 1e-9;
constexpr int fine_passes = 200;
constexpr double coarse_residual = 1e-5;
constexpr int coarse_passes = 40;
// In a large island the next step finishes the work. This residual is a share of the threshold.
constexpr int large_island_passes = 20;
constexpr double large_island_residual = 0.2;

// A ratio of energies above this is more than round-off.
constexpr double energy_gain = 1 + 1e-12;

}  // namespace

void ImpactSolver::clear() {
  threshold_ = closing_speed_ = 0;
  is_elastic_ = is_coarse_ = touches_ground_ = has_moving_ground_ = false;
  members_.clear();
  contacts_.clear();
}

std::uint32_t ImpactSolver::add_body(std::uint64_t id, const Body& body, State& state) {
  members_.push_back({id, &body, &state, {state.velocity, state.spin}});
  return static_cast<std::uint32_t>(members_.size() - 1);
}

void ImpactSolver::add_ground_contact(std::uint32_t body, const Contact& contact, double ground_speed) {
  const Vec3 bias(0, 0, -ground_speed);
  touches_ground_ = true;
  has_moving_ground_ = has_moving_ground_ || ground_speed != 0;
  contacts_.push_back(
      {{body, ground_body, contact.arm, Vec3::Zero(), contact.normal, contact.friction, bias, Vec3::Zero()},
       contact.rate(*members_[body].state) + contact.normal.dot(bias),
       contact.restitution,
       contact.counterpart,
       contact.other});
}

void ImpactSolver::add_pair_contact(std::uint32_t first, std::uint32_t second, const Contact& contact) {
  const State& one = *members_[first].state;
  const State& other = *members_[second].state;
  contacts_.push_back({{first, second, contact.arm, second_arm(one, other, contact), contact.normal,
                        contact.friction, Vec3::Zero(), Vec3::Zero()},
                       opening_rate(one, other, contact),
                       contact.restitution,
                       Counterpart::rock,
                       members_[second].id});
}

void ImpactSolver::resolve_alone(const Body& body, State& state, const Contacts& contacts, bool is_coarse) {
  clear();
  is_coarse_ = is_coarse;
  add_body(0, body, state);
  for (const Contact& contact : contacts) add_ground_contact(0, contact);
  solve();
  apply();
}

void ImpactSolver::solve(const Spread& spread) {
  const bool is_single = try_single_contact(spread);
  if (!is_single) solve_together(true, spread);
  blend_result(1);
  if (!is_single && !has_moving_ground_ && energy_ratio() > energy_gain) limit_energy();
}

double ImpactSolver::speed_change(std::uint32_t body) const {
  const Member& member = members_[body];
  const Twist& twist = solver_.twist(body);
  return (twist.velocity - member.state->velocity).norm() +
         member.body->radius * (twist.spin - member.state->spin).norm();
}

/// Gives the solver the bodies and contacts that it lacks. With `rebounds`, each contact that is fast enough
/// to bounce gets Newton's law of restitution.
void ImpactSolver::fill_solver(bool rebounds) {
  for (std::size_t i = solver_.body_count(); i < members_.size(); ++i) {
    const Body& body = *members_[i].body;
    const State& state = *members_[i].state;
    solver_.add_body({1 / body.mass, body.inverse_inertia(state.rotation)}, {state.velocity, state.spin});
  }
  for (std::size_t i = solver_.contact_count(); i < contacts_.size(); ++i) {
    const ImpactContact& contact = contacts_[i];
    Constraint constraint = contact.constraint;
    if (rebounds && contact.bounces())
      constraint.bias += contact.restitution * contact.rate * constraint.normal;
    is_elastic_ = is_elastic_ || contact.restitution == 1;
    closing_speed_ = std::max(closing_speed_, -contact.rate);
    solver_.add_contact(constraint);
  }
}

/// Tries the law for one contact point. It holds if only one closes, and its impulse closes no other.
bool ImpactSolver::try_single_contact(const Spread& spread) {
  const double speed = std::max(threshold_, tolerance::lasting_speed);
  const auto closes = [&](const ImpactContact& contact) { return contact.rate < -speed; };
  if (std::ranges::count_if(contacts_, closes) != 1) return false;
  const auto closing = std::ranges::find_if(contacts_, closes);
  const auto index = static_cast<std::size_t>(closing - contacts_.begin());
  const double restitution = closing->bounces() ? closing->restitution : 0;
  solver_.clear();
  fill_solver(false);
  solver_.bounce(index, restitution);
  if (spread && spread()) fill_solver(false);
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    if (i != index && solver_.rate(i) < -speed) return false;
  }
  return true;
}

void ImpactSolver::solve_together(bool rebounds, const Spread& spread) {
  solver_.clear();
  do {
    fill_solver(rebounds);
    if (threshold_ > 0) {
      solver_.solve(large_island_residual * threshold_, large_island_passes);
    } else if (is_elastic_ || (members_.size() == 1 && !is_coarse_)) {
      solver_.solve((is_elastic_ ? elastic_residual : lone_residual) * closing_speed_, fine_passes);
    } else {
      solver_.solve(coarse_residual * closing_speed_, coarse_passes);
    }
    if (has_missed_contact()) solver_.solve_with_fixed_friction();
  } while (spread && spread());
}

/// Whether a fast contact between two rocks has kept most of its closing speed. Where strong friction jams a
/// rock on the ground, the passes can go in a cycle and end with no impulse at all.
bool ImpactSolver::has_missed_contact() const {
  const double speed = std::max(threshold_, tolerance::bounce_speed);
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    const ImpactContact& contact = contacts_[i];
    if (contact.counterpart == Counterpart::rock && contact.rate < -speed &&
        solver_.rate(i) < std::min(-speed, contact.rate / 2))
      return true;
  }
  return false;
}

/// Blends the solver's result into the result so far. A `share` of 1 replaces it.
void ImpactSolver::blend_result(double share) {
  for (std::uint32_t member = 0; member < members_.size(); ++member) {
    Twist& twist = members_[member].twist;
    const Twist& found = solver_.twist(member);
    twist = {found.velocity + (1 - share) * (twist.velocity - found.velocity),
             found.spin + (1 - share) * (twist.spin - found.spin)};
  }
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    contacts_[i].normal_impulse += share * (solver_.normal_impulse(i) - contacts_[i].normal_impulse);
  }
}

/// The kinetic energy of the result, divided by that before the impact.
double ImpactSolver::energy_ratio() const {
  double before = 0;
  double after = 0;
  for (const Member& member : members_) {
    before += member.body->kinetic_energy(*member.state);
    after += member.mass_product(member.twist, member.twist) / 2;
  }
  return after > 0 ? after / before : 0;
}

/// Newton's law with friction can add energy, and the inelastic solution cannot. This blends the first
/// towards the second until no energy is added. Every such blend stays within the friction cones and lets no
/// contact close.
void ImpactSolver::limit_energy() {
  solve_together(false, {});
  double spare = 0;
  double rate = 0;
  double curvature = 0;
  for (std::uint32_t index = 0; index < members_.size(); ++index) {
    const Member& member = members_[index];
    const Twist& inelastic = solver_.twist(index);
    const Twist rebound{member.twist.velocity - inelastic.velocity, member.twist.spin - inelastic.spin};
    spare += member.body->kinetic_energy(*member.state) - member.mass_product(inelastic, inelastic) / 2;
    rate -= member.mass_product(inelastic, rebound);
    curvature -= member.mass_product(rebound, rebound);
  }
  blend_result(1 - std::min(1.0, first_zero(std::max(0.0, spare), rate, curvature)));

  // A solution that has not converged may still gain. Off the ground, scaling it would change the momentum.
  const double ratio = energy_ratio();
  if (!touches_ground_ || ratio <= energy_gain) return;
  const double share = 1 / std::sqrt(ratio);
  for (Member& member : members_) member.twist = {share * member.twist.velocity, share * member.twist.spin};
}

bool ImpactSolver::moves(std::uint32_t body) const {
  const Member& member = members_[body];
  return member.twist.velocity != member.state->velocity || member.twist.spin != member.state->spin;
}

void ImpactSolver::apply() {
  for (Member& member : members_) {
    State& state = *member.state;
    member.energy_before = member.body->kinetic_energy(state);
    state.velocity = member.twist.velocity;
    state.momentum += member.body->momentum_from(state.rotation, member.twist.spin - state.spin);
    state.spin = member.twist.spin;
  }
}

void ImpactSolver::list(double time, std::vector<Impact>& impacts) const {
  for (auto first = contacts_.begin(); first != contacts_.end(); ++first) {
    const Constraint& constraint = first->constraint;
    const auto is_alike = [&](const ImpactContact& other) {
      return other.constraint.first == constraint.first && other.constraint.second == constraint.second &&
             (other.constraint.normal - constraint.normal).squaredNorm() < 1e-10;
    };
    const auto is_listed = [&](const ImpactContact& other) { return other.bounces() && is_alike(other); };
    if (!first->bounces() || std::any_of(contacts_.begin(), first, is_listed)) continue;
    double impulse = 0;
    Vec3 moment = Vec3::Zero();
    for (const ImpactContact& contact : contacts_) {
      if (!is_alike(contact)) continue;
      impulse += contact.normal_impulse;
      moment += contact.normal_impulse * contact.constraint.first_arm;
    }
    if (impulse <= 0) continue;
    const Member& own = members_[constraint.first];
    const Vec3 point = own.state->position + moment / impulse;
    const auto add = [&](const Member& member, std::uint64_t other, const Vec3& normal) {
      impacts.push_back({time, member.id, first->counterpart, other, point, normal, impulse,
                         member.energy_before + member.ground_loss,
                         member.body->kinetic_energy(*member.state)});
    };
    add(own, first->other, constraint.normal);
    if (constraint.second != ground_body) add(members_[constraint.second], own.id, -constraint.normal);
  }
}

}  // namespace talus
