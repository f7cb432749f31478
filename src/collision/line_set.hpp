#pragma once

#include <cstddef>
#include <vector>

#include "core/vector.hpp"
#include "motion/arc.hpp"
#include "terrain/release_spread.hpp"

namespace talus {

/// The bounding box on the map of the next `length` seconds of a path.
Box2 footprint(const Parabola& path, double length);

/// Polylines on the map, with a bounding volume hierarchy over their segments.
class LineSet {
 public:
  /// One straight piece of a line.
  struct Piece {
    Vec2 from;
    Vec2 to;
    double along = 0;      ///< m to its start, counting the lines in order
    std::size_t line = 0;  ///< the index of its polyline
  };

  /// The point of a piece that is nearest to another point.
  struct Foot {
    Foot(const Piece& its_piece, const Vec2& other);

    const Piece* piece;
    Vec2 point;
    double along;
    double distance;
    bool is_left;  ///< whether the other point lies to the left of the piece
  };

  explicit LineSet(std::vector<Polyline> lines);

  const std::vector<Polyline>& lines() const { return lines_; }
  double length() const { return length_; }
  /// The first and last points of lines that neither close nor join another. Each piece runs to its end.
  const std::vector<Piece>& ends() const { return ends_; }

  /// The pieces within `reach` of a point, the nearest first.
  std::vector<Foot> near(const Vec2& point, double reach) const;
  /// There must be a piece.
  Foot nearest(const Vec2& point) const;
  /// The distance to the nearest line, or `limit` if that is less.
  double distance(const Vec2& point, double limit = infinity) const;
  /// Whether a point is inside the lines by the even-odd rule. They must be closed.
  bool encloses(const Vec2& point) const;
  /// The polyline of each piece that lies due east of a point. A ring encloses the point if it occurs an odd
  /// number of times.
  std::vector<std::size_t> lines_east_of(const Vec2& point) const;

 private:
  void sort_in_space(std::size_t first, std::size_t leaves);
  bool is_joined(const Piece& end) const;
  void for_each_east_of(const Vec2& point, const auto& visit) const;
  /// Visits the pieces in every box that `matters`.
  void search(const auto& matters, const auto& visit) const;

  std::vector<Polyline> lines_;
  std::vector<Piece> pieces_;
  std::vector<Piece> ends_;
  std::vector<Box2> boxes_;  ///< a binary heap: box n encloses 2n and 2n + 1, and each leaf one piece
  double length_ = 0;
};

}  // namespace talus
