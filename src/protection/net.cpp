#include "protection/net.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "collision/silhouette.hpp"
#include "geometry/nearest_point.hpp"

namespace talus {
namespace {

// m. The top rope follows the ground in straight pieces of at most this length.
constexpr double rope_piece = 0.5;
// m. A rock this close to the rope has struck it.
constexpr double rope_radius = 1e-6;

/// The distance from a body to the curtain under a straight piece of rope. That is the distance from the
/// origin to their Minkowski difference.
double gap_to_curtain(const Vec3& from, const Vec3& to, const Body& body, const State& state) {
  const double bottom = std::min({from.z(), to.z(), state.position.z()}) - body.radius;
  std::vector<Vec3> difference;
  for (const Vec3& corner : body.shape->corners) {
    const Vec3 point = state.position + body.scale * (state.rotation * corner);
    for (const Vec3& end : {from, to, Vec3(from.x(), from.y(), bottom), Vec3(to.x(), to.y(), bottom)})
      difference.emplace_back(point - end);
  }
  std::vector<std::uint32_t> all(difference.size());
  std::iota(all.begin(), all.end(), 0);
  return nearest_in_hull(difference, all, Vec3::Zero(), 0).distance() - body.scale * body.shape->rounding;
}

/// The gap between a body and the net in space, or the body's radius if that is less.
double gap_to_net(const Net& net, const Terrain& terrain, const Body& body, const State& state) {
  const auto rope_at = [&](const Vec2& point) {
    return Vec3(point.x(), point.y(), terrain.height_at(point) + net.height);
  };
  double gap = body.radius;
  for (const LineSet::Foot& foot : net.lines.near(state.position.head<2>(), 2 * body.radius)) {
    const Vec2 way = (foot.piece->to - foot.piece->from).normalized();
    const Vec2 first = foot.point - way * std::min(2 * body.radius, (foot.point - foot.piece->from).norm());
    const Vec2 last = foot.point + way * std::min(2 * body.radius, (foot.point - foot.piece->to).norm());
    const int parts = 1 + static_cast<int>((last - first).norm() / rope_piece);
    for (int part = 0; part < parts; ++part) {
      const Vec3 from = rope_at(first + (last - first) * part / parts);
      const Vec3 to = rope_at(first + (last - first) * (part + 1) / parts);
      const double above = std::max(0.0, state.position.z() - std::max(from.z(), to.z()));
      const double aside =
          std::max(0.0, ((from + to) / 2 - state.position).head<2>().norm() - rope_piece / 2);
      const double at_least = Vec2(above, aside).norm() - body.radius;
      if (std::isnan(from.z() + to.z()) || at_least >= gap) continue;
      gap = std::min(gap, gap_to_curtain(from, to, body, state));
    }
  }
  return gap - rope_radius;
}

/// Whether any part of the body reaches beyond an end of the line that it has met.
bool sticks_out(const Net& net, const LineSet::Foot& foot, const Body& body, const State& state) {
  return std::ranges::any_of(net.lines.ends(), [&](const LineSet::Piece& end) {
    const Vec2 offset = end.to - state.position.head<2>();
    const Vec2 outwards = (end.to - end.from).normalized();
    return end.line == foot.piece->line && offset.norm() <= 2 * body.radius &&
           reach_towards({outwards.x(), outwards.y(), 0}, body, state) > outwards.dot(offset);
  });
}

/// What happens to a body whose silhouette has just reached the line.
Encounter::Result first_result(const Net& net, const Terrain& terrain, const LineSet::Foot& foot,
                               const Body& body, const State& state) {
  using enum Encounter::Result;
  if (net.height == 0) return passed_over;
  const double top = state.position.z() + reach_towards(Vec3::UnitZ(), body, state);
  if (top - terrain.height_at(foot.point) <= net.height)
    return sticks_out(net, foot, body, state) ? struck_end : held;
  return gap_to_net(net, terrain, body, state) <= 0 ? struck_rope : passed_over;
}

}  // namespace

NetPassage Net::start(const Body& body, const State& state) const {
  return {.phase = gap_on_map(lines, body, state) <= 0 ? NetPassage::Phase::past : NetPassage::Phase::clear};
}

double Net::follow(const Terrain& terrain, const Body& body, const Arc& arc, double length,
                   NetPassage& passage, std::vector<Encounter>& found) const {
  using enum NetPassage::Phase;
  using enum Encounter::Result;
  const double stride = body.radius / 4;
  const auto gap_of = [&](const State& state) {
    if (passage.phase == clear) return gap_on_map(lines, body, state);
    return passage.phase == over ? std::min(stride, gap_to_net(*this, terrain, body, state)) : stride;
  };
  double end = length;
  passage.watch.follow(body, arc, length, gap_of, [&](double time, const State& state, bool touches) {
    if (!touches) {
      if (passage.phase != clear && lines.distance(state.position.head<2>()) > body.radius + stride)
        passage.phase = clear;
      return true;
    }
    const LineSet::Foot foot = lines.nearest(state.position.head<2>());
    const bool is_first = passage.phase == clear;
    const Vec2 normal = (state.position.head<2>() - foot.point).normalized();
    const Encounter encounter{
        .counterpart = Counterpart::barrier,
        .other = barrier,
        .result = is_first ? first_result(*this, terrain, foot, body, state) : struck_rope,
        .is_first = is_first,
        .ago = length - time,
        .along = foot.along,
        .point = {foot.point.x(), foot.point.y(), state.position.z()},
        .normal = {normal.x(), normal.y(), 0},
        .before = state,
        .after = state};
    passage.phase = encounter.result == passed_over && height > 0 ? over : past;
    found.push_back(encounter);
    if (encounter.result == held) end = time;
    return encounter.result != held;
  });
  return end;
}

void Net::absorb(const Body& body, double load, State& state, Encounter& encounter, Breach& breach) const {
  if (encounter.result != Encounter::Result::held) return;
  const Vec2 offset = encounter.point.head<2>() - breach.point;
  // A rock that crosses at a slant reaches the next net further along.
  const bool is_same_place =
      std::abs(offset.dot(breach.normal)) < least_net_spacing && offset.norm() < 5 * least_net_spacing;
  const double taken = is_same_place ? breach.energy : 0;
  const double left = body.kinetic_energy(state) - std::max(0.0, capacity - taken - load);
  encounter.before = state;
  body.limit_kinetic_energy(state, left);
  encounter.after = state;
  if (left <= 0) return;
  encounter.result = Encounter::Result::broke;
  if (capacity > taken) breach = {encounter.point.head<2>(), encounter.normal.head<2>(), capacity};
}

}  // namespace talus
