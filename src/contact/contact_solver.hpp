#pragma once

#include <cstdint>
#include <vector>

#include "contact/constraint.hpp"
#include "contact/friction_cone.hpp"

namespace talus {

/// Finds the impulses with which no contact is closing, each within its friction cone. It serves impacts and
/// lasting contact, for one body or many. Each contact is solved exactly in turn (block Gauss-Seidel). A pass
/// skips the contacts whose bodies have not changed, so a disturbance costs in proportion to how far it
/// spreads. For a body that is alone, it first tries solve_sliding() and solve_sticking().
class ContactSolver {
 public:
  void clear();
  /// Bodies and contacts are numbered from 0 in the order in which they come. An inverse mass may be 0.
  void add_body(const InverseMass& inverse, const Twist& twist);
  void add_contact(const Constraint& constraint);
  /// Adds a torque against the spin of `body`, of at most `arm` (m) times the load on the last `contacts`
  /// contacts added. `impulse` (N m s) is the initial guess.
  void add_rolling(std::uint32_t body, std::size_t contacts, double arm, const Vec3& impulse);

  /// Applies the initial guesses. `fall_speed` is gravity times the step (m/s), and turns a load into a mass.
  void warm_start(double fall_speed);
  /// Solves one contact as if it were alone.
  void bounce(std::size_t contact, double restitution);
  /// Iterates from the impulses so far, until no velocity changes by more than `residual` (m/s). If the
  /// `passes` do not suffice, bodies may be left moving into one another, but none into the ground.
  void solve(double residual, int passes);
  /// After solve(): changes only the normal impulses, until no contact closes, between bodies either.
  void solve_with_fixed_friction();

  std::size_t body_count() const { return bodies_.size(); }
  std::size_t contact_count() const { return lone_.size() + rows_.size(); }
  const Twist& twist(std::uint32_t body) const { return bodies_[body].twist; }
  /// m/s, with the bias; positive while it opens.
  double rate(std::size_t contact) const;
  double normal_impulse(std::size_t contact) const {
    return rows_.empty() ? lone_[contact].normal.dot(lone_[contact].impulse) : rows_[contact].impulse.x();
  }
  Vec3 impulse(std::size_t contact) const {
    return rows_.empty() ? lone_[contact].impulse : rows_[contact].axes.transpose() * rows_[contact].impulse;
  }
  const Vec3& couple(std::size_t rolling) const { return rolling_rows_[rolling].impulse; }

 private:
  struct SolverBody {
    Twist twist;
    InverseMass inverse;
    double reach_squared = 0;   ///< m2: of its furthest contact point
    std::uint32_t changed = 0;  ///< the tick at which it last changed by more than the residual
  };
  struct Row {
    std::uint32_t first;
    std::uint32_t second;
    std::uint32_t solved_until;  ///< the tick up to which it is solved
    double friction;
    Vec3 impulse;  ///< in `axes`, as is the bias
    Vec3 bias;
    Vec3 first_arm;
    Vec3 second_arm;
    Mat3 axes;
    FrictionCone cone;
  };
  struct RollingRow {
    std::uint32_t body;
    std::size_t first_row;
    std::size_t end_row;
    double arm;
    double inverse_effective_mass;
    Vec3 impulse;
  };

  template <class Points>
  FrictionCone cone_of(const Points& contact, const Mat3& axes) const;
  void add_row(const Constraint& constraint);
  void make_rows();
  void apply_alone(const Constraint& constraint);
  Vec3 velocity(const Row& row) const;
  void apply(const Row& row, const Vec3& impulse);
  bool solve_directly(double residual);
  bool relax(double residual, int passes);
  double relax_row(Row& row, double share);
  double relax_rolling(double residual);
  bool has_settled_alone(const Twist& before, double residual) const;
  void relax_normals(double residual, int passes, bool only_ground);
  bool add_inertia();

  std::vector<SolverBody> bodies_;
  std::vector<Row> rows_;
  /// The contacts of a single body, which become rows only if solve_directly() fails.
  std::vector<Constraint> lone_;
  Twist unpushed_;  ///< that body's twist without their impulses
  std::vector<RollingRow> rolling_rows_;
  std::vector<double> masses_;
  std::uint32_t tick_ = 0;  ///< goes up by one for each row in each pass
  double least_inverse_mass_ = 0;
  double greatest_inverse_mass_ = 0;
};

}  // namespace talus
