#include "world/broad_phase.hpp"

#include <algorithm>
#include <cmath>

namespace talus::world {
namespace {

// These trade the number of pairs against how often boxes are renewed. No value misses a contact.
constexpr double padding = 0.1;          // radii
constexpr double least_lookahead = 1.5;  // radii
constexpr double greatest_lookahead = 24;
constexpr double longest_stay = 0.3;  // s

/// The path's bounding box for that time. A parabola lies within the triangle of its control points.
Box3 box_around(const Parabola& path, double time) {
  const Vec3 middle = path.position + (time / 2) * path.velocity;
  const Vec3 end = path.position_at(time);
  return {path.position.cwiseMin(middle).cwiseMin(end), path.position.cwiseMax(middle).cwiseMax(end)};
}

Box3 grown(const Box3& box, double distance) {
  return {box.min().array() - distance, box.max().array() + distance};
}

}  // namespace

void BroadPhase::track(const Rock& rock, double now) {
  if (rock.id >= arcs_.size()) {
    arcs_.resize(rock.id + 1);
    proxies_.resize(rock.id + 1);
  }
  ArcBounds& track = arcs_[rock.id];
  const double turned = track.turned_at(now);
  if (rock.is_between_arcs()) {
    track = {{rock.state.position, Vec3::Zero(), Vec3::Zero()}, now, infinity, turned, 0, rock.body.radius};
    return;
  }
  track = {rock.arc().centre(), now, rock.arc_end(), turned, rock.rim_speed(), rock.body.radius};
}

double BroadPhase::time_of_leaving(RockId rock, double now) const {
  const ArcBounds& track = arcs_[rock];
  const Box3& centre_box = proxies_[rock].centre_box;
  if (track.end == infinity) return infinity;
  const Parabola path = track.centre.from(now - track.start);
  if (centre_box.contains(box_around(path, track.end - now))) return infinity;
  double time = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    const double below = std::max(0.0, path.position[axis] - centre_box.min()[axis]);
    const double above = std::max(0.0, centre_box.max()[axis] - path.position[axis]);
    time = std::min({time, first_zero(below, path.velocity[axis], path.acceleration[axis]),
                     first_zero(above, -path.velocity[axis], -path.acceleration[axis])});
  }
  return now + time;
}

void BroadPhase::move_proxy(const Rock& rock, double now, std::vector<PairId>& made,
                            std::vector<PairId>& ended) {
  const ArcBounds& track = arcs_[rock.id];
  Proxy& proxy = proxies_[rock.id];
  proxy.is_ball = rock.body.shape->is_sphere();
  if (proxy.neighbours.size() < 4) proxy.lookahead *= 2;
  if (proxy.neighbours.size() > 10) proxy.lookahead /= 2;
  proxy.lookahead = std::clamp(proxy.lookahead, least_lookahead, greatest_lookahead);
  Parabola path = track.centre.from(now - track.start);
  // The acceleration of lasting contact changes from step to step, so it is not extrapolated.
  if (!rock.is_flying()) path.acceleration.setZero();
  const double stay = std::min(longest_stay, first_zero(proxy.lookahead * track.radius, -path.velocity.norm(),
                                                        -path.acceleration.norm()));
  proxy.centre_box = grown(box_around(path, stay), padding * track.radius);
  const Box3 box = grown(proxy.centre_box, track.radius + margin_);

  if (proxy.leaf != AabbTree::none) tree_.remove(proxy.leaf);
  found_.clear();
  tree_.find(box, found_);
  proxy.leaf = tree_.insert(box, rock.id);

  is_found_.resize(proxies_.size());
  for (const RockId other : found_) is_found_[other] = 1;
  std::erase_if(proxy.neighbours, [&](const Neighbour& neighbour) {
    if (std::exchange(is_found_[neighbour.rock], 0) != 0) return false;
    remove_pair(rock.id, neighbour, ended);
    return true;
  });
  for (const RockId other : found_) {
    if (std::exchange(is_found_[other], 0) != 0) made.push_back(add_pair(rock.id, other));
  }
}

void BroadPhase::remove(RockId rock, std::vector<PairId>& ended) {
  Proxy& proxy = proxies_[rock];
  for (const Neighbour& neighbour : proxy.neighbours) remove_pair(rock, neighbour, ended);
  if (proxy.leaf != AabbTree::none) tree_.remove(proxy.leaf);
  proxy = {};
}

PairId BroadPhase::add_pair(RockId one, RockId other) {
  if (unused_.empty()) {
    unused_.push_back(static_cast<PairId>(caches_.size()));
    caches_.emplace_back();
    narrow_phases_.emplace_back();
  }
  const PairId pair = unused_.back();
  unused_.pop_back();
  const bool is_first =
      proxies_[one].is_ball == proxies_[other].is_ball ? one < other : proxies_[one].is_ball;
  caches_[pair] = {.first = is_first ? one : other, .second = is_first ? other : one};
  proxies_[one].neighbours.push_back({pair, other});
  proxies_[other].neighbours.push_back({pair, one});
  return pair;
}

/// Ends a pair. The caller removes it from the neighbours of `rock` itself.
void BroadPhase::remove_pair(RockId rock, Neighbour neighbour, std::vector<PairId>& ended) {
  std::vector<Neighbour>& others = proxies_[neighbour.rock].neighbours;
  *std::ranges::find(others, rock, &Neighbour::rock) = others.back();
  others.pop_back();
  if (caches_[neighbour.pair].is_scheduled) ended.push_back(neighbour.pair);
  caches_[neighbour.pair] = {};
  unused_.push_back(neighbour.pair);
}

NarrowPhasePair& BroadPhase::narrow_phase(PairId pair) {
  if (!caches_[pair].has_narrow_phase) {
    narrow_phases_[pair].reset();
    caches_[pair].has_narrow_phase = true;
  }
  return narrow_phases_[pair];
}

double BroadPhase::time_apart(PairId pair, double now, double horizon) {
  PairCache& cache = caches_[pair];
  const ArcBounds& first = arcs_[cache.first];
  const ArcBounds& second = arcs_[cache.second];
  const Parabola one = first.centre.from(now - first.start);
  const Parabola other = second.centre.from(now - second.start);
  const Parabola path{one.position - other.position, one.velocity - other.velocity,
                      one.acceleration - other.acceleration};
  const double radii = first.radius + second.radius + margin_;
  const double squared = path.position.squaredNorm();
  double time = 0;
  if (squared > square(radii)) {
    // The bounding spheres' gap along the line of centres, with all lengths times the centres' distance.
    const Gap spheres = path.above(path.position, radii * std::sqrt(squared));
    time = spheres.time_above(0, horizon);
    if (time >= horizon) return horizon;
  }
  if (cache.reach == infinity) return time;
  Gap gap = path.above(cache.axis, cache.reach + first.turned_at(now) + second.turned_at(now) + margin_);
  gap.rate -= first.rim_speed + second.rim_speed;
  return std::max(time, gap.time_above(0, horizon));
}

bool BroadPhase::may_touch(PairId pair, double now) const {
  const PairCache& cache = caches_[pair];
  const ArcBounds& first = arcs_[cache.first];
  const ArcBounds& second = arcs_[cache.second];
  const Vec3 offset = first.position_at(now) - second.position_at(now);
  return offset.squaredNorm() <= square(first.radius + second.radius + margin_) &&
         cache.axis.dot(offset) <= cache.reach + first.turned_at(now) + second.turned_at(now) + margin_;
}

void BroadPhase::cache_plane(PairId pair, double now) {
  PairCache& cache = caches_[pair];
  const ArcBounds& first = arcs_[cache.first];
  const ArcBounds& second = arcs_[cache.second];
  const Vec3 offset = first.position_at(now) - second.position_at(now);
  cache.axis = narrow_phases_[pair].axis();
  cache.reach = cache.axis.dot(offset) - narrow_phases_[pair].clearance() - first.turned_at(now) -
                second.turned_at(now);
}

}  // namespace talus::world
