#include "collision/silhouette.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace talus {
namespace {

/// The arm from the centre of mass to the corner that lies furthest in a direction.
Vec3 furthest_corner(const Vec3& direction, const Body& body, const State& state) {
  const Vec3 in_body = state.rotation.transpose() * direction;
  const Vec3* furthest = body.shape->corners.data();
  double greatest = -infinity;
  for (const Vec3& corner : body.shape->corners) {
    const double reach = in_body.dot(corner);
    if (reach > greatest) furthest = &corner;
    greatest = std::max(greatest, reach);
  }
  return body.scale * (state.rotation * *furthest);
}

}  // namespace

Polyline convex_outline(Polyline points) {
  std::ranges::sort(points, {}, [](const Vec2& point) { return std::pair(point.x(), point.y()); });
  Polyline ring;
  ring.reserve(points.size() + 2);
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = ring.size();
    const auto turns_left = [&](const Vec2& point) {
      const Vec2 last = ring.back() - ring[ring.size() - 2];
      const Vec2 next = point - ring.back();
      return last.x() * next.y() > last.y() * next.x();
    };
    for (const Vec2& point : points) {
      while (ring.size() >= start + 2 && !turns_left(point)) ring.pop_back();
      ring.push_back(point);
    }
    std::ranges::reverse(points);
  }
  ring.erase(std::ranges::unique(ring).begin(), ring.end());
  return ring;
}

double reach_towards(const Vec3& direction, const Body& body, const State& state) {
  return direction.dot(furthest_corner(direction, body, state)) + body.scale * body.shape->rounding;
}

const Polyline& Silhouette::ring() const {
  if (!ring_.empty()) return ring_;
  const Eigen::Matrix<double, 2, 3> projection = body_.scale * state_.rotation.topRows<2>();
  ring_.reserve(body_.shape->corners.size());
  for (const Vec3& corner : body_.shape->corners)
    ring_.emplace_back(state_.position.head<2>() + projection * corner);
  return ring_ = convex_outline(std::move(ring_));
}

/// The usual case needs no ring: the centre, and the corner that reaches furthest towards the piece, both lie
/// beside it, and not beyond an end.
std::optional<double> Silhouette::gap_beside(const LineSet::Piece& piece) const {
  const Vec2 span = piece.to - piece.from;
  const Vec2 centre = state_.position.head<2>() - piece.from;
  Vec3 towards = Vec3(-span.y(), span.x(), 0).normalized();
  if (towards.head<2>().dot(centre) > 0) towards = -towards;
  const Vec2 corner = centre + furthest_corner(towards, body_, state_).head<2>();
  const auto is_beside = [&](const Vec2& point) {
    return point.dot(span) >= 0 && point.dot(span) <= span.squaredNorm();
  };
  if (!is_beside(centre) || !is_beside(corner)) return std::nullopt;
  return std::max(0.0, -towards.head<2>().dot(corner) - rounding_);
}

// Two convex shapes that do not overlap are nearest at a corner of one of them.
double Silhouette::gap_to(const LineSet::Piece& piece) const {
  if (const std::optional<double> gap = gap_beside(piece)) return *gap;
  if (chord_of(piece)) return 0;
  const Polyline& ring = this->ring();
  double gap = LineSet::Foot(piece, ring.front()).distance;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    const LineSet::Piece side{ring[i - 1], ring[i]};
    gap = std::min({gap, LineSet::Foot(piece, ring[i]).distance, LineSet::Foot(side, piece.from).distance,
                    LineSet::Foot(side, piece.to).distance});
  }
  return gap - rounding_;
}

std::optional<std::array<double, 2>> Silhouette::chord_of(const LineSet::Piece& piece) const {
  const double length = (piece.to - piece.from).norm();
  const Vec2 way = (piece.to - piece.from) / length;
  // x runs along the piece, and y to its left.
  const auto seen_from_piece = [&](const Vec2& point) {
    const Vec2 offset = point - piece.from;
    return Vec2(way.dot(offset), way.x() * offset.y() - way.y() * offset.x());
  };
  double low = infinity;
  double high = -infinity;
  const Polyline& ring = this->ring();
  Vec2 last = seen_from_piece(ring.front());
  if (std::abs(last.y()) <= rounding_) {
    const double half = std::sqrt(square(rounding_) - square(last.y()));
    low = last.x() - half;
    high = last.x() + half;
  }
  for (std::size_t i = 1; i < ring.size(); ++i) {
    const Vec2 next = seen_from_piece(ring[i]);
    if ((last.y() < 0) != (next.y() < 0)) {
      const double crossing = std::lerp(last.x(), next.x(), last.y() / (last.y() - next.y()));
      low = std::min(low, crossing);
      high = std::max(high, crossing);
    }
    last = next;
  }
  if (high < 0 || low > length) return std::nullopt;
  return std::array{piece.along + std::max(low, 0.0), piece.along + std::min(high, length)};
}

double gap_on_map(const LineSet& lines, const Body& body, const State& state) {
  const Vec2 centre = state.position.head<2>();
  const double distance = lines.distance(centre);
  if (distance > 1.5 * body.radius) return distance - body.radius;
  const Silhouette silhouette(body, state);
  double gap = body.radius;
  for (const LineSet::Foot& foot : lines.near(centre, 2 * body.radius))
    gap = std::min(gap, silhouette.gap_to(*foot.piece));
  return gap;
}

}  // namespace talus
