#include "contact/contact_solver.hpp"

#include <gtest/gtest.h>

#include "collision/contact_kinematics.hpp"
#include "contact/impact_solver.hpp"
#include "contact/sliding_solver.hpp"
#include "contact/sticking_solver.hpp"
#include "core/random.hpp"
#include "geometry/shapes.hpp"

// Each answer is put back into the laws that it must satisfy.
namespace talus {
namespace {

class ContactLaws : public testing::Test {
 protected:
  State random_state() {
    return body.launch(Vec3::Zero(), 5 * random.direction(), random.orientation(), 5 * random.direction());
  }
  InverseMass inverse_mass_of(const State& state) const {
    return {1 / body.mass, body.inverse_inertia(state.rotation)};
  }

  /// A contact at a corner, which closes fast enough to bounce.
  Contact closing_contact(const State& state, std::size_t corner, double friction) {
    Contact contact{.arm = state.rotation * shape.corners[corner], .friction = friction};
    const Vec3 velocity = state.velocity_at(contact.arm);
    contact.normal = (0.95 * random.direction() - velocity.normalized()).normalized();
    return contact;
  }

  static Constraint constraint_of(const Contact& contact) {
    return {
        0,           ground_body, contact.arm, Vec3::Zero(), contact.normal, contact.friction, Vec3::Zero(),
        Vec3::Zero()};
  }

  void solve(const State& state, const Contacts& contacts, double residual) {
    solver.clear();
    solver.add_body(inverse_mass_of(state), {state.velocity, state.spin});
    for (const Contact& contact : contacts) {
      solver.add_contact(constraint_of(contact));
    }
    if (residual > 0) solver.solve(residual, 200);
  }

  static Vec3 across(const Vec3& vector, const Vec3& normal) { return vector - vector.dot(normal) * normal; }

  /// No closing, no pulling, and friction within the cone. A slipping contact has the greatest friction.
  void expect_coulomb(const Contacts& contacts, std::size_t index, double error) const {
    expect_coulomb(contacts[index], solver.twist(0), solver.impulse(index), error);
  }
  void expect_coulomb(const Contact& contact, const Twist& after, const Vec3& whole_impulse,
                      double error) const {
    const Vec3 velocity = after.velocity + after.spin.cross(contact.arm);
    const Vec3 impulse = whole_impulse / body.mass;
    const double pressure = impulse.dot(contact.normal);
    EXPECT_NEAR(std::min(pressure, velocity.dot(contact.normal)), 0, error);
    const Vec3 slip = across(velocity, contact.normal);
    const Vec3 friction = across(impulse, contact.normal);
    EXPECT_LE(friction.norm(), contact.friction * pressure + error);
    EXPECT_NEAR(friction.dot(slip), -contact.friction * pressure * slip.norm(), error * (1 + slip.norm()));
  }

  RandomStream random{1, 0, Draw::shape};
  Shape shape{make_solid(box_mesh({3, 0.8, 0.4}), 0)};
  Body body{shape, 1, 2700};
  ContactSolver solver;
};

TEST_F(ContactLaws, OneContactObeysCoulombExactly) {
  int sliding = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const State state = random_state();
    Contacts contacts = {closing_contact(state, 0, trial % 10 == 0 ? 10 : random.uniform(0, 2))};
    solve(state, contacts, 1e-12);
    expect_coulomb(contacts, 0, 1e-7);
    const Twist& twist = solver.twist(0);
    EXPECT_LT((body.mass * (twist.velocity - state.velocity) - solver.impulse(0)).norm(), 1e-8);
    if ((twist.velocity + twist.spin.cross(contacts[0].arm)).norm() > 1e-6) ++sliding;
  }
  EXPECT_GT(sliding, 200);
  EXPECT_LT(sliding, 1800);
}

TEST_F(ContactLaws, TwoContactsObeyCoulomb) {
  for (int trial = 0; trial < 300; ++trial) {
    const State state =
        body.launch(Vec3::Zero(), random.direction() - Vec3(0, 0, 2), Quat::Identity(), random.direction());
    const double friction = random.uniform(0, 0.8);
    Contacts contacts = {{.arm = {1.5, 0.4, -0.2}, .normal = Vec3::UnitZ(), .friction = friction},
                         {.arm = {-1.5, 0.4, -0.2}, .normal = Vec3::UnitZ(), .friction = friction}};
    solve(state, contacts, 1e-9);
    for (std::size_t i = 0; i < contacts.size(); ++i) expect_coulomb(contacts, i, 1e-5);
  }
}

// Contacts in one plane, or nearly, are those that Gauss-Seidel is slowest on.
TEST_F(ContactLaws, ManySlidingContactsAreSolvedDirectly) {
  int direct = 0;
  for (std::size_t trial = 0; trial < 800; ++trial) {
    const State state = body.launch(Vec3::Zero(), Vec3(4, 1, -0.3) + 0.2 * random.direction(),
                                    Quat::Identity(), 0.3 * random.direction());
    const double tilt = trial % 3 == 0 ? 0 : 0.02;
    Contacts contacts;
    std::vector<Constraint> constraints;
    for (std::size_t i = 0; i <= trial % most_sliding_contacts; ++i) {
      const double x = random.uniform(-1.5, 1.5);
      const Contact& contact =
          contacts.emplace_back(Contact{.arm = {x, random.uniform(-0.4, 0.4), -0.2},
                                        .normal = (Vec3::UnitZ() + tilt * random.direction()).normalized(),
                                        .friction = random.uniform(0.3, 0.4)});
      constraints.push_back(constraint_of(contact));
    }
    Twist twist{state.velocity, state.spin};
    if (!solve_sliding(inverse_mass_of(state), twist, {state.velocity, state.spin}, constraints, 1e-10))
      continue;
    ++direct;
    solve(state, contacts, 1e-10);
    EXPECT_EQ(solver.twist(0).spin, twist.spin);
    Vec3 impulse = Vec3::Zero();
    Vec3 moment = Vec3::Zero();
    for (std::size_t i = 0; i < contacts.size(); ++i) {
      expect_coulomb(contacts, i, 1e-8);
      impulse += solver.impulse(i);
      moment += contacts[i].arm.cross(solver.impulse(i));
    }
    EXPECT_LT((body.mass * (twist.velocity - state.velocity) - impulse).norm(), 1e-8);
    EXPECT_LT((body.momentum_from(state.rotation, twist.spin - state.spin) - moment).norm(), 1e-8);
  }
  EXPECT_GT(direct, 760);
}

// The two ends of an edge can push against one another, which Gauss-Seidel is slow on too.
TEST_F(ContactLaws, AStickingCornerOrEdgeIsSolvedInClosedForm) {
  std::array<int, 3> by_points_at_rest{};
  int one_end_slides = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const State state = body.launch(Vec3::Zero(), 0.6 * random.direction() - Vec3(0, 0, 1),
                                    random.orientation(), 0.6 * random.direction());
    Contacts contacts;
    std::vector<Constraint> constraints;
    for (int i = 0; i <= trial % 3; ++i) {
      contacts.push_back({.arm = Vec3(0, 0, -0.5) + 0.4 * random.direction(),
                          .normal = (Vec3::UnitZ() + 0.2 * random.direction()).normalized(),
                          .friction = random.uniform(0.6, 1.5)});
      constraints.push_back(constraint_of(contacts.back()));
    }
    Twist twist{state.velocity, state.spin};
    if (!solve_sticking(inverse_mass_of(state), twist, constraints, 1e-10)) {
      EXPECT_EQ(twist.spin, state.spin);
      continue;
    }
    Vec3 impulse = Vec3::Zero();
    Vec3 moment = Vec3::Zero();
    int pressing = 0;
    int at_rest = 0;
    for (std::size_t i = 0; i < contacts.size(); ++i) {
      expect_coulomb(contacts[i], twist, constraints[i].impulse, 1e-7);
      impulse += constraints[i].impulse;
      moment += contacts[i].arm.cross(constraints[i].impulse);
      pressing += constraints[i].impulse.isZero(0) ? 0 : 1;
      at_rest += (twist.velocity + twist.spin.cross(contacts[i].arm)).norm() < 1e-7 ? 1 : 0;
    }
    EXPECT_LT((body.mass * (twist.velocity - state.velocity) - impulse).norm(), 1e-8);
    EXPECT_LT((body.momentum_from(state.rotation, twist.spin - state.spin) - moment).norm(), 1e-8);
    ++by_points_at_rest.at(at_rest);
    one_end_slides += pressing > at_rest ? 1 : 0;
  }
  EXPECT_EQ(by_points_at_rest[0], 0);
  EXPECT_GT(by_points_at_rest[1], 500);
  EXPECT_GT(by_points_at_rest[2], 50);
  EXPECT_GT(one_end_slides, 50);
}

// Both walls of a slot ask for room that is not there, and friction could hold any force between them.
TEST_F(ContactLaws, AWedgedBodyIsGivenNoEndlessImpulses) {
  const State state = body.launch(Vec3::Zero(), {0, 0, -0.1}, Quat::Identity(), Vec3::Zero());
  std::vector<Constraint> constraints;
  for (const double side : {-1.0, 1.0}) {
    const Vec3 normal = Vec3(-side, 0, 0.2).normalized();
    constraints.push_back(constraint_of({.arm = {1.5 * side, 0, 0}, .normal = normal, .friction = 1}));
    constraints.back().bias = -1e-4 * normal;
  }
  Twist twist{state.velocity, state.spin};
  EXPECT_FALSE(solve_sticking(inverse_mass_of(state), twist, constraints, 1e-10));
}

// Strong friction can jam the sliding rock on the ground, which throws it clear of the other.
TEST_F(ContactLaws, AnImpactOnASlidingRockAlwaysGetsItsImpulse) {
  for (int trial = 0; trial < 3000; ++trial) {
    State sliding = random_state();
    State striking = random_state();
    Contact ground{.arm = sliding.rotation * shape.corners[0], .friction = random.uniform(1, 2)};
    ground.normal = across(-ground.arm, sliding.velocity_at(ground.arm).normalized()).normalized();
    Contact pair{.arm = striking.rotation * shape.corners[1], .friction = 0.6, .restitution = 0.3};
    striking.position = sliding.rotation * shape.corners[2] - pair.arm;
    pair.normal = random.direction();
    const double before = opening_rate(striking, sliding, pair);
    if (before > -1) continue;
    const double energy = body.kinetic_energy(sliding) + body.kinetic_energy(striking);

    ImpactSolver impact;
    if (trial % 2 == 0) impact.set_threshold(0.25);
    impact.add_body(0, body, striking);
    impact.add_body(1, body, sliding);
    impact.add_pair_contact(0, 1, pair);
    impact.add_ground_contact(1, ground);
    impact.solve();
    impact.apply();
    ASSERT_GT(opening_rate(striking, sliding, pair), before / 2) << trial;
    ASSERT_LT(body.kinetic_energy(sliding) + body.kinetic_energy(striking), energy * (1 + 1e-9)) << trial;
  }
}

TEST_F(ContactLaws, RollingResistanceOpposesTheSpinAtItsLimit) {
  constexpr double arm = 0.01;
  for (int trial = 0; trial < 300; ++trial) {
    const State state = random_state();
    const Contacts contacts = {closing_contact(state, 0, random.uniform(0, 1))};
    solve(state, contacts, 0);
    solver.add_rolling(0, 1, arm, Vec3::Zero());
    solver.solve(1e-9, 200);
    expect_coulomb(contacts, 0, 1e-7);
    const Vec3 limit = -arm * solver.normal_impulse(0) * solver.twist(0).spin.normalized();
    EXPECT_LT((solver.couple(0) - limit).norm() / body.mass, 1e-7);
    const Vec3 moment = contacts[0].arm.cross(solver.impulse(0)) + solver.couple(0);
    EXPECT_LT((body.momentum_from(state.rotation, solver.twist(0).spin - state.spin) - moment).norm(), 1e-8);
  }
}

TEST_F(ContactLaws, ABounceKeepsItsRestitutionAndTheConeAndAddsNoEnergy) {
  for (int trial = 0; trial < 2000; ++trial) {
    const State state = random_state();
    const Contact contact = closing_contact(state, 0, random.uniform(0, 2));
    const double restitution = random.uniform();
    solve(state, {contact}, 0);
    solver.bounce(0, restitution);
    const Vec3 impulse = solver.impulse(0);
    const Vec3 before = state.velocity_at(contact.arm);
    const Vec3 after = solver.twist(0).velocity + solver.twist(0).spin.cross(contact.arm);
    EXPECT_NEAR(after.dot(contact.normal), -restitution * before.dot(contact.normal), 1e-10);
    EXPECT_LE(across(impulse, contact.normal).norm(),
              contact.friction * impulse.dot(contact.normal) * (1 + 1e-12));
    EXPECT_LE(impulse.dot(before + after) / 2, 0);
  }
}

TEST_F(ContactLaws, SimultaneousBouncesAddNoEnergyByTheirImpulsesAlone) {
  for (int trial = 0; trial < 500; ++trial) {
    const State state = body.launch(Vec3::Zero(), 3 * random.direction() - Vec3(0, 0, 5), Quat::Identity(),
                                    random.direction());
    Contacts contacts;
    for (const double x : {-1.5, 1.5}) {
      contacts.push_back({.arm = {x, 0.4, -0.2},
                          .normal = (Vec3::UnitZ() + 0.3 * random.direction()).normalized(),
                          .friction = 0.9,
                          .restitution = 1});
    }
    State after = state;
    ImpactSolver().resolve_alone(body, after, contacts);
    EXPECT_LE(body.kinetic_energy(after), body.kinetic_energy(state) * (1 + 1e-12));
    // Impulses at these two points have no moment about the line through them. Scaling the result down would
    // give one.
    const Vec3 moment = after.momentum - state.momentum -
                        contacts[0].arm.cross(body.mass * (after.velocity - state.velocity));
    EXPECT_LT(std::abs(moment.x()) / body.mass, 1e-9);
    for (const Contact& contact : contacts) EXPECT_GT(contact.rate(after), -1e-5);
  }
}

}  // namespace
}  // namespace talus
