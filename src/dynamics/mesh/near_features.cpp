#include "dynamics/mesh/near_features.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

// These trade the length of a list against how often it is made. No value misses a contact.
constexpr double list_lifetime = 0.012;    // s
constexpr double least_list_reach = 0.01;  // radii
constexpr double most_list_reach = 0.1;    // radii
constexpr double most_edges_in_reach = 0.5;

/// m. Features that make a contact are no further apart, overhang and all.
double span_of_contact(const MeshPairing& meshes) {
  return 2 * meshes.depth + tolerance::skin;
}

TreePair trees_of(const MeshPairing& meshes) {
  const Transform& guest = meshes.guest;
  const double shrink = 1 / meshes.host_scale;
  return {meshes.host.tree(),
          meshes.guest_surface.tree(),
          {guest.rotation, shrink * guest.position, shrink * guest.scale}};
}

}  // namespace

double depth_between(double wanted, double guest_wall, double host_wall) {
  return std::clamp(0.4 * (guest_wall + host_wall), 2 * tolerance::skin, wanted);
}

double NearFeatures::keep_up(const MeshPairing& meshes, double speed) {
  // The difference of two rotations stretches a vector by at most its Frobenius norm over the root of 2.
  moved_ = (meshes.guest.position - listed_at_.position).norm() +
           meshes.guest_radius * std::sqrt((meshes.guest.rotation - listed_at_.rotation).squaredNorm() / 2);
  if (moved_ < 0.75 * reach_) return reach_ - moved_;

  const double finer_edge = std::min(meshes.guest.scale * meshes.guest_surface.mean_edge(),
                                     meshes.host_scale * meshes.host.mean_edge());
  reach_ = std::min({most_list_reach * meshes.guest_radius, most_edges_in_reach * finer_edge,
                     std::max(speed * list_lifetime, least_list_reach * meshes.guest_radius)});
  listed_at_ = meshes.guest;
  moved_ = 0;
  guest_corners_.clear();
  host_corners_.clear();
  edges_.clear();

  const double span = span_of_contact(meshes);
  const double clearance =
      least_distance_ > reach_
          ? meshes.host_scale * trees_of(meshes).clearance((span + reach_) / meshes.host_scale)
          : 0;
  reach_ = std::max(reach_, clearance - span);
  least_distance_ = reach_ + span;
  if (clearance == 0) list(meshes);
  return reach_;
}

void NearFeatures::list(const MeshPairing& meshes) {
  const double distance = reach_ + span_of_contact(meshes);
  thread_local std::vector<TreePair::Triangles> near;
  trees_of(meshes).list_near(distance / meshes.host_scale, near);
  const Pairing backwards = meshes.reversed(meshes.guest_surface);
  const double turn = reach_ / meshes.guest_radius;
  const auto is_near = [&](const Prospect& prospect) {
    least_distance_ = std::min(least_distance_, prospect.distance);
    return prospect.distance <= distance;
  };
  for (const auto& [host, guest] : near) {
    for (const Surface::Corner& corner : meshes.guest_surface.corners_of(guest)) {
      if (const Prospect prospect = prospect_of(meshes, corner, host, turn); is_near(prospect))
        guest_corners_.push_back({&corner, host, prospect.gap});
    }
    for (const Surface::Corner& corner : meshes.host.corners_of(host)) {
      if (const Prospect prospect = prospect_of(backwards, corner, guest, turn); is_near(prospect))
        host_corners_.push_back({&corner, guest, prospect.gap});
    }
    for (const Surface::Edge& guest_edge : meshes.guest_surface.edges_of(guest)) {
      for (const Surface::Edge& host_edge : meshes.host.edges_of(host)) {
        if (const Prospect prospect = prospect_of(meshes, guest_edge, host_edge, turn); is_near(prospect))
          edges_.push_back({&guest_edge, &host_edge, prospect.gap});
      }
    }
  }
}

void NearFeatures::add_meetings(const MeshPairing& meshes, double margin, Meetings& meetings) const {
  const double widest = moved_ + margin;
  for (const CornerPair& pair : guest_corners_) {
    if (pair.gap > widest) continue;
    if (const auto meeting = meet(meshes, *pair.corner, pair.triangle, margin)) meetings.push_back(*meeting);
  }
  for (const CornerPair& pair : host_corners_) {
    if (pair.gap > widest) continue;
    if (const auto meeting = meet(meshes.reversed(meshes.guest_surface), *pair.corner, pair.triangle, margin))
      meetings.push_back(meeting->reversed().placed(meshes.guest));
  }
  for (const EdgePair& pair : edges_) {
    if (pair.gap > widest) continue;
    if (const auto meeting = meet(meshes, *pair.guest, *pair.host, margin)) meetings.push_back(*meeting);
  }
}

double NearFeatures::meet_all(const MeshPairing& meshes, double margin, Meetings& meetings) const {
  meetings.clear();
  add_meetings(meshes, margin, meetings);
  if (std::ranges::any_of(meetings, &Meeting::is_doubtful)) {
    // What hides a contact may itself be beyond the margin.
    meetings.clear();
    add_meetings(meshes, std::max(margin, meshes.depth), meetings);
    drop_hidden(meetings, margin);
  }
  return meetings.empty() ? std::max(0.0, least_distance_ - moved_)
                          : std::ranges::min(meetings, {}, &Meeting::gap).gap;
}

void NearFeatures::sweep(const MeshPairing& meshes, Passing& passing) const {
  const auto may_close = [&](double gap) { return gap <= moved_ + passing.travel(); };
  for (const CornerPair& pair : guest_corners_) {
    if (may_close(pair.gap)) sweep_guest_corner(meshes, *pair.corner, pair.triangle, passing);
  }
  for (const CornerPair& pair : host_corners_) {
    if (may_close(pair.gap))
      sweep_host_corner(meshes, *pair.corner, meshes.guest_surface, pair.triangle, passing);
  }
  for (const EdgePair& pair : edges_) {
    if (may_close(pair.gap)) sweep_edges(meshes, *pair.guest, *pair.host, passing);
  }
}

}  // namespace talus
