#include "terrain/release_spread.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "core/archive.hpp"
#include "core/math.hpp"
#include "terrain/surface_sampling.hpp"

namespace talus {
namespace {

/// Pieces below this share of a cell's area are the round-off of clipping.
constexpr double least_share = 1e-12;
/// m. A point this near to a triangle lies on its edge, since local coordinates are rounded.
constexpr double touching = 1e-6;

void for_each_triangle(const Terrain& terrain, const CellBlock& squares, const auto& visit) {
  squares.for_each([&](Cell square) {
    if (terrain.split(square) == Split::no_surface) return;
    for (const auto& triangle : terrain.triangles(square)) visit(triangle);
  });
}

/// The greatest stretch of the triangles that touch a point.
double stretch_at(const Terrain& terrain, const Vec2& point) {
  const Grid& grid = terrain.grid();
  const Vec2 margin = Vec2::Constant(touching);
  double most = 1;
  const CellBlock squares{grid.square_at(point - margin), grid.square_at(point + margin)};
  for_each_triangle(terrain, squares, [&](const std::array<Cell, 3>& triangle) {
    const Corners corners = corners_of(grid, triangle);
    for (std::size_t i = 0; i < 3; ++i) {
      if (cross((corners[(i + 1) % 3] - corners[i]).normalized(), point - corners[i]) < -touching) return;
    }
    most = std::max(most, stretch(terrain, triangle));
  });
  return most;
}

Polyline left_of(const Polyline& ring, const Vec2& origin, const Vec2& direction) {
  Polyline kept;
  kept.reserve(std::min<std::size_t>(ring.size() + 1, 8));
  keep_left_of(ring, origin, direction, kept);
  return kept;
}

/// The part of a polygon between two points, as measured along x (axis 0) or y (axis 1).
Polygon between(const Polygon& polygon, int axis, const Vec2& low, const Vec2& high) {
  const Vec2 along = axis == 0 ? Vec2(0, -1) : Vec2(1, 0);
  Polygon kept;
  for (const Polyline& ring : polygon) {
    Polyline part = left_of(left_of(ring, low, along), high, -along);
    if (part.size() >= 3) kept.push_back(std::move(part));
  }
  return kept;
}

/// Cuts a polygon into trapezoids, along a level line through each of its corners.
std::vector<Polyline> trapezoids(const Polygon& polygon) {
  std::vector<double> levels;
  for (const Polyline& ring : polygon) {
    for (const Vec2& corner : ring) levels.push_back(corner.y());
  }
  std::ranges::sort(levels);
  std::vector<Polyline> result;
  for (std::size_t level = 1; level < levels.size(); ++level) {
    const double low = levels[level - 1];
    const double high = levels[level];
    if (low == high) continue;
    std::vector<Vec2> sides;  // an edge's x at `low` and at `high`
    for (const Polyline& ring : polygon) {
      for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec2& a = ring[i];
        const Vec2& b = ring[(i + 1) % ring.size()];
        if (std::min(a.y(), b.y()) > low || std::max(a.y(), b.y()) < high) continue;
        const auto x_at = [&](double y) { return a.x() + (b.x() - a.x()) * ((y - a.y()) / (b.y() - a.y())); };
        sides.emplace_back(x_at(low), x_at(high));
      }
    }
    std::ranges::stable_sort(sides, {}, [](const Vec2& side) { return side.sum(); });
    for (std::size_t i = 1; i < sides.size(); i += 2) {
      result.push_back(
          {{sides[i - 1][0], low}, {sides[i][0], low}, {sides[i][1], high}, {sides[i - 1][1], high}});
    }
  }
  return result;
}

/// Draws points uniformly over the surface within an area. It stores only the true area of each run of
/// squares along a row, and cuts a run into triangles again whenever a point falls into it.
class AreaSampler {
 public:
  AreaSampler(Terrain terrain, std::optional<double> slope_above)
      : terrain_(std::move(terrain)),
        filter_(slope_above),
        longest_run_(std::max(64, terrain_.grid().columns / 64)) {}

  void add_all() {
    const CellBlock squares = terrain_.grid().squares();
    for (int row = squares.first.row; row <= squares.last.row; ++row) {
      for (int column = squares.first.column; column <= squares.last.column; column += longest_run_)
        add({{column, row}, std::min(column + longest_run_, squares.last.column + 1)});
    }
  }

  void add(const Polygon& polygon) {
    const Grid& grid = terrain_.grid();
    const CellBlock corners = grid.corners_under(bounds_of(polygon));
    for (int row = corners.first.row; row < corners.last.row; ++row) {
      const Polygon strip = between(polygon, 1, grid.centre({0, row}), grid.centre({0, row + 1}));
      const auto [first, last] = grid.corners_under(bounds_of(strip));
      for (int column = first.column; column < last.column; column += longest_run_) {
        const int end = std::min(column + longest_run_, last.column);
        Polygon part = between(strip, 0, grid.centre({column, row}), grid.centre({end, row}));
        double squares = 0;
        for (const Polyline& trapezoid : trapezoids(part)) {
          squares += (trapezoid[1] - trapezoid[0] + trapezoid[2] - trapezoid[3]).x() / 2 *
                     (trapezoid[2] - trapezoid[1]).y() / grid.cell_size.prod();
        }
        if (squares < least_share) continue;
        const bool is_whole = squares > (end - column) * (1 - whole_error);
        add({{column, row}, end, is_whole ? Polygon() : std::move(part)});
      }
    }
  }

  void serialize(auto& archive) { archive(filter_, runs_); }

  Spread spread() && {
    Spread spread = filter_.account();
    if (runs_.total() == 0) return spread;
    const auto sampler = std::make_shared<const AreaSampler>(std::move(*this));
    spread.place = [sampler](std::uint64_t /*n*/, RandomStream& random) { return sampler->draw(random); };
    spread.roughly = [sampler](std::uint64_t /*n*/, RandomStream& random) {
      const Run& run = sampler->runs_.draw(random);
      return sampler->terrain_.grid().centre(
          {std::midpoint(run.first.column, run.end_column), run.first.row});
    };
    return spread;
  }

 private:
  /// A polygon that covers all but this share of a run misses it only by round-off.
  static constexpr double whole_error = 1e-9;

  struct Run {
    Cell first;
    int end_column = 0;
    Polygon part;  ///< what of it is in the area; empty if all is

    void serialize(auto& archive) { archive(first, end_column, part); }
  };

  void add(Run run) {
    double on_surface = 0;
    for_each_piece(run, [&](const Corners& /*corners*/, double area, double stretched_by) {
      if (filter_.admit(area, area * stretched_by, stretched_by)) on_surface += area * stretched_by;
    });
    if (on_surface > 0) runs_.add(std::move(run), on_surface);
  }

  Vec2 draw(RandomStream& random) const {
    WeightedChoice<Corners> pieces;
    for_each_piece(runs_.draw(random), [&](const Corners& corners, double area, double stretched_by) {
      if (filter_.is_steep(stretched_by)) pieces.add(corners, area * stretched_by);
    });
    return draw_in(pieces.draw(random), random);
  }

  /// Calls `visit` with triangles on the map, each within one triangle of the surface, and with their area
  /// and stretch.
  void for_each_piece(const Run& run, const auto& visit) const {
    const Grid& grid = terrain_.grid();
    for (Cell square = run.first; square.column < run.end_column; ++square.column) {
      if (terrain_.split(square) == Split::no_surface) continue;
      const std::vector<Polyline> parts =
          run.part.empty() ? std::vector<Polyline>()
                           : trapezoids(between(run.part, 0, grid.centre(square),
                                                grid.centre({square.column + 1, square.row})));
      for (const auto& triangle : terrain_.triangles(square)) {
        const Corners corners = corners_of(grid, triangle);
        const double stretched_by = stretch(terrain_, triangle);
        if (run.part.empty()) visit(corners, grid.cell_size.prod() / 2, stretched_by);
        for (Polyline piece : parts) {
          for (std::size_t i = 0; i < 3; ++i)
            piece = left_of(piece, corners[i], corners[(i + 1) % 3] - corners[i]);
          for (std::size_t i = 2; i < piece.size(); ++i) {
            const double area = cross(piece[i - 1] - piece[0], piece[i] - piece[0]) / 2;
            if (area >= least_share * grid.cell_size.prod())
              visit({piece[0], piece[i - 1], piece[i]}, area, stretched_by);
          }
        }
      }
    }
  }

  Terrain terrain_;
  SlopeFilter filter_;
  int longest_run_;  ///< in squares. Longer runs take less memory, and a draw more time.
  WeightedChoice<Run> runs_;
};

/// Where a segment crosses the triangles' edges, as ascending shares of its length, including 0 and 1.
std::vector<double> creases(const Grid& grid, const Vec2& from, const Vec2& to) {
  std::vector<double> shares = {0, 1};
  const double reach = grid.columns + grid.rows;
  for (const Vec2& across : {Vec2(1, 0), Vec2(0, 1), Vec2(1, 1), Vec2(1, -1)}) {
    const double start = across.dot(grid.to_cells(from));
    const double end = across.dot(grid.to_cells(to));
    const auto first = static_cast<int>(std::floor(std::clamp(std::min(start, end), -reach, reach))) + 1;
    const auto last = static_cast<int>(std::ceil(std::clamp(std::max(start, end), -reach, reach))) - 1;
    for (int line = first; line <= last; ++line) shares.push_back((line - start) / (end - start));
  }
  std::ranges::sort(shares);
  return shares;
}

}  // namespace

Placement take_turns(std::vector<Vec2> points, std::size_t kinds) {
  // The pairs of point and kind would repeat after this many rocks, so the points then skip a turn.
  const std::uint64_t round = std::lcm(points.size(), kinds);
  const std::uint64_t shifts = std::gcd(points.size(), kinds);
  return [points = std::move(points), round, shifts](std::uint64_t n, RandomStream& /*random*/) {
    return points[(n + n / round % shifts) % points.size()];
  };
}

Spread spread_along(const Terrain& terrain, std::span<const Polyline> lines,
                    std::optional<double> slope_above) {
  using StartAndRun = std::pair<Vec2, Vec2>;
  SlopeFilter filter(slope_above);
  const auto pieces = std::make_shared<WeightedChoice<StartAndRun>>();
  for (const Polyline& line : lines) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Vec2 whole = line[i] - line[i - 1];
      const std::vector<double> shares = creases(terrain.grid(), line[i - 1], line[i]);
      for (std::size_t k = 1; k < shares.size(); ++k) {
        const Vec2 start = line[i - 1] + shares[k - 1] * whole;
        const Vec2 run = (shares[k] - shares[k - 1]) * whole;
        // Measured within the piece, since its ends may lie on the rim of a hole.
        const double rise =
            2 * (terrain.height_at(start + 0.75 * run) - terrain.height_at(start + 0.25 * run));
        if (std::isnan(rise) || run.squaredNorm() < least_share * terrain.grid().cell_size.prod()) continue;
        const double length = std::sqrt(run.squaredNorm() + square(rise));
        if (filter.admit(run.norm(), length, stretch_at(terrain, start + 0.5 * run)))
          pieces->add({start, run}, length);
      }
    }
  }
  Spread spread = filter.account();
  if (pieces->total() == 0) return spread;
  spread.place = [pieces](std::uint64_t /*n*/, RandomStream& random) -> Vec2 {
    const auto& [start, run] = pieces->draw(random);
    return start + random.uniform() * run;
  };
  return spread;
}

Spread spread_within(const Terrain& terrain, std::span<const Polygon> polygons,
                     std::optional<double> slope_above, const Memo& memo) {
  AreaSampler sampler(terrain, slope_above);
  remembered(memo, sampler, [&] {
    for (const Polygon& polygon : polygons) sampler.add(polygon);
  });
  return std::move(sampler).spread();
}

Spread spread_above_slope(const Terrain& terrain, double degrees, const Memo& memo) {
  AreaSampler sampler(terrain, degrees);
  remembered(memo, sampler, [&] { sampler.add_all(); });
  return std::move(sampler).spread();
}

double slope_at(const Terrain& terrain, const Vec2& point) {
  return slope_of_stretch(stretch_at(terrain, point));
}

}  // namespace talus
