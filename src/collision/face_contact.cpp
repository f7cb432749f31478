#include "collision/face_contact.hpp"

#include <algorithm>

#include "geometry/surface.hpp"

namespace talus {
namespace {

/// Whether a corner is the body's lowest point above a plane. A corner that really touches a face always is.
bool is_lowest(const Body& body, const State& state, std::uint32_t corner, const Vec3& normal) {
  const Shape& shape = *body.shape;
  const Vec3 up = body.scale * (state.rotation.transpose() * normal);
  if (shape.is_concave()) {
    const double rise = greatest_rise(shape.surface->spokes(shape.vertex_of_corner[corner]), -up);
    return rise * shape.surface->mean_edge() <= tolerance::thickness;
  }
  for (const std::uint32_t face : shape.faces_at_corner[corner]) {
    for (const std::uint32_t neighbour : shape.faces[face].corners) {
      if (up.dot(shape.corners[neighbour] - shape.corners[corner]) < -tolerance::thickness) return false;
    }
  }
  return true;
}

double distance_outside(const FacePrism& face, const Vec3& point) {
  return std::max(
      {face.sides[0].distance(point), face.sides[1].distance(point), face.sides[2].distance(point)});
}

/// Whether a point is more than a seam beyond a corner of the face. The sides of a sliver that overlap their
/// neighbours meet centimetres beyond its tip, where its plane may stand out of the ground.
bool is_past_tip(const FacePrism& face, const Vec3& point) {
  for (std::size_t k = 0; k < 3; ++k) {
    const std::size_t next = (k + 1) % 3;
    const double beyond = face.sides[k].distance(point) + face.overlaps[k] +
                          face.sides[next].distance(point) + face.overlaps[next];
    if (beyond > tolerance::seam * (face.sides[k].normal + face.sides[next].normal).norm()) return true;
  }
  return false;
}

/// Whether a point that is `gap` behind a face lies straight under it. It is then in the ground, and not on
/// the far side of a thin ridge.
bool is_under(const FacePrism& face, const Vec3& point, double gap) {
  return face.plane.normal.z() > 0 &&
         distance_outside(face, point - gap / face.plane.normal.z() * Vec3::UnitZ()) <= 0;
}

}  // namespace

FacePrism::FacePrism(const Patch& patch, const Patch::Face& face) : plane(face.plane) {
  for (std::size_t k = 0; k < 3; ++k) {
    sides[k] = patch.side(face, k);
    overlaps[k] = face.side_is_ridge[k] ? 0 : tolerance::seam;
    sides[k].offset += overlaps[k];
  }
}

TimeBound sweep_corner(const Motion& motion, std::uint32_t corner, const FacePrism& face,
                       const Horizon& ahead) {
  const auto [horizon, enough, speed] = ahead;
  const Body& body = motion.body;
  const Vec3 offset = motion.state.rotation * (body.scale * body.shape->corners[corner]);
  const double clearance = face.plane.distance(motion.state.position + offset) -
                           body.scale * body.shape->rounding - tolerance::skin;
  if (clearance > speed * horizon) return {clearance, horizon, horizon};

  const Parabola path = motion.path_of(offset);
  const double jerk = body.shape->is_sphere() ? 0 : motion.turning.jerk * body.radius;
  const Gap gap = path.above(face.plane.normal, face.plane.offset + body.scale * body.shape->rounding, jerk);

  TimeBound bound{.clearance = clearance, .apart = gap.time_above(tolerance::skin, horizon)};
  bound.safe = bound.apart;
  if (bound.apart >= enough) return bound;

  // The corner also cannot touch while it stays beyond a side of the face, or far behind the face.
  const auto stays_beyond = [&](const Gap& beyond) {
    if (beyond.value <= 0) return;
    bound.clearance = std::max(bound.clearance, beyond.value);
    const double time = beyond.time_above(0, horizon);
    bound.apart = std::max(bound.apart, time);
    bound.safe = std::max(bound.safe, time < horizon ? beyond.time_above(-tolerance::slack, horizon) : time);
  };
  for (const Plane& side : face.sides) {
    if (side.distance(path.position) > 0) stays_beyond(path.above(side.normal, side.offset, jerk));
  }
  if (gap.value < -tolerance::thickness && !is_under(face, path.position, gap.value))
    stays_beyond({-gap.value - tolerance::thickness, -gap.rate, -gap.curvature, jerk});
  if (bound.safe >= enough) return bound;

  // A corner behind the plane could rise through it and fall back, so advance only while it rises.
  const bool rises_from_behind = gap.value < -tolerance::skin && gap.rate > tolerance::lasting_speed;
  bound.safe = std::max(
      bound.safe, rises_from_behind ? first_zero(gap.rate, gap.curvature, -jerk) : gap.safe_time(enough));
  return bound;
}

void collide_corner(const Body& body, const State& state, std::uint32_t corner, const FacePrism& face,
                    const Terrain& terrain, Contacts& contacts) {
  const Vec3 arm = state.rotation * (body.scale * body.shape->corners[corner]);
  const Vec3 point = state.position + arm;
  const double rounding = body.scale * body.shape->rounding;
  const double gap = face.plane.distance(point) - rounding;
  if (gap > tolerance::skin || (gap < -tolerance::thickness && !is_under(face, point, gap))) return;

  const double outside = distance_outside(face, point);
  if (outside > 0 || (outside > -tolerance::seam && is_past_tip(face, point))) return;
  if (gap < -tolerance::grazing_depth) {
    // It may be a tip that has slipped under a ridge, which only the face can stop. But if it is not that
    // deep in the ground, it is merely beside a thin step, or on top of one.
    const Vec3 nearest = point - rounding * face.plane.normal;
    if (!(nearest.z() + tolerance::grazing_depth < terrain.height_at(nearest.head<2>()))) return;
  } else if (const bool doubtful = gap < -tolerance::skin || outside > -tolerance::thickness;
             doubtful && !is_lowest(body, state, corner, face.plane.normal)) {
    return;
  }

  add_once(contacts,
           {.features = body.shape->is_sphere() ? FeaturePair::ball_on_face : FeaturePair::corner_on_face,
            .arm = arm - rounding * face.plane.normal,
            .normal = face.plane.normal,
            .gap = gap});
}

}  // namespace talus
