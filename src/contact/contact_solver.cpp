#include "contact/contact_solver.hpp"

#include <algorithm>

#include "contact/sliding_solver.hpp"
#include "contact/sticking_solver.hpp"
#include "core/math.hpp"
#include "motion/tolerances.hpp"

namespace talus {
namespace {

// Gauss-Seidel carries a load through a body in about as many passes as the ratio of their masses. So a
// pebble that is squeezed under a boulder gets extra inertia, up to this share of the boulder's mass.
constexpr double least_mass_share = 1.0 / 30;
// With strong friction, sliding contacts can pass the load back and forth without converging. So after this
// many passes, each update is halved (under-relaxation).
constexpr int full_passes = 40;
constexpr int most_rolling_corrections = 4;
// m/s. A contact that was left closing any faster would count as a new impact.
constexpr double least_closing = tolerance::lasting_speed / 2;

/// The inverse effective mass: the change of a contact point's velocity for each unit of impulse, in `axes`.
Mat3 inverse_effective_mass(const InverseMass& inverse, const Vec3& arm, const Mat3& axes) {
  Mat3 levers;
  for (int k = 0; k < 3; ++k) levers.row(k) = arm.cross(axes.row(k).transpose());
  const Mat3 spins = inverse.inverse_inertia * levers.transpose();
  Mat3 matrix;
  for (int i = 0; i < 3; ++i) {
    for (int k = 0; k <= i; ++k) matrix(k, i) = matrix(i, k) = levers.row(i).dot(spins.col(k));
    matrix(i, i) += inverse.inverse_mass;
  }
  return matrix;
}

/// A bound on the spin from a unit angular impulse: the greatest row sum (Gershgorin). It is exact for a
/// ball.
double greatest_inverse_moment(const InverseMass& inverse) {
  return inverse.inverse_inertia.cwiseAbs().rowwise().sum().maxCoeff();
}

}  // namespace

void ContactSolver::clear() {
  bodies_.clear();
  rows_.clear();
  lone_.clear();
  rolling_rows_.clear();
  tick_ = 0;
  least_inverse_mass_ = infinity;
  greatest_inverse_mass_ = 0;
}

void ContactSolver::add_body(const InverseMass& inverse, const Twist& twist) {
  make_rows();
  unpushed_ = twist;
  bodies_.push_back({twist, inverse});
  if (inverse.inverse_mass == 0) return;
  least_inverse_mass_ = std::min(least_inverse_mass_, inverse.inverse_mass);
  greatest_inverse_mass_ = std::max(greatest_inverse_mass_, inverse.inverse_mass);
}

template <class Points>
FrictionCone ContactSolver::cone_of(const Points& contact, const Mat3& axes) const {
  Mat3 matrix = inverse_effective_mass(bodies_[contact.first].inverse, contact.first_arm, axes);
  if (contact.second != ground_body)
    matrix += inverse_effective_mass(bodies_[contact.second].inverse, contact.second_arm, axes);
  return FrictionCone(matrix);
}

void ContactSolver::add_contact(const Constraint& constraint) {
  const auto reach = [&](std::uint32_t body, const Vec3& arm) {
    bodies_[body].reach_squared = std::max(bodies_[body].reach_squared, arm.squaredNorm());
  };
  reach(constraint.first, constraint.first_arm);
  if (constraint.second != ground_body) reach(constraint.second, constraint.second_arm);
  if (bodies_.size() == 1 && rows_.empty()) {
    lone_.push_back(constraint);
  } else {
    add_row(constraint);
  }
}

void ContactSolver::make_rows() {
  for (const Constraint& constraint : lone_) add_row(constraint);
  lone_.clear();
}

void ContactSolver::add_row(const Constraint& constraint) {
  const Mat3 axes = contact_axes(constraint.normal);
  rows_.push_back({constraint.first, constraint.second, 0, constraint.friction, axes * constraint.impulse,
                   axes * constraint.bias, constraint.first_arm, constraint.second_arm, axes,
                   cone_of(constraint, axes)});
}

void ContactSolver::add_rolling(std::uint32_t body, std::size_t contacts, double arm, const Vec3& impulse) {
  rolling_rows_.push_back({body, contact_count() - contacts, contact_count(), arm,
                           greatest_inverse_moment(bodies_[body].inverse), impulse});
}

inline Vec3 ContactSolver::velocity(const Row& row) const {
  const Twist& first = bodies_[row.first].twist;
  Vec3 relative = first.velocity + first.spin.cross(row.first_arm);
  if (row.second != ground_body) {
    const Twist& second = bodies_[row.second].twist;
    relative -= second.velocity + second.spin.cross(row.second_arm);
  }
  return row.axes * relative + row.bias;
}

double ContactSolver::rate(std::size_t contact) const {
  if (!rows_.empty()) return velocity(rows_[contact]).x();
  const Constraint& constraint = lone_[contact];
  return constraint.normal.dot(velocity_of(constraint, twist(0)));
}

inline void ContactSolver::apply_alone(const Constraint& constraint) {
  SolverBody& body = bodies_.front();
  body.twist.velocity += body.inverse.inverse_mass * constraint.impulse;
  body.twist.spin += body.inverse.inverse_inertia * constraint.first_arm.cross(constraint.impulse);
}

inline void ContactSolver::apply(const Row& row, const Vec3& impulse) {
  const Vec3 push = row.axes.transpose() * impulse;
  SolverBody& first = bodies_[row.first];
  first.twist.velocity += first.inverse.inverse_mass * push;
  first.twist.spin += first.inverse.inverse_inertia * row.first_arm.cross(push);
  if (row.second == ground_body) return;
  SolverBody& second = bodies_[row.second];
  second.twist.velocity -= second.inverse.inverse_mass * push;
  second.twist.spin -= second.inverse.inverse_inertia * row.second_arm.cross(push);
}

/// Raises each body's mass to its entry in `masses_`, up to the limit. Returns whether any changed.
bool ContactSolver::add_inertia() {
  bool any = false;
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    InverseMass& inverse = bodies_[i].inverse;
    const double factor = inverse.inverse_mass * std::min(masses_[i], least_mass_share / least_inverse_mass_);
    if (factor <= 1.01) continue;
    inverse = {inverse.inverse_mass / factor, inverse.inverse_inertia / factor};
    any = true;
  }
  if (!any) return false;
  for (Row& row : rows_) row.cone = cone_of(row, row.axes);
  for (RollingRow& row : rolling_rows_)
    row.inverse_effective_mass = greatest_inverse_moment(bodies_[row.body].inverse);
  return true;
}

void ContactSolver::warm_start(double fall_speed) {
  if (least_inverse_mass_ < least_mass_share * greatest_inverse_mass_ && fall_speed > 0) {
    masses_.assign(bodies_.size(), 0);
    for (const Row& row : rows_) {
      // A load enters a body at one contact and leaves it at another, so each contact counts half.
      const double mass = least_mass_share * row.impulse.x() / (2 * fall_speed);
      masses_[row.first] += mass;
      if (row.second != ground_body) masses_[row.second] += mass;
    }
    add_inertia();
  }
  for (const Constraint& constraint : lone_) apply_alone(constraint);
  for (const Row& row : rows_) apply(row, row.impulse);
  for (const RollingRow& rolling_row : rolling_rows_) {
    SolverBody& body = bodies_[rolling_row.body];
    body.twist.spin += body.inverse.inverse_inertia * rolling_row.impulse;
  }
}

void ContactSolver::bounce(std::size_t contact, double restitution) {
  const bool is_lone = rows_.empty();
  if (is_lone) add_row(lone_[contact]);
  Row& row = rows_[is_lone ? 0 : contact];
  row.impulse = restitution > 0 ? row.cone.bouncing_impulse(velocity(row), row.friction, restitution)
                                : row.cone.inelastic_impulse(velocity(row), row.friction);
  apply(row, row.impulse);
  if (!is_lone) return;
  lone_[contact].impulse = impulse(0);
  rows_.clear();
}

/// The torque of rolling resistance is held fixed, and corrected afterwards. That converges at once unless it
/// all but stops the spin.
bool ContactSolver::solve_directly(double residual) {
  SolverBody& body = bodies_.front();
  for (int correction = 0; correction < most_rolling_corrections; ++correction) {
    Twist result = unpushed_;
    for (const RollingRow& rolling : rolling_rows_)
      result.spin += body.inverse.inverse_inertia * rolling.impulse;
    const auto slides = [&] { return solve_sliding(body.inverse, result, body.twist, lone_, residual); };
    const auto sticks = [&] { return solve_sticking(body.inverse, result, lone_, residual); };
    if (!(std::ranges::any_of(lone_, has_stuck) ? sticks() || slides() : slides() || sticks())) return false;
    body.twist = result;
    if (relax_rolling(residual) <= square(residual)) return true;
  }
  return false;
}

void ContactSolver::solve(double residual, int passes) {
  if (!lone_.empty() && solve_directly(residual)) return;
  make_rows();
  bool has_converged = relax(residual, passes);
  if (!has_converged && least_inverse_mass_ < least_mass_share * greatest_inverse_mass_) {
    // The bodies that the last pass still moved are the squeezed ones.
    masses_.clear();
    for (const SolverBody& body : bodies_)
      masses_.push_back(body.changed + rows_.size() > tick_ ? infinity : 0);
    has_converged = add_inertia() && relax(residual, 2 * passes);
  }
  // Among several bodies a finer correction would only disturb the forces that the next step starts from.
  if (!has_converged || residual > least_closing)
    relax_normals(bodies_.size() == 1 ? std::min(residual, least_closing) : least_closing,
                  std::max(passes, full_passes), true);
}

void ContactSolver::solve_with_fixed_friction() {
  for (const bool only_ground : {false, true}) relax_normals(least_closing, full_passes, only_ground);
}

/// Solves one contact, and applies `share` of the change. Returns the square of the change in its velocity.
inline double ContactSolver::relax_row(Row& row, double share) {
  const Vec3 now = velocity(row);
  if (row.impulse.x() == 0 && now.x() >= 0) return 0;
  const Vec3 change = share * (row.cone.inelastic_impulse(now - row.cone.velocity_from(row.impulse),
                                                          row.friction, row.impulse) -
                               row.impulse);
  row.impulse += change;
  apply(row, change);
  return row.cone.velocity_from(change).squaredNorm();
}

/// With strong friction the passes may not converge. With the friction impulses held fixed, they always do.
void ContactSolver::relax_normals(double residual, int passes, bool only_ground) {
  bool has_changed = true;
  for (int pass = 0; pass < passes && has_changed; ++pass) {
    has_changed = false;
    for (Row& row : rows_) {
      if (only_ground && row.second != ground_body) continue;
      const double inverse_effective_mass = row.cone.velocity_from(Vec3::UnitX()).x();
      const double change = std::max(-velocity(row).x() / inverse_effective_mass, -row.impulse.x());
      if (std::abs(change) * inverse_effective_mass <= residual) continue;
      row.impulse.x() += change;
      apply(row, {change, 0, 0});
      has_changed = true;
    }
  }
}

/// Returns whether it has converged.
bool ContactSolver::relax(double residual, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    const Twist before = bodies_.front().twist;
    double greatest = relax_rolling(residual);
    const double share = pass < full_passes ? 1 : 0.5;
    for (Row& row : rows_) {
      ++tick_;
      SolverBody& first = bodies_[row.first];
      SolverBody& second = bodies_[row.second == ground_body ? row.first : row.second];
      if (row.solved_until > std::max(first.changed, second.changed)) continue;
      row.solved_until = share < 1 ? tick_ : tick_ + 1;
      const double change = relax_row(row, share);
      if (change > square(residual)) first.changed = second.changed = tick_;
      greatest = std::max(greatest, change);
    }
    if (greatest <= square(residual)) return true;
    if (greatest <= square(tolerance::internal_residual_factor * residual) &&
        has_settled_alone(before, residual))
      return true;
  }
  return false;
}

/// The sticking contacts of one body can go on pushing against one another without moving it. Among several
/// bodies the same sign means that a light one is squeezed, which is far from converged.
bool ContactSolver::has_settled_alone(const Twist& before, double residual) const {
  const SolverBody& body = bodies_.front();
  return bodies_.size() == 1 && (body.twist.velocity - before.velocity).squaredNorm() +
                                        body.reach_squared * (body.twist.spin - before.spin).squaredNorm() <=
                                    square(residual);
}

/// Each torque either stops its body's spin, or opposes it at its limit. Returns the square of the greatest
/// change in the speed of a contact point.
double ContactSolver::relax_rolling(double residual) {
  double greatest = 0;
  for (RollingRow& rolling : rolling_rows_) {
    double load = 0;
    for (std::size_t row = rolling.first_row; row < rolling.end_row; ++row) load += normal_impulse(row);
    SolverBody& body = bodies_[rolling.body];
    const double limit = std::max(rolling.arm * load, 0.0);
    Vec3 wanted = rolling.impulse - body.twist.spin / rolling.inverse_effective_mass;
    if (const double size = wanted.norm(); size > limit) wanted *= limit / size;
    const Vec3 spin = body.inverse.inverse_inertia * (wanted - rolling.impulse);
    rolling.impulse = wanted;
    body.twist.spin += spin;
    const double change = body.reach_squared * spin.squaredNorm();
    if (change > square(residual)) body.changed = ++tick_;
    greatest = std::max(greatest, change);
  }
  return greatest;
}

}  // namespace talus
