#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/archive.hpp"
#include "spheres/balls.hpp"
#include "spheres/next_hit.hpp"

namespace talus::spheres {

struct Cell {
  std::array<std::uint16_t, 3> index{};
  std::uint8_t level = 0;
};

/// One of a cell's six faces.
struct Face {
  std::uint8_t axis = 0;
  std::int8_t direction = 0;  ///< -1 or +1
};

struct Shell {
  Triple centre{};
  double inner = 0;
  double outer = 0;
};

/// The diameters that head the levels of a grid, from the largest down: one level where cells of about
/// `width` do for all balls, and more where a few large balls would force large cells on many small ones.
std::vector<double> choose_levels(std::span<const Motion> balls, double width);

/// The width of cells of which there are two for each ball: a good start for any density.
double natural_width(const Space& space, std::size_t count);

/// Lists of balls by cell, in a grid of several levels. A cell is at least as wide as the balls of its level.
class CellGrid {
 public:
  /// Room for the ids that a search finds.
  using Buffer = std::vector<Id>;

  /// An empty grid for ids below `count`. The finest level gets cells of about `width`, memory permitting.
  void reset(const Space& space, std::span<const double> diameters, double width, std::size_t count);
  /// Makes room for one more id.
  void grow() { next_.push_back(no_ball); }
  void fit(Buffer& buffer) const { buffer.resize(next_.size() + candidate_padding + 1); }

  void archive(Archive& archive) { archive(levels_, first_, next_); }

  std::size_t levels() const { return levels_.size(); }
  bool holds(double radius) const { return !levels_.empty() && 2 * radius <= levels_.front().diameter; }
  const Triple& width(const Cell& cell) const { return levels_[cell.level].width; }
  double diameter(std::size_t level) const { return levels_[level].diameter; }
  double greatest_width(std::size_t level) const;

  Cell locate(const Triple& position, double radius) const;
  bool is_outermost(const Cell& cell, Face face) const {
    return cell.index[face.axis] == (face.direction > 0 ? levels_[cell.level].cells[face.axis] - 1 : 0);
  }

  bool is_at_periodic_face(const Cell& cell) const {
    const auto& at_face = levels_[cell.level].at_periodic_face;
    return (at_face[0][cell.index[0]] | at_face[1][cell.index[1]] | at_face[2][cell.index[2]]) != 0;
  }

  void insert(Id id, const Cell& cell) { next_[id] = std::exchange(first_[slot(cell)], id); }

  /// Steps the ball to the cell beyond `face`, which may be on the far side of a periodic box.
  void move(Id id, Cell& cell, Face face) {
    Id* link = &first_[slot(cell)];
    while (*link != id) link = &next_[*link];
    *link = next_[id];
    cell.index[face.axis] =
        levels_[cell.level].wrapped[face.axis][cell.index[face.axis] + 1 + face.direction];
    insert(id, cell);
  }

  /// Whether one search with the nearest image covers a ball's neighbours in its own level.
  bool is_plain(const Cell& cell) const { return levels_[cell.level].plain; }

  /// The balls in the 27 cells around one that is_plain(), `self` among them and as the padding. Each ball's
  /// record in `motion` is fetched ahead.
  std::span<const Id> around(Id self, const Cell& cell, const Motion* motion, Buffer& buffer) const {
    const Level& level = levels_[cell.level];
    const std::uint32_t* x = &level.offsets[0][cell.index[0]];
    const std::uint32_t* y = &level.offsets[1][cell.index[1]];
    const std::uint32_t* z = &level.offsets[2][cell.index[2]];
    Heads heads;
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) heads.take_plane(first_.data() + z[k], x, y, 9 * k);
    return follow_heads(self, motion, heads, buffer.data());
  }

  /// As around(), for the 9 cells that became neighbours when the ball left its last cell by `face`.
  std::span<const Id> ahead(Id self, const Cell& cell, Face face, const Motion* motion,
                            Buffer& buffer) const {
    const Level& level = levels_[cell.level];
    const auto row = [&](int axis) { return &level.offsets[axis][cell.index[axis]]; };
    const Id* plane = first_.data() + row(face.axis)[1 + face.direction];
    Heads heads;
    heads.take_plane(plane, row((face.axis + 1) % 3), row((face.axis + 2) % 3), 0);
    return follow_heads(self, motion, heads, buffer.data());
  }

  /// Asks memory for what around() will read first.
  void prefetch(const Cell& cell) const {
    const Level& level = levels_[cell.level];
    const Id* column = first_.data() + level.offsets[0][cell.index[0] + 1];
    for (int z = 0; z < 3; ++z) {
      for (int y = 0; y < 3; ++y) {
        __builtin_prefetch(column + level.offsets[2][cell.index[2] + z] +
                           level.offsets[1][cell.index[1] + y]);
      }
    }
  }

  /// Calls `visit(ids, image)` with every ball of any `level` that could touch one in `cell` while both stay
  /// in their cells, once for each periodic image that has some.
  template <class Visit>
  void search(Id self, const Cell& cell, std::size_t level, const Motion* motion, Buffer& buffer,
              Visit&& visit) const {
    const auto take = [&](const Block& block) { return take_block(levels_[level], block, buffer.data()); };
    for_each_image(neighbourhood(cell, level), level, take, self, motion, buffer, visit);
  }

  /// The same for the cells of `level` that reach into the shell between two spheres about `centre`.
  template <class Visit>
  void search_shell(Id self, const Shell& shell, std::size_t level, const Motion* motion, Buffer& buffer,
                    Visit&& visit) const {
    const auto take = [&](const Block& block) {
      return take_shell(levels_[level], block, shell, buffer.data());
    };
    for_each_image(bounds_of(shell, level), level, take, self, motion, buffer, visit);
  }

 private:
  struct Level {
    double diameter = 0;  ///< of its largest ball
    std::array<int, 3> cells{};
    Triple width{};
    bool plain = false;
    /// By axis, and by an index from -1 to `cells`, plus 1: the index within the box, and that index's share
    /// of the place in first_. Beyond a wall lies a layer of cells that stay empty.
    std::array<std::vector<std::uint16_t>, 3> wrapped;
    std::array<std::vector<std::uint32_t>, 3> offsets;
    std::array<std::vector<std::uint8_t>, 3> at_periodic_face;  ///< by axis and index

    void archive(Archive& archive) {
      archive(diameter, cells, width, plain, wrapped, offsets, at_periodic_face);
    }
  };

  /// The cells from `first` to `last` along an axis, in the box that is `image` boxes away.
  struct Stretch {
    int first = 0;
    int last = 0;
    int image = 0;
  };
  using Block = std::array<Stretch, 3>;

  std::size_t slot(const Cell& cell) const {
    const auto& offsets = levels_[cell.level].offsets;
    return offsets[0][cell.index[0] + 1] + offsets[1][cell.index[1] + 1] + offsets[2][cell.index[2] + 1];
  }

  /// These two may reach beyond the box.
  Block neighbourhood(const Cell& cell, std::size_t level) const;
  Block bounds_of(const Shell& shell, std::size_t level) const;

  /// Cuts `whole` at the periodic faces, and visits the balls in the cells that `take` picks from each part.
  template <class Take, class Visit>
  void for_each_image(const Block& whole, std::size_t level, const Take& take, Id self, const Motion* motion,
                      Buffer& buffer, Visit& visit) const {
    std::array<Block, 3> parts;  // by axis
    std::array<int, 3> counts{};
    for (int axis = 0; axis < 3; ++axis) {
      const int cells = levels_[level].cells[axis];
      const int images = space_.periodic[axis] ? 1 : 0;
      for (int image = -images; image <= images; ++image) {
        const Stretch part{std::max(whole[axis].first - image * cells, 0),
                           std::min(whole[axis].last - image * cells, cells - 1), image};
        if (part.first <= part.last) parts[axis][counts[axis]++] = part;
      }
    }
    for (const Stretch& z : std::span(parts[2].data(), counts[2])) {
      for (const Stretch& y : std::span(parts[1].data(), counts[1])) {
        for (const Stretch& x : std::span(parts[0].data(), counts[0])) {
          const std::size_t found = take({x, y, z});
          if (found == 0) continue;
          visit(follow_lists(self, motion, buffer.data(), found),
                Image{space_.size,
                      {},
                      {Image::rounder + x.image, Image::rounder + y.image, Image::rounder + z.image}});
        }
      }
    }
  }

  std::size_t take_block(const Level& level, const Block& block, Id* ids) const;
  std::size_t take_shell(const Level& level, const Block& block, const Shell& shell, Id* ids) const;
  std::size_t take_row(const Level& level, int first, int last, int row, int layer, Id* ids,
                       std::size_t found) const;

  /// The next ball of each of up to 27 lists. Whether there is one is a toss-up that no CPU predicts, so it
  /// goes into a mask. No address then waits for an earlier read, and the reads overlap.
  struct Heads {
    std::array<Id, 27> ids;
    std::uint32_t present = 0;

    void set(int list, Id id) {
      ids[list] = id;
      present |= static_cast<std::uint32_t>(id != no_ball) << list;
    }
    void take_plane(const Id* plane, const std::uint32_t* columns, const std::uint32_t* rows, int first) {
#pragma GCC unroll 9
      for (int k = 0; k < 9; ++k) set(first + k, plane[rows[k / 3] + columns[k % 3]]);
    }
  };

  std::span<const Id> follow_heads(Id self, const Motion* motion, Heads& heads, Id* __restrict ids) const {
    const Id* next = next_.data();
    std::size_t found = 0;
    while (heads.present != 0) {
      for (std::uint32_t left = std::exchange(heads.present, 0); left != 0; left &= left - 1) {
        const int list = std::countr_zero(left);
        const Id id = ids[found++] = heads.ids[list];
        __builtin_prefetch(motion + id);
        heads.set(list, next[id]);
      }
    }
    for (std::size_t k = 0; k < candidate_padding; ++k) ids[found + k] = self;
    return {ids, found};
  }

  std::span<const Id> follow_lists(Id self, const Motion* motion, Id* ids, std::size_t found) const {
    const Id* next = next_.data();
    for (std::size_t k = 0; k < found; ++k) {
      const Id id = ids[k];
      __builtin_prefetch(motion + id);
      const Id successor = next[id];
      ids[found] = successor;
      found += static_cast<std::size_t>(successor != no_ball);
    }
    for (std::size_t k = 0; k < candidate_padding; ++k) ids[found + k] = self;
    return {ids, found};
  }

  Space space_;
  std::vector<Level> levels_;  ///< from the coarsest
  LargeVector<Id> first_;      ///< by cell, of all levels
  LargeVector<Id> next_;       ///< by ball: the next in its cell
};

}  // namespace talus::spheres
