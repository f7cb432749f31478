#include "contact/sliding_solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/math.hpp"

namespace talus {
namespace {

// One contact has an exact solution, which costs as much as five corrections.
template <std::size_t Count>
constexpr int most_corrections = Count == 1 ? 5 : 40;
// A pivot below this share of the inverse mass belongs to a contact that the pressing ones already determine.
constexpr double least_pivot = 1e-9;
// A contact yields this many times as much to friction as the body's centre does. It only speeds up the
// correction of the directions.
constexpr double usual_yielding = 1.5;

/// Finds impulses p >= 0 for which the rates A p + b are >= 0, and 0 where p > 0. It presses on one closing
/// contact after another, and lets go of any whose impulse then falls to 0 (Dantzig's principal pivoting).
template <std::size_t Count>
struct Complementarity {
  bool solve(double residual, double least) {
    presses = {};
    for (std::size_t round = 0; round < 3 * Count; ++round) {
      std::size_t closing = Count;
      double fastest = -residual;
      for (std::size_t i = 0; i < Count; ++i) {
        if (presses[i] || value[i] >= fastest) continue;
        closing = i;
        fastest = value[i];
      }
      if (closing == Count) return true;
      if (!press(closing, least)) return false;
    }
    return false;
  }

  bool press(std::size_t closing, double least) {
    for (double impulse = 0;;) {
      double more = slope[closing][closing] > least ? -value[closing] / slope[closing][closing] : infinity;
      std::size_t first = closing;
      for (std::size_t i = 0; i < Count; ++i) {
        if (!presses[i] || slope[i][closing] >= 0 || value[i] >= -slope[i][closing] * more) continue;
        more = value[i] / -slope[i][closing];
        first = i;
      }
      if (more == infinity || !(slope[first][first] > 0)) return false;
      for (std::size_t i = 0; i < Count; ++i) value[i] += more * slope[i][closing];
      impulse += more;
      exchange(first);
      value[first] = first == closing ? impulse : 0;
      if (first == closing) return true;
    }
  }

  /// Swaps the roles of one contact's impulse and rate.
  void exchange(std::size_t contact) {
    std::array<double, Count> row = slope[contact];
    const double inverse = 1 / row[contact];
    for (double& entry : row) entry *= -inverse;
    row[contact] = inverse;
    for (std::array<double, Count>& other : slope) {
      const double factor = std::exchange(other[contact], 0);
      for (std::size_t k = 0; k < Count; ++k) other[k] += factor * row[k];
    }
    slope[contact] = row;
    presses[contact] = !presses[contact];
  }

  double impulse(std::size_t contact) const { return presses[contact] ? std::max(value[contact], 0.0) : 0; }

  /// The impulse of a contact that presses, and the rate of any other. It starts as b.
  std::array<double, Count> value;
  /// How each value changes with the other quantity of each contact. It starts as A.
  std::array<std::array<double, Count>, Count> slope;
  std::array<bool, Count> presses;
};

Vec3 slip_at(const Constraint& contact, const Twist& twist) {
  const Vec3 velocity = velocity_of(contact, twist);
  return velocity - velocity.dot(contact.normal) * contact.normal;
}

template <std::size_t Count>
bool solve_for(const InverseMass& inverse, Twist& twist, const Twist& expected,
               std::span<Constraint> contacts, double residual) {
  std::array<Vec3, Count> levers;
  std::array<Vec3, Count> headings;  // of the slip
  std::array<double, Count> rates{};
  for (std::size_t i = 0; i < Count; ++i) {
    const Constraint& contact = contacts[i];
    levers[i] = contact.first_arm.cross(contact.normal);
    rates[i] = contact.normal.dot(twist.velocity + contact.bias) + levers[i].dot(twist.spin);
    const Vec3 slip = slip_at(contact, expected);
    const double speed = slip.norm();
    if (!(speed > residual)) return false;
    headings[i] = slip * (1 / speed);
  }

  Complementarity<Count> problem;
  std::array<Vec3, Count> pushes;  // for a unit normal impulse
  std::array<Vec3, Count> spins;
  for (int correction = 0; correction < most_corrections<Count>; ++correction) {
    for (std::size_t k = 0; k < Count; ++k) {
      pushes[k] = contacts[k].normal - contacts[k].friction * headings[k];
      spins[k] = inverse.inverse_inertia * contacts[k].first_arm.cross(pushes[k]);
      for (std::size_t i = 0; i < Count; ++i)
        problem.slope[i][k] =
            inverse.inverse_mass * contacts[i].normal.dot(pushes[k]) + levers[i].dot(spins[k]);
    }
    problem.value = rates;
    if (!problem.solve(residual, least_pivot * inverse.inverse_mass)) return false;

    Twist result = twist;
    double braking = 0;  // m/s that friction takes from a contact's slip
    for (std::size_t k = 0; k < Count; ++k) {
      const double impulse = problem.impulse(k);
      result.velocity += (impulse * inverse.inverse_mass) * pushes[k];
      result.spin += impulse * spins[k];
      braking += usual_yielding * inverse.inverse_mass * impulse * contacts[k].friction;
    }
    double turned = 0;
    for (std::size_t k = 0; k < Count; ++k) {
      const Vec3 slip = slip_at(contacts[k], result);
      const double ahead = slip.dot(headings[k]);
      if (problem.presses[k]) {
        if (contacts[k].friction > 0 && !(ahead > residual)) return false;
        turned = std::max(turned, (slip - ahead * headings[k]).squaredNorm() / square(ahead + braking));
      }
      const Vec3 unbraked = slip + braking * headings[k];
      headings[k] = unbraked * (1 / unbraked.norm());
    }
    if (turned * square(braking) > square(residual)) continue;
    if (!result.spin.allFinite()) return false;
    for (std::size_t k = 0; k < Count; ++k) contacts[k].impulse = problem.impulse(k) * pushes[k];
    twist = result;
    return true;
  }
  return false;
}

}  // namespace

bool solve_sliding(const InverseMass& inverse, Twist& twist, const Twist& expected,
                   std::span<Constraint> contacts, double residual) {
  constexpr std::array<decltype(&solve_for<1>), most_sliding_contacts> solvers = {
      solve_for<1>, solve_for<2>, solve_for<3>, solve_for<4>,
      solve_for<5>, solve_for<6>, solve_for<7>, solve_for<8>};
  return !contacts.empty() && contacts.size() <= solvers.size() &&
         solvers[contacts.size() - 1](inverse, twist, expected, contacts, residual);
}

}  // namespace talus
