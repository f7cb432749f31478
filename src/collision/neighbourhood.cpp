#include "collision/neighbourhood.hpp"

#include <algorithm>

namespace talus {
namespace {

// A generous bound on the relative error of single precision.
constexpr double float_error = 4e-6;
// These affect only the speed: the lean of find_low_part(), and the cells that an area must cover for it to
// be narrowed once, and again.
constexpr float low_part_lean = 1.5F;
constexpr std::array<double, 2> least_narrowed = {1, 3};

/// The map from a corner of the hull to `offset` + `turn` x corner.
CornerMap placement(const Mat3& turn, const Vec3& offset) {
  return {linear(turn.row(0), offset.x()), linear(turn.row(1), offset.y()), linear(turn.row(2), offset.z())};
}

/// Narrows `area` to where a hull can be under the ground's bounding plane. `corners` are relative to
/// `origin`, and the hull keeps within `margin` of them. Returns false if it stays above that plane.
bool narrow_to_low_part(const Terrain& terrain, const HullLanes& hull, const Vec3& origin,
                        ControlPoints corners, double margin, Box2& area) {
  for (const double least : least_narrowed) {
    if (area.volume() < least * terrain.grid().cell_size.prod()) break;
    const std::optional<Plane> top = bounding_plane(terrain, area);
    if (!top) break;
    const LowPart low =
        find_low_part(hull, corners, linear(top->normal, top->distance(origin) - margin), low_part_lean);
    const Box2 part(origin.head<2>() + Vec2(low.west, low.south),
                    origin.head<2>() + Vec2(low.east, low.north));
    area = area.intersection(grown_by(part, margin));
    if (low.height > 0 || area.isEmpty()) return false;
  }
  return true;
}

}  // namespace

const Patch& Neighbourhood::fetch(const Box2& area, const Vec2& ahead) {
  list_end_ = 0;
  if (terrain_ != nullptr && !patch_.area().contains(area)) {
    patch_.gather(*terrain_, area.merged(area.translated(ahead)), sinking_);
    // The listed pairs hold indices into the old patch.
    corner_pairs_.clear();
    listed_ridges_.clear();
    if (prisms_.size() < patch_.faces().size()) prisms_.resize(patch_.faces().size());
    has_prism_.assign(patch_.faces().size(), 0);
    ridge_pairs_.resize(patch_.ridges().size());
    for (RidgePair& pair : ridge_pairs_) pair.generation = 0;
  }
  return patch_;
}

void Neighbourhood::list_along(const Motion& motion, double horizon, double margin) {
  // Each corner's path is a parabola. As a Bezier curve, it lies within the triangle of its control points.
  const Body& body = motion.body;
  const Mat3 now = body.scale * motion.state.rotation;
  Mat3 rate;
  Mat3 bend;
  for (int axis = 0; axis < 3; ++axis) {
    rate.col(axis) = motion.state.spin.cross(now.col(axis));
    bend.col(axis) =
        motion.angular_acceleration.cross(now.col(axis)) + motion.state.spin.cross(rate.col(axis));
  }
  const Mat3 middle = now + (horizon / 2) * rate;
  const Mat3 end = now + horizon * (rate + (horizon / 2) * bend);
  const Parabola path{Vec3::Zero(), motion.state.velocity, motion.acceleration};
  const std::array<Vec3, 3> centre = {Vec3::Zero(), (horizon / 2) * path.velocity, path.position_at(horizon)};
  const double stray = body.shape->is_sphere() ? 0 : motion.turning.jerk * body.radius * cube(horizon) / 6;
  list(body, motion.state.position, centre,
       std::array{placement(now, centre[0]), placement(middle, centre[1]), placement(end, centre[2])},
       stray + margin);
}

void Neighbourhood::list_around(const Body& body, const State& state, double reach) {
  const CornerMap corners = placement(body.scale * state.rotation, Vec3::Zero());
  list(body, state.position, {Vec3::Zero(), Vec3::Zero(), Vec3::Zero()}, {&corners, 1}, reach);
  list_end_ = path_length_ + reach;
}

/// `centre` and `corners` are control points relative to `origin`. Corners stray from them by `margin`.
void Neighbourhood::list(const Body& body, const Vec3& origin, const std::array<Vec3, 3>& centre,
                         ControlPoints corners, double margin) {
  margin += tolerance::skin + float_error * (body.radius + centre[1].lpNorm<1>() + centre[2].lpNorm<1>());
  const double grown = margin + body.scale * body.shape->rounding;
  const double sphere = body.radius + margin;
  Box2 area(origin.head<2>());
  for (const Vec3& point : centre) area.extend((origin + point).head<2>());
  area = grown_by(area, sphere + tolerance::seam);
  list_end_ = 0;
  corner_pairs_.clear();
  listed_ridges_.clear();
  if (terrain_ != nullptr && corners.size() > 1 &&
      !narrow_to_low_part(*terrain_, body.shape->lanes, origin, corners, grown + tolerance::seam, area))
    return;
  const auto faces = fetch(area, centre[2].head<2>()).faces();

  targets_.clear();
  for (std::uint32_t index = 0; index < faces.size(); ++index) {
    const Patch::Face& face = faces[index];
    if (!face.reaches_into(area)) continue;
    const Vec3& normal = face.plane.normal;
    const double height = face.plane.distance(origin);
    if (height + std::min({0.0, normal.dot(centre[1]), normal.dot(centre[2])}) > sphere) continue;
    const Eigen::Array2f low =
        ((face.footprint.min() - origin.head<2>()).array() - (grown + tolerance::seam)).cast<float>();
    const Eigen::Array2f high =
        ((face.footprint.max() - origin.head<2>()).array() + (grown + tolerance::seam)).cast<float>();
    Vec3 diagonal = face.diagonal;
    diagonal.z() += diagonal.head<2>().dot(origin.head<2>()) - (grown + 2 * tolerance::seam);
    targets_.push_back({linear(normal, height - grown), in_floats(diagonal), low.x(), low.y(), high.x(),
                        high.y(), index, false});
  }

  if (targets_.empty()) return;

  reaching_.clear();
  find_reaching_corners(body.shape->lanes, corners, targets_, reaching_);
  std::ranges::sort(reaching_, {},
                    [](CornerOnFace pair) { return std::uint64_t{pair.face} << 32U | pair.corner; });
  for (const CornerOnFace pair : reaching_) {
    if (has_prism_[pair.face] == 0) prisms_[pair.face] = FacePrism(patch_, faces[pair.face]);
    has_prism_[pair.face] = 1;
    corner_pairs_.push_back({pair, {}});
  }

  // A hull that touches a ridge reaches the planes of the faces on both sides of it.
  is_reached_.assign(faces.size(), 0);
  for (const FaceTarget& target : targets_) is_reached_[target.face] = target.plane_is_reached ? 1 : 0;
  const auto ridges = patch_.ridges();
  for (std::uint32_t index = 0; index < ridges.size(); ++index) {
    const auto [first, second] = ridges[index].faces;
    if (is_reached_[first] == 0 || (second != Patch::no_face && is_reached_[second] == 0)) continue;
    RidgePair& pair = ridge_pairs_[index];
    if (pair.generation == 0) pair.ridge.segment = segment_of(patch_, ridges[index]);
    if (pair.generation != generation_) pair.ridge.axis.reset();
    pair.bounds = {.clear_until = pair.generation == generation_ ? pair.bounds.clear_until : 0};
    pair.generation = generation_;
    listed_ridges_.push_back(index);
  }
}

void Neighbourhood::start_arc() {
  for (CornerPair& pair : corner_pairs_) pair.bounds = {.clear_until = pair.bounds.clear_until};
  for (const std::uint32_t ridge : listed_ridges_) {
    CachedBounds& bounds = ridge_pairs_[ridge].bounds;
    bounds = {.clear_until = bounds.clear_until};
  }
}

double Neighbourhood::safe_until(const Motion& motion, double now, double limit, double speed) {
  const double horizon = limit - now;
  double next = limit;
  const auto renew = [&](CachedBounds& bounds, const auto& query) {
    const double enough = next - now;
    if (bounds.safe_until >= next || bounds.clear_until > path_length_ + speed * enough) return;
    const TimeBound bound = query({horizon, enough, speed});
    const auto until = [&](double time) { return time >= enough ? std::max(next, now + time) : now + time; };
    bounds = {std::max(bounds.clear_until, path_length_ + bound.clearance),
              std::max(bounds.apart_until, until(bound.apart)),
              std::max(bounds.safe_until, until(bound.safe))};
    next = std::min(next, bounds.safe_until);
  };
  for (CornerPair& pair : corner_pairs_) {
    renew(pair.bounds, [&](const Horizon& ahead) {
      return sweep_corner(motion, pair.features.corner, prisms_[pair.features.face], ahead);
    });
  }
  const double travel = std::max(speed * horizon, reach_left());
  for (const std::uint32_t ridge : listed_ridges_) {
    RidgePair& pair = ridge_pairs_[ridge];
    renew(pair.bounds, [&](const Horizon& ahead) { return sweep_ridge(motion, pair.ridge, ahead, travel); });
  }
  return next;
}

void Neighbourhood::find_contacts(const Body& body, const State& state, double now, Contacts& contacts) {
  const auto may_touch = [&](const CachedBounds& bounds) {
    return bounds.apart_until < now && bounds.clear_until <= path_length_;
  };
  contacts.clear();
  for (const auto& [features, bounds] : corner_pairs_) {
    if (may_touch(bounds))
      collide_corner(body, state, features.corner, prisms_[features.face], *terrain_, contacts);
  }
  const bool has_sunk = std::ranges::any_of(contacts, is_sunken_corner);
  for (const std::uint32_t ridge : listed_ridges_) {
    RidgePair& pair = ridge_pairs_[ridge];
    if (may_touch(pair.bounds))
      collide_ridge(body, state, patch_, patch_.ridges()[ridge], pair.ridge, contacts);
    if (has_sunk)
      collide_tip_under_ridge(body, state, patch_, patch_.ridges()[ridge], pair.ridge.segment, contacts);
  }
}

}  // namespace talus
