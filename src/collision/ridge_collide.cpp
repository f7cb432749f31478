#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "collision/mesh/concave_rock.hpp"
#include "collision/ridge_contact.hpp"

namespace talus {
namespace {

// In radians. A ball's normal is exact, so it needs a tolerance only for round-off.
constexpr double ball_normal_cone = 1e-9;
// m: how far from a corner its tip can be in a face.
constexpr double longest_tip = 0.01;

/// A point of the body's underside, straight above the segment.
struct SectionPoint {
  double along = 0;  ///< m from the segment's start, perpendicular to the normal
  double gap = 0;
  Vec3 point;    ///< in the body's axes
  Vec3 edge;     ///< the body's edge that crosses the segment here
  int end = -1;  ///< or which end of the segment lies under a face here
};

/// Cuts a hull with the plane that contains a segment and the contact normal. Of that cross-section it keeps
/// the points that carry the body: the deepest, the first and the last within a skin of the segment.
class CrossSection {
 public:
  /// Cuts only the faces near the features that are closest.
  CrossSection(const Body& body, const State& state, const Segment& segment, const Separation& separation)
      : CrossSection(body, state, segment, separation.normal) {
    if (separation.axis.is_edge && touches_one_edge(shape_.edges[separation.axis.index])) return;
    points_ = {};
    const std::uint32_t lowest = separation.axis.is_edge ? shape_.edges[separation.axis.index].corner
                                                         : shape_.faces[separation.axis.index].corners[0];
    cut_faces_around(lowest, tolerance::skin - separation.gap);
  }

  /// The deepest point for any normal, which is given in the body's axes.
  static std::optional<SectionPoint> deepest_along(const Vec3& normal, const Body& body, const State& state,
                                                   const Segment& segment) {
    CrossSection section(body, state, segment, normal);
    for (const Shape::Face& face : body.shape->faces) {
      if (face.normal.dot(normal) < 0) section.cut(face);
    }
    return section.points_[0];
  }

  const std::array<std::optional<SectionPoint>, 3>& points() const { return points_; }

 private:
  CrossSection(const Body& body, const State& state, const Segment& segment, Vec3 normal)
      : shape_(*body.shape),
        scale_(body.scale),
        start_(state.rotation.transpose() * (segment.start - state.position)),
        up_(std::move(normal)) {
    const Vec3 direction = state.rotation.transpose() * segment.direction;
    const Vec3 level = direction - direction.dot(up_) * up_;
    const double cosine = std::max(level.norm(), 1e-6);
    forward_ = cosine > 1e-6 ? Vec3(level / cosine) : up_.unitOrthogonal();
    sideways_ = up_.cross(forward_);
    extent_ = cosine * segment.length;
    slope_ = direction.dot(up_) / cosine;
  }

  /// The usual case: the section rises out of the skin on both sides of the deepest edge. As the section is
  /// convex, that edge is then the only contact.
  bool touches_one_edge(const Shape::Edge& edge) {
    auto& [deepest, first, last] = points_;
    for (const std::uint32_t index : edge.faces) {
      const std::size_t before = offers_;
      if (shape_.faces[index].normal.dot(up_) < 0) cut(shape_.faces[index]);
      if (offers_ != before + 1) return false;
    }
    if (!first || !last || first->end >= 0 || last->end >= 0 ||
        last->along - first->along > tolerance::arrival)
      return false;
    first = last = std::nullopt;
    return true;
  }

  /// Every face within the skin has a corner within `rise` of the lowest, and a flood fill finds those.
  void cut_faces_around(std::uint32_t lowest, double rise) {
    const double top = up_.dot(shape_.corners[lowest]) + rise / scale_;
    thread_local std::vector<std::uint32_t> low;
    low.assign(1, lowest);
    for (std::size_t i = 0; i < low.size(); ++i) {
      for (const std::uint32_t index : shape_.faces_at_corner[low[i]]) {
        const Shape::Face& face = shape_.faces[index];
        const auto is_done = [&](std::uint32_t corner) {
          return std::ranges::count(std::span(low).first(i), corner) > 0;
        };
        if (std::ranges::any_of(face.corners, is_done)) continue;
        if (face.normal.dot(up_) < 0) cut(face);
        for (const std::uint32_t corner : face.corners) {
          if (up_.dot(shape_.corners[corner]) < top && std::ranges::find(low, corner) == low.end()) {
            low.push_back(corner);
          }
        }
      }
    }
  }

  void cut(const Shape::Face& face) {
    std::array<double, 3> side{};
    for (std::size_t k = 0; k < 3; ++k)
      side[k] = sideways_.dot(scale_ * shape_.corners[face.corners[k]] - start_);
    if ((side[0] > 0) == (side[1] > 0) && (side[1] > 0) == (side[2] > 0)) return;

    std::array<SectionPoint, 2> chord;
    std::size_t found = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      const std::size_t next = (k + 1) % 3;
      if ((side[k] > 0) == (side[next] > 0)) continue;
      const Vec3& from = shape_.corners[face.corners[k]];
      const Vec3 edge = shape_.corners[face.corners[next]] - from;
      const Vec3 point = scale_ * (from + side[k] / (side[k] - side[next]) * edge);
      const double along = forward_.dot(point - start_);
      chord[found++] = {along, up_.dot(point - start_) - slope_ * along, point, edge};
    }
    if (chord[0].along > chord[1].along) std::swap(chord[0], chord[1]);
    if (chord[1].along < 0 || chord[0].along > extent_) return;

    const auto over_end = [&](int end) {
      const double along = end * extent_;
      const double share = (along - chord[0].along) / (chord[1].along - chord[0].along);
      return SectionPoint{along, chord[0].gap + share * (chord[1].gap - chord[0].gap),
                          chord[0].point + share * (chord[1].point - chord[0].point), Vec3::Zero(), end};
    };
    offer(chord[0].along < 0 ? over_end(0) : chord[0]);
    offer(chord[1].along > extent_ ? over_end(1) : chord[1]);
  }

  void offer(const SectionPoint& point) {
    if (point.gap > tolerance::skin) return;
    ++offers_;
    auto& [deepest, first, last] = points_;
    if (!deepest || point.gap < deepest->gap) deepest = point;
    if (!first || point.along < first->along) first = point;
    if (!last || point.along > last->along) last = point;
  }

  const Shape& shape_;
  double scale_;
  Vec3 start_;
  Vec3 up_;
  Vec3 forward_;
  Vec3 sideways_;
  double extent_;
  double slope_;
  std::array<std::optional<SectionPoint>, 3> points_;
  std::size_t offers_ = 0;  ///< how many points within the skin were found
};

/// Whether a normal is in the normal cone of one `end` of a ridge, or of the ridge itself if `end` is -1.
bool is_in_cone(const Patch& patch, const Patch::Ridge& ridge, int end, const Vec3& normal, double error) {
  return end < 0 ? patch.supports(ridge, normal, error) : patch.supports(ridge.ends[end], normal, error);
}

void collide_ball(const Body& body, const State& state, const Patch& patch, const Patch::Ridge& ridge,
                  const Segment& segment, Contacts& contacts) {
  const double along = segment.nearest(state.position);
  const Vec3 offset = state.position - segment.at(along);
  const Vec3 normal = offset.normalized();
  const bool at_end = along == 0 || along == segment.length;
  const int end = along == 0 ? 0 : 1;
  if (!is_in_cone(patch, ridge, at_end ? end : -1, normal, ball_normal_cone)) return;
  add_once(contacts, {.features = at_end ? FeaturePair::ball_on_corner : FeaturePair::ball_on_edge,
                      .arm = -body.radius * normal,
                      .normal = normal,
                      .gap = offset.norm() - body.radius,
                      .ground_edge = at_end ? Vec3::Zero() : segment.direction});
}

Contact contact_at(const State& state, const Segment& segment, const Separation& separation,
                   const SectionPoint& point) {
  return {.features = point.end < 0 ? FeaturePair::edge_on_edge : FeaturePair::face_on_corner,
          .arm = state.rotation * point.point,
          .normal = state.rotation * separation.normal,
          .gap = point.gap,
          .ground_edge = segment.direction,
          .body_edge = state.rotation * point.edge.normalized()};
}

/// Adds the points at which the normal lies in the terrain's normal cone. At the others, the body only grazes
/// an edge or a corner. Returns whether it found any, and left none out that is too deep to be grazing.
bool collide_in_normal_cone(const Body& body, const State& state, const Patch& patch,
                            const Patch::Ridge& ridge, const Segment& segment, const Separation& separation,
                            Contacts& contacts) {
  const Vec3 normal = state.rotation * separation.normal;
  const CrossSection section(body, state, segment, separation);
  std::optional<double> least_gap;
  for (const std::optional<SectionPoint>& point : section.points()) {
    if (!point || !is_in_cone(patch, ridge, point->end, normal, tolerance::normal_cone)) continue;
    least_gap = std::min(least_gap.value_or(infinity), point->gap);
    add_once(contacts, contact_at(state, segment, separation, *point));
  }
  return least_gap && section.points()[0]->gap >= std::min(*least_gap, 0.0) - tolerance::grazing_depth;
}

/// A saddle point of the terrain has an empty normal cone. Where one has just entered the hull beside an
/// edge, that edge is taken to rest on the ridges that meet there, each extended as a straight line.
bool collide_at_saddle(const Body& body, const State& state, const Patch& patch, const Patch::Ridge& ridge,
                       const Segment& segment, double gap, Contacts& contacts) {
  const double overhang = 4 * body.radius;
  const Segment line{segment.at(-overhang), segment.direction, segment.length + 2 * overhang};
  const Separation separation = separate(body, state, line, overhang);
  const Vec3 normal = state.rotation * separation.normal;
  if (separation.gap < -tolerance::thickness || !patch.supports(ridge, normal, tolerance::normal_cone))
    return false;
  const CrossSection section(body, state, line, separation);
  const std::optional<SectionPoint>& deepest = section.points()[0];
  if (!deepest) return false;
  Contact contact = contact_at(state, line, separation, *deepest);
  contact.arm = segment.at(segment.nearest(state.position + contact.arm)) - state.position;
  contact.gap = gap;
  add_once(contacts, contact);
  return true;
}

/// A sharp tip can slip under a ridge. The shortest way off the ridge then leads down, into the ground, so
/// the tip is pushed out through the face that it is nearer to.
void collide_under_ridge(const Body& body, const State& state, const Patch& patch, const Patch::Ridge& ridge,
                         const Segment& segment, Contacts& contacts) {
  if (ridge.faces[1] == Patch::no_face) return;  // There is no ground under a rim.
  std::optional<Contact> shallowest;
  for (const std::uint32_t face : ridge.faces) {
    const Vec3& normal = patch.faces()[face].plane.normal;
    const std::optional<SectionPoint> point =
        CrossSection::deepest_along(state.rotation.transpose() * normal, body, state, segment);
    if (!point || point->gap >= -tolerance::grazing_depth) return;
    if (!shallowest || point->gap > shallowest->gap)
      shallowest = {.arm = state.rotation * point->point, .normal = normal, .gap = point->gap};
  }
  if (shallowest) add_once(contacts, *shallowest);
}

}  // namespace

void collide_ridge(const Body& body, const State& state, const Patch& patch, const Patch::Ridge& ridge,
                   CachedRidge& cached, Contacts& contacts) {
  const Segment& segment = cached.segment;
  const double reach = body.radius + tolerance::skin;
  if ((segment.at(segment.nearest(state.position)) - state.position).squaredNorm() > square(reach)) return;
  if (body.shape->is_sphere()) {
    collide_ball(body, state, patch, ridge, segment, contacts);
    return;
  }

  const Separation separation = cached.separation(body, state, reach + tolerance::skin, tolerance::skin);
  if (separation.gap > tolerance::skin) return;
  if (body.shape->is_concave()) {
    collide_ridge_on_mesh(body, state, patch, ridge, contacts);
    return;
  }
  if (collide_in_normal_cone(body, state, patch, ridge, segment, separation, contacts)) return;
  if (separation.gap <= tolerance::arrival &&
      collide_at_saddle(body, state, patch, ridge, segment, separation.gap, contacts))
    return;
  if ((state.rotation * separation.normal).z() <= 0) {
    collide_under_ridge(body, state, patch, ridge, segment, contacts);
  } else if (separation.gap < -tolerance::grazing_depth) {
    const CrossSection section(body, state, segment, separation);
    if (!section.points()[0]) return;
    const Contact contact = contact_at(state, segment, separation, *section.points()[0]);
    // A tip that slides a little deep in a face passes through the ridge, and must not be caught on it.
    const bool is_at_tip = std::ranges::any_of(contacts, [&](const Contact& other) {
      return other.features == FeaturePair::corner_on_face && (other.arm - contact.arm).norm() < longest_tip;
    });
    if (!is_at_tip) add_once(contacts, contact);
  }
}

void collide_tip_under_ridge(const Body& body, const State& state, const Patch& patch,
                             const Patch::Ridge& ridge, const Segment& segment, Contacts& contacts) {
  const auto is_near = [&](const Contact& contact) {
    const Vec3 tip = state.position + contact.arm;
    return is_sunken_corner(contact) && (segment.at(segment.nearest(tip)) - tip).norm() < longest_tip;
  };
  if (body.shape->is_concave() || std::ranges::none_of(contacts, is_near)) return;
  if ((state.rotation * separate(body, state, segment, body.radius + longest_tip).normal).z() <= 0)
    collide_under_ridge(body, state, patch, ridge, segment, contacts);
}

}  // namespace talus
