#include "terrain/cell_sampler.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>

namespace talus {
namespace {

/// Parts along a block's side. That is short enough to stay straight in another CRS.
constexpr int block_side = 32;
constexpr std::size_t block_parts = std::size_t{block_side} * block_side;
/// In cells of the terrain. Longer parts would make a draw slow.
constexpr double longest_part = 4;
/// A piece below this share of a part's area is round-off, where an edge of the part lies on one of the
/// terrain.
constexpr double least_piece = 1e-9;

double value_at(const SourceCells& cells, int column, int row) {
  if (column >= cells.columns || row >= cells.rows) return 0;
  return cells.values[static_cast<std::size_t>(row) * cells.columns + column];
}

bool holds_a_source(const SourceCells& cells, const Box2& within) {
  for (int row = static_cast<int>(within.min().y()); row < within.max().y(); ++row) {
    for (int column = static_cast<int>(within.min().x()); column < within.max().x(); ++column) {
      if (value_at(cells, column, row) > 0) return true;
    }
  }
  return false;
}

/// Cuts convex rings along the edges of the terrain's triangles. Where the raster's cells fit the terrain's,
/// one ring after another lies alike on its squares, so the pieces of the last are used again.
class TriangleCutter {
 public:
  struct Piece {
    Polyline ring;  ///< from origin()
    double area = 0;
  };

  explicit TriangleCutter(const Terrain& terrain) : terrain_(terrain) {}

  /// Calls `visit` with each piece and its stretch.
  void for_each_piece(const Polyline& ring, const auto& visit) {
    place(ring);
    std::size_t index = 0;
    squares_.for_each([&](Cell square) {
      auto& by_split = cuts_[index++];
      const Split split = terrain_.split(square);
      if (split == Split::no_surface) return;
      const auto triangles = terrain_.triangles(square);
      Cut& cut = by_split[split == Split::south_west_to_north_east ? 0 : 1];
      if (std::exchange(cut.shape, shape_) != shape_) cut_anew(square, triangles, cut);
      for (std::size_t i = 0; i < 2; ++i) {
        if (cut.pieces[i].area > least_area_) visit(cut.pieces[i], stretch(terrain_, triangles[i]));
      }
    });
  }

  Vec2 origin() const { return terrain_.grid().centre(squares_.first); }

 private:
  /// What lies in the two triangles of one square.
  struct Cut {
    std::array<Piece, 2> pieces;
    std::uint64_t shape = 0;  ///< the value of `shape_` for which it holds
  };

  void place(const Polyline& ring) {
    const Box2 bounds = bounds_of(ring);
    squares_ = {terrain_.grid().square_at(bounds.min()), terrain_.grid().square_at(bounds.max())};
    const Cell size{squares_.last.column - squares_.first.column + 1,
                    squares_.last.row - squares_.first.row + 1};
    scratch_ = ring;
    for (Vec2& corner : scratch_) corner -= origin();
    if (scratch_ == ring_ && size == size_) return;
    std::swap(ring_, scratch_);
    size_ = size;
    ++shape_;
    least_area_ = least_piece * std::abs(signed_area(ring_));
    cuts_.resize(std::max(cuts_.size(), static_cast<std::size_t>(size.column) * size.row));
  }

  void cut_anew(Cell square, const std::array<std::array<Cell, 3>, 2>& triangles, Cut& cut) {
    const auto from_origin = [&](Cell cell) -> Vec2 {
      return Vec2(cell.column - squares_.first.column, cell.row - squares_.first.row)
          .cwiseProduct(terrain_.grid().cell_size);
    };
    const Vec2 low = from_origin(square);
    const Vec2 high = from_origin({square.column + 1, square.row + 1});
    keep_left_of(ring_, low, {1, 0}, scratch_);
    keep_left_of(scratch_, high, {-1, 0}, in_square_);
    keep_left_of(in_square_, low, {0, -1}, scratch_);
    keep_left_of(scratch_, high, {0, 1}, in_square_);
    for (std::size_t i = 0; i < 2; ++i) {
      for (std::size_t k = 0; k < 3; ++k) {
        const Vec2 from = from_origin(triangles[i][k]);
        const Vec2 edge = from_origin(triangles[i][(k + 1) % 3]) - from;
        const bool is_diagonal = edge.x() != 0 && edge.y() != 0;
        if (is_diagonal) keep_left_of(in_square_, from, edge, cut.pieces[i].ring);
      }
      cut.pieces[i].area = std::abs(signed_area(cut.pieces[i].ring));
    }
  }

  const Terrain& terrain_;
  CellBlock squares_;  ///< under the ring
  Cell size_;          ///< of those
  Polyline ring_;      ///< from origin()
  double least_area_ = 0;
  std::uint64_t shape_ = 0;               ///< counts the rings that lay otherwise than the one before
  std::vector<std::array<Cut, 2>> cuts_;  ///< for each square, and each way to split it
  Polyline in_square_;
  Polyline scratch_;
};

/// The corner of a part that has the least column and row, as shares of its block's sides.
Vec2 place_in_block(std::size_t part) {
  const std::size_t row = part / block_side;
  return Vec2(part % block_side, row) / block_side;
}

}  // namespace

Vec2 CellSampler::Block::at(const Vec2& share) const {
  const Vec2 first_row = corners[0] + share.x() * (corners[1] - corners[0]);
  const Vec2 last_row = corners[2] + share.x() * (corners[3] - corners[2]);
  return first_row + share.y() * (last_row - first_row);
}

void CellSampler::Block::outline_of(std::size_t part, Polyline& ring) const {
  const Vec2 low = place_in_block(part);
  const Vec2 high = low + Vec2::Ones() / block_side;
  ring = {at(low), at({high.x(), low.y()}), at(high), at({low.x(), high.y()})};
}

CellSampler::CellSampler(Terrain terrain, std::optional<double> slope_above)
    : terrain_(std::move(terrain)), filter_(slope_above) {}

void CellSampler::measure(const SourceCells& cells) {
  std::vector<Block> blocks;
  for (int row = 0; row < cells.rows; row += block_side) {
    for (int column = 0; column < cells.columns; column += block_side)
      find_blocks(cells, {Vec2(column, row), Vec2(column + block_side, row + block_side)}, blocks);
  }
  chance_count_ = blocks.size() * block_parts;
  PagedVector<float> chances(chance_count_);
  for (const Block& block : blocks) measure_block(cells, block, {&chances[block.first_chance], block_parts});
  chances_ = SharedVector(std::move(chances));
}

/// Halves a box of the raster until its parts are short enough, and keeps what may lie on the map.
void CellSampler::find_blocks(const SourceCells& cells, const Box2& within, std::vector<Block>& found) const {
  if (!within.intersects(cells.on_map) || !holds_a_source(cells, within)) return;
  Block block{{}, within.min(), within.sizes(), found.size() * block_parts};
  for (std::size_t i = 0; i < 4; ++i)
    block.corners[i] = cells.to_local(within.corner(static_cast<Box2::CornerType>(i)));
  const auto length = [&](std::size_t to) {
    return (block.corners[to] - block.corners[0]).cwiseQuotient(terrain_.grid().cell_size).norm();
  };
  Eigen::Index axis = 0;
  if (!std::ranges::all_of(block.corners, [](const Vec2& corner) { return corner.allFinite(); })) {
    if (block.size.maxCoeff(&axis) <= 1) return;
  } else if (Vec2(length(1), length(2)).maxCoeff(&axis) <= block_side * longest_part) {
    found.push_back(block);
    return;
  }
  Box2 first = within;
  Box2 second = within;
  first.max()[axis] = second.min()[axis] = within.center()[axis];
  find_blocks(cells, first, found);
  find_blocks(cells, second, found);
}

void CellSampler::measure_block(const SourceCells& cells, const Block& block, std::span<float> chances) {
  TriangleCutter cutter(terrain_);
  Polyline ring;
  std::array<double, block_parts> weights{};
  for (std::size_t part = 0; part < block_parts; ++part) {
    const Vec2 cell = block.first_cell + place_in_block(part).cwiseProduct(block.size);
    const double value = value_at(cells, static_cast<int>(cell.x()), static_cast<int>(cell.y()));
    if (!(value > 0)) continue;
    block.outline_of(part, ring);
    double on_map = 0;
    double on_surface = 0;
    cutter.for_each_piece(ring, [&](const TriangleCutter::Piece& piece, double stretched_by) {
      const double area = piece.area;
      on_map += area;
      if (filter_.admit(area, area * stretched_by, stretched_by)) on_surface += area * stretched_by;
    });
    if (on_map > 0) cells_on_map_ += block.size.prod() / block_parts * on_map / std::abs(signed_area(ring));
    weights[part] = (cells.is_weighted ? value : 1) * on_surface;
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total == 0) return;
  std::ranges::transform(weights, chances.begin(),
                         [&](double weight) { return static_cast<float>(weight / total); });
  blocks_.add(block, total);
}

Vec2 CellSampler::draw(RandomStream& random) const {
  const Block& block = blocks_.draw(random);
  WeightedChoice<std::size_t> choice;
  for (std::size_t part = 0; part < block_parts; ++part) {
    if (const float chance = chances_[block.first_chance + part]; chance > 0) choice.add(part, chance);
  }
  Polyline ring;
  block.outline_of(choice.draw(random), ring);
  WeightedChoice<Corners> triangles;
  TriangleCutter cutter(terrain_);
  cutter.for_each_piece(ring, [&](const TriangleCutter::Piece& piece, double stretched_by) {
    if (!filter_.is_steep(stretched_by)) return;
    for (std::size_t i = 2; i < piece.ring.size(); ++i) {
      const Corners corners = {piece.ring[0], piece.ring[i - 1], piece.ring[i]};
      triangles.add(corners,
                    stretched_by * std::abs(cross(corners[1] - corners[0], corners[2] - corners[0])));
    }
  });
  return cutter.origin() + draw_in(triangles.draw(random), random);
}

Spread CellSampler::spread() && {
  Spread spread = filter_.account();
  if (blocks_.total() == 0) return spread;
  const auto sampler = std::make_shared<const CellSampler>(std::move(*this));
  spread.place = [sampler](std::uint64_t /*n*/, RandomStream& random) { return sampler->draw(random); };
  spread.roughly = [sampler](std::uint64_t /*n*/, RandomStream& random) {
    return sampler->blocks_.draw(random).at({0.5, 0.5});
  };
  return spread;
}

}  // namespace talus
