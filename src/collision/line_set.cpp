#include "collision/line_set.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace talus {
namespace {

// m. Two lines whose ends are closer than this are joined.
constexpr double joint_gap = 0.05;

}  // namespace

Box2 footprint(const Parabola& path, double length) {
  Box2 box(Vec2(path.position.head<2>()));
  box.extend(path.position_at(length).head<2>());
  for (const int axis : {0, 1}) {
    if (path.velocity[axis] * path.velocity_at(length)[axis] >= 0) continue;
    box.extend(path.position_at(-path.velocity[axis] / path.acceleration[axis]).head<2>());
  }
  return box;
}

LineSet::Foot::Foot(const Piece& its_piece, const Vec2& other) : piece(&its_piece) {
  const Vec2 span = piece->to - piece->from;
  const Vec2 offset = other - piece->from;
  const double share = std::clamp(span.dot(offset) / span.squaredNorm(), 0.0, 1.0);
  point = piece->from + share * span;
  along = piece->along + share * span.norm();
  distance = (other - point).norm();
  is_left = span.x() * offset.y() >= span.y() * offset.x();
}

LineSet::LineSet(std::vector<Polyline> lines) : lines_(std::move(lines)) {
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Polyline& line = lines_[index];
    for (std::size_t i = 1; i < line.size(); ++i) {
      if (line[i] == line[i - 1]) continue;
      pieces_.push_back({line[i - 1], line[i], length_, index});
      length_ += (line[i] - line[i - 1]).norm();
    }
  }
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const Piece& piece = pieces_[i];
    if (i == 0 || pieces_[i - 1].line != piece.line)
      ends_.push_back({piece.to, piece.from, piece.along, piece.line});
    if (i + 1 == pieces_.size() || pieces_[i + 1].line != piece.line) ends_.push_back(piece);
  }
  const std::size_t leaves = std::bit_ceil(pieces_.size());
  sort_in_space(0, leaves);
  boxes_.resize(2 * leaves);
  for (std::size_t i = 0; i < pieces_.size(); ++i)
    boxes_[leaves + i] = Box2(pieces_[i].from).extend(pieces_[i].to);
  for (std::size_t n = leaves - 1; n > 0; --n) boxes_[n] = boxes_[2 * n].merged(boxes_[2 * n + 1]);
  std::erase_if(ends_, [this](const Piece& end) { return is_joined(end); });
}

/// Puts the pieces under one box in order along its longer side, and then those under each of its children.
void LineSet::sort_in_space(std::size_t first, std::size_t leaves) {
  if (leaves <= 2 || first >= pieces_.size()) return;
  const std::span pieces = std::span(pieces_).subspan(first, std::min(leaves, pieces_.size() - first));
  Box2 box;
  for (const Piece& piece : pieces) box.extend(piece.from);
  const int axis = box.sizes().x() >= box.sizes().y() ? 0 : 1;
  std::ranges::stable_sort(pieces, {},
                           [axis](const Piece& piece) { return piece.from[axis] + piece.to[axis]; });
  sort_in_space(first, leaves / 2);
  sort_in_space(first + leaves / 2, leaves / 2);
}

bool LineSet::is_joined(const Piece& end) const {
  const Polyline& line = lines_[end.line];
  return (line.front() - line.back()).norm() < joint_gap ||
         std::ranges::any_of(
             near(end.to, joint_gap), [&](const Foot& foot) { return foot.piece->line != end.line; });
}

void LineSet::search(const auto& matters, const auto& visit) const {
  const std::size_t leaves = boxes_.size() / 2;
  std::size_t n = 1;
  do {
    if (!boxes_[n].isEmpty() && matters(boxes_[n])) {
      if (n < leaves) {
        n *= 2;
        continue;
      }
      visit(pieces_[n - leaves]);
    }
    // Skip this subtree: climb while the box is a second child, then go to its sibling.
    ++n;
    n >>= static_cast<unsigned>(std::countr_zero(n));
  } while (n > 1);
}

std::vector<LineSet::Foot> LineSet::near(const Vec2& point, double reach) const {
  std::vector<Foot> feet;
  search([&](const Box2& box) { return box.squaredExteriorDistance(point) <= square(reach); },
         [&](const Piece& piece) {
           if (const Foot foot(piece, point); foot.distance <= reach) feet.push_back(foot);
         });
  std::ranges::stable_sort(feet, {}, &Foot::distance);
  return feet;
}

LineSet::Foot LineSet::nearest(const Vec2& point) const {
  Foot best(pieces_.front(), point);
  search([&](const Box2& box) { return box.squaredExteriorDistance(point) < square(best.distance); },
         [&](const Piece& piece) {
           if (const Foot foot(piece, point); foot.distance < best.distance) best = foot;
         });
  return best;
}

double LineSet::distance(const Vec2& point, double limit) const {
  double least = square(limit);
  search([&](const Box2& box) { return box.squaredExteriorDistance(point) < least; },
         [&](const Piece& piece) {
           const Vec2 span = piece.to - piece.from;
           const double share = std::clamp(span.dot(point - piece.from) / span.squaredNorm(), 0.0, 1.0);
           least = std::min(least, (piece.from + share * span - point).squaredNorm());
         });
  return std::sqrt(least);
}

void LineSet::for_each_east_of(const Vec2& point, const auto& visit) const {
  const Box2 eastwards(point, Vec2(infinity, point.y()));
  search([&](const Box2& box) { return box.intersects(eastwards); },
         [&](const Piece& piece) {
           if ((piece.from.y() > point.y()) == (piece.to.y() > point.y())) return;
           const Vec2 span = piece.to - piece.from;
           if (piece.from.x() + span.x() * (point.y() - piece.from.y()) / span.y() > point.x()) visit(piece);
         });
}

bool LineSet::encloses(const Vec2& point) const {
  bool inside = false;
  for_each_east_of(point, [&](const Piece& /*piece*/) { inside = !inside; });
  return inside;
}

std::vector<std::size_t> LineSet::lines_east_of(const Vec2& point) const {
  std::vector<std::size_t> found;
  for_each_east_of(point, [&](const Piece& piece) { found.push_back(piece.line); });
  return found;
}

}  // namespace talus
