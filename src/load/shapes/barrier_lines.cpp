#include <algorithm>
#include <cmath>

#include "collision/line_set.hpp"
#include "load/shapes/polylines.hpp"

namespace talus {
namespace {

/// A closed line, by the distance along it.
class RingPath {
 public:
  explicit RingPath(const Polyline& ring) : ring_(ring), along_{0} {
    for (std::size_t i = 1; i < ring.size(); ++i)
      along_.push_back(along_.back() + (ring[i] - ring[i - 1]).norm());
  }

  double length() const { return along_.back(); }
  const std::vector<double>& corners() const { return along_; }
  Vec2 at(double along) const {
    along -= length() * std::floor(along / length());
    const auto next = std::upper_bound(along_.begin() + 1, along_.end() - 1, along) - along_.begin();
    const double piece = along_[next] - along_[next - 1];
    return ring_[next - 1] +
           (piece > 0 ? (along - along_[next - 1]) / piece : 0) * (ring_[next] - ring_[next - 1]);
  }
  /// How far apart two walkers get who set out from `start` in opposite directions: the mean square.
  double spread_from(double start) const {
    constexpr int steps = 64;
    double sum = 0;
    for (int i = 0; i < steps; ++i) {
      const double way = (i + 0.5) * length() / 2 / steps;
      sum += (at(start + way) - at(start - way)).squaredNorm();
    }
    return sum / steps;
  }

 private:
  const Polyline& ring_;
  std::vector<double> along_;
};

/// Whether a point of a piece has an earlier piece beside it, which runs the same way or the opposite.
bool is_repeat(const LineSet& all, const Vec2& point, const Vec2& way, double along, double spacing) {
  constexpr double parallel = 0.9;  // the cosine of 26 degrees
  return std::ranges::any_of(all.near(point, spacing), [&](const LineSet::Foot& foot) {
    const Vec2 other = (foot.piece->to - foot.piece->from).normalized();
    const bool is_beside = std::abs((point - foot.point).dot(other)) < 1e-6;
    // Just after a bend, the piece before it is beside the point too.
    const bool is_earlier = foot.along < along - 1.2 * foot.distance - 1e-6;
    return is_beside && is_earlier && foot.distance < spacing && std::abs(other.dot(way)) > parallel;
  });
}

}  // namespace

bool is_narrow(const Polyline& ring) {
  // This is the ratio of a rectangle that is twice as long as it is wide.
  return square(length_of(ring)) > 18 * std::abs(signed_area(ring));
}

// Two walkers who set out from an end of the ring stay side by side, and the line runs between them.
std::optional<Polyline> centre_line(const Polyline& ring) {
  constexpr int tries = 200;
  const RingPath path(ring);
  const double width = 2 * std::abs(signed_area(ring)) / path.length();
  if (!is_narrow(ring)) return std::nullopt;
  double end = 0;
  for (double range = path.length() / 2; range > 1e-6; range /= tries / 4.0) {
    const double first = end - range / 2;
    double least = infinity;
    for (int i = 0; i <= tries; ++i) {
      const double start = first + range * i / tries;
      if (const double spread = path.spread_from(start); spread < least)
        std::tie(least, end) = std::pair(spread, start);
    }
  }
  if (path.spread_from(end) > square(2 * width + 0.1)) return std::nullopt;

  std::vector<double> ways = {0, path.length() / 2};
  for (const double corner : path.corners())
    ways.push_back(std::abs(std::remainder(corner - end, path.length())));
  std::ranges::sort(ways);
  Polyline line;
  for (const double way : ways) {
    const Vec2 middle = (path.at(end + way) + path.at(end - way)) / 2;
    if (line.empty() || (middle - line.back()).norm() > std::max(width / 2, 1e-3)) line.push_back(middle);
  }
  if (line.size() < 2) return std::nullopt;
  line.back() = path.at(end + path.length() / 2);
  return line;
}

std::vector<Polyline> without_repeats(const std::vector<Polyline>& lines, double spacing) {
  constexpr double stride = 0.1;        // m
  constexpr double most_strides = 1e4;  // of one piece
  const LineSet all(lines);
  std::vector<Polyline> kept;
  double along = 0;
  for (const Polyline& line : lines) {
    std::vector<Polyline> parts = {{line.front()}};
    bool is_whole = true;
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Vec2 way = line[i] - line[i - 1];
      const int strides = static_cast<int>(std::min(std::ceil(way.norm() / stride), most_strides));
      for (int n = 0; n < strides; ++n) {
        const double share = (n + 0.5) / strides;
        if (!is_repeat(all, line[i - 1] + share * way, way.normalized(), along + share * way.norm(), spacing))
          continue;
        parts.back().emplace_back(line[i - 1] + way * n / strides);
        parts.push_back({line[i - 1] + way * (n + 1) / strides});
        is_whole = false;
      }
      parts.back().push_back(line[i]);
      along += way.norm();
    }
    // What is left at a corner or a turn is no stretch of its own.
    for (Polyline& part : parts) {
      if (is_whole || length_of(part) > spacing) kept.push_back(std::move(part));
    }
  }
  return kept.empty() ? std::vector(1, lines.front()) : kept;
}

}  // namespace talus
