#include "world/contact_network.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"

namespace talus::world {
namespace {

// A load gets through a body in about as many passes as it is times heavier. So a pebble that is squeezed
// under a boulder is given inertia, up to this share of the boulder's mass.
constexpr double least_mass_share = 1.0 / 30;
// With strong friction, sliding contacts can hand the load back and forth. After so many passes each goes
// half way.
constexpr int full_passes = 40;

Mat3 mobility_of(const Response& response, const Vec3& arm, const Mat3& axes) {
  Mat3 levers;
  for (int k = 0; k < 3; ++k) levers.row(k) = arm.cross(axes.row(k).transpose());
  const Mat3 spins = response.inverse_inertia * levers.transpose();
  Mat3 mobility;
  for (int i = 0; i < 3; ++i) {
    for (int k = 0; k <= i; ++k) mobility(k, i) = mobility(i, k) = levers.row(i).dot(spins.col(k));
    mobility(i, i) += response.inverse_mass;
  }
  return mobility;
}

}  // namespace

void ContactNetwork::clear() {
  nodes_.clear();
  rows_.clear();
  rollers_.clear();
  visits_ = 0;
  least_inverse_mass_ = infinity;
  greatest_inverse_mass_ = 0;
}

void ContactNetwork::add_body(const Response& response, const Twist& twist) {
  nodes_.push_back({twist, response});
  least_inverse_mass_ = std::min(least_inverse_mass_, response.inverse_mass);
  greatest_inverse_mass_ = std::max(greatest_inverse_mass_, response.inverse_mass);
}

ContactCone ContactNetwork::cone_of(std::uint32_t first, std::uint32_t second, const Vec3& first_arm,
                                    const Vec3& second_arm, const Mat3& axes) const {
  Mat3 mobility = mobility_of(nodes_[first].response, first_arm, axes);
  if (second != ground) mobility += mobility_of(nodes_[second].response, second_arm, axes);
  return ContactCone(mobility);
}

void ContactNetwork::add_contact(const Link& link) {
  const Mat3 axes = contact_axes(link.normal);
  rows_.push_back({link.first, link.second, 0, link.friction, axes * link.impulse, axes * link.bias,
                   link.first_arm, link.second_arm, axes,
                   cone_of(link.first, link.second, link.first_arm, link.second_arm, axes)});
}

void ContactNetwork::add_rolling(std::uint32_t body, std::size_t contacts, const RollingResistance& rolling) {
  rollers_.push_back({body, rows_.size() - contacts, rows_.size(), rolling});
}

inline Vec3 ContactNetwork::velocity(const Row& row) const {
  const Twist& first = nodes_[row.first].twist;
  Vec3 relative = first.velocity + first.spin.cross(row.first_arm);
  if (row.second != ground) {
    const Twist& second = nodes_[row.second].twist;
    relative -= second.velocity + second.spin.cross(row.second_arm);
  }
  return row.axes * relative + row.bias;
}

double ContactNetwork::rate(std::size_t contact) const {
  return velocity(rows_[contact]).x();
}

inline void ContactNetwork::apply(const Row& row, const Vec3& impulse) {
  const Vec3 push = row.axes.transpose() * impulse;
  Node& first = nodes_[row.first];
  first.twist.velocity += first.response.inverse_mass * push;
  first.twist.spin += first.response.inverse_inertia * row.first_arm.cross(push);
  if (row.second == ground) return;
  Node& second = nodes_[row.second];
  second.twist.velocity -= second.response.inverse_mass * push;
  second.twist.spin -= second.response.inverse_inertia * row.second_arm.cross(push);
}

/// Makes each body as hard to move as its entry, within the limit. Returns whether any changed.
bool ContactNetwork::add_inertia(std::span<const double> masses) {
  bool any = false;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    Response& response = nodes_[i].response;
    const double factor = response.inverse_mass * std::min(masses[i], least_mass_share / least_inverse_mass_);
    if (factor <= 1.01) continue;
    response = {response.inverse_mass / factor, response.inverse_inertia / factor};
    any = true;
  }
  if (!any) return false;
  for (Row& row : rows_) row.cone = cone_of(row.first, row.second, row.first_arm, row.second_arm, row.axes);
  return true;
}

void ContactNetwork::warm_start(double fall_speed) {
  if (least_inverse_mass_ < least_mass_share * greatest_inverse_mass_ && fall_speed > 0) {
    masses_.assign(nodes_.size(), 0);
    for (const Row& row : rows_) {
      // A load goes in at one contact and out at another.
      const double mass = least_mass_share * row.impulse.x() / (2 * fall_speed);
      masses_[row.first] += mass;
      if (row.second != ground) masses_[row.second] += mass;
    }
    add_inertia(masses_);
  }
  for (const Row& row : rows_) apply(row, row.impulse);
  for (const Roller& roller : rollers_) {
    Node& node = nodes_[roller.body];
    node.twist.spin += node.response.inverse_inertia * roller.resistance.impulse;
  }
}

void ContactNetwork::bounce(std::size_t contact, double restitution) {
  Row& row = rows_[contact];
  row.impulse = restitution > 0 ? row.cone.bouncing_impulse(velocity(row), row.friction, restitution)
                                : row.cone.inelastic_impulse(velocity(row), row.friction);
  apply(row, row.impulse);
}

void ContactNetwork::solve(double residual, int passes) {
  if (relax(residual, passes) || least_inverse_mass_ >= least_mass_share * greatest_inverse_mass_) return;
  // The bodies that the last pass still moved are the squeezed ones.
  masses_.clear();
  for (const Node& node : nodes_) masses_.push_back(node.changed + rows_.size() > visits_ ? infinity : 0);
  if (add_inertia(masses_)) relax(residual, 2 * passes);
}

/// Returns the square of the change of its velocity.
inline double ContactNetwork::relax_row(Row& row, double share) {
  const Vec3 now = velocity(row);
  if (row.impulse.x() == 0 && now.x() >= 0) return 0;
  const Vec3 change = share * (row.cone.inelastic_impulse(now - row.cone.velocity_from(row.impulse),
                                                          row.friction, row.impulse) -
                               row.impulse);
  row.impulse += change;
  apply(row, change);
  return row.cone.velocity_from(change).squaredNorm();
}

void ContactNetwork::hold_ground() {
  bool closes = true;
  for (int pass = 0; pass < full_passes && closes; ++pass) {
    closes = false;
    for (Row& row : rows_) {
      if (row.second != ground || velocity(row).x() >= -tolerance::lasting_speed / 2) continue;
      relax_row(row, 1);
      closes = true;
    }
  }
}

/// Returns whether it has settled.
bool ContactNetwork::relax(double residual, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    bool settled = relax_rollers(residual);
    const double share = pass < full_passes ? 1 : 0.5;
    for (Row& row : rows_) {
      ++visits_;
      Node& first = nodes_[row.first];
      Node& second = nodes_[row.second == ground ? row.first : row.second];
      if (row.visited > std::max(first.changed, second.changed)) continue;
      row.visited = share < 1 ? visits_ : visits_ + 1;
      if (relax_row(row, share) <= square(residual)) continue;
      first.changed = second.changed = visits_;
      settled = false;
    }
    if (settled) return true;
  }
  return false;
}

bool ContactNetwork::relax_rollers(double residual) {
  bool settled = true;
  for (Roller& roller : rollers_) {
    double load = 0;
    for (std::size_t row = roller.first_row; row < roller.end_row; ++row) load += rows_[row].impulse.x();
    Node& node = nodes_[roller.body];
    const double change = roller.resistance.relax(node.response, load, node.twist);
    if (change * rows_[roller.first_row].first_arm.norm() <= residual) continue;
    node.changed = ++visits_;
    settled = false;
  }
  return settled;
}

}  // namespace talus::world
