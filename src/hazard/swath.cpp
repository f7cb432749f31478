#include "hazard/swath.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace talus {
namespace {

constexpr std::size_t fewest_slots = 256;
// For the targets, strides are joined up to this length in m, while the path is at most so much longer than
// its chord. It then keeps within 0.1 m of the chord.
constexpr double longest_joined = 4;
constexpr double joined_detour = 0.005;
// Where their energies are kept, these may differ by this factor, and by so many J more.
constexpr double joined_energy_ratio = 1.2;
constexpr double joined_energy = 100;

std::size_t class_of(double energy, std::span<const double> intensities) {
  return std::ranges::count_if(intensities, [&](double least) { return energy >= least; });
}

/// Calls `visit` with each run of strides that is all but straight, and in which all `are_alike` its first.
void for_each_stretch(std::span<const Stride> path, const auto& are_alike, const auto& visit) {
  for (auto first = path.begin(); first != path.end();) {
    double length = (first->to - first->from).norm();
    auto next = first + 1;
    for (; next != path.end() && are_alike(*first, *next); ++next) {
      length += (next->to - next->from).norm();
      if (length > longest_joined || length > (next->to - first->from).norm() + joined_detour) break;
    }
    visit(std::span(first, next));
    first = next;
  }
}

/// All points within a radius of a straight path.
class Capsule {
 public:
  Capsule(const Vec2& from, const Vec2& to, double radius)
      : west_(from.x() <= to.x() ? from : to),
        east_(from.x() <= to.x() ? to : from),
        squared_radius_(square(radius)) {
    const Vec2 way = east_ - west_;
    constexpr double tiny = 1e-100;
    run_ = way.x() / std::copysign(std::max(std::abs(way.y()), tiny), way.y());
    side_rise_ = std::copysign(radius * way.x() / std::max(way.norm(), tiny), way.y());
  }

  /// How far it reaches between two values of y. It is convex, so that is at the y nearest to its end on that
  /// side.
  double west_between(double south, double north) const { return outline(west_, -1, south, north); }
  double east_between(double south, double north) const { return outline(east_, 1, south, north); }

 private:
  double outline(const Vec2& end, double side, double south, double north) const {
    const double y = std::min(std::max(end.y(), south), north);
    // The outline at y is that of the disc about this point of the path.
    const double level = y + side * side_rise_;
    const double centre_x = std::min(std::max(end.x() + run_ * (level - end.y()), west_.x()), east_.x());
    const double centre_y =
        std::min(std::max(level, std::min(west_.y(), east_.y())), std::max(west_.y(), east_.y()));
    return centre_x + side * std::sqrt(std::max(0.0, squared_radius_ - square(y - centre_y)));
  }

  Vec2 west_;
  Vec2 east_;
  double squared_radius_;
  double run_;        ///< dx / dy along the path
  double side_rise_;  ///< in y, from the path to the straight side that faces west
};

}  // namespace

/// Calls `visit(row, first column, last column)` for the cells under a capsule. A cell counts as a square
/// about its centre that reaches `margin` cells to each side.
void Swath::for_each_row(const Vec2& from, const Vec2& to, double radius, double margin,
                         const auto& visit) const {
  const Vec2 size = grid_.cell_size;
  const Cell middle = grid_.middle();
  const auto first_index = [&](double low, int axis, int zero) {
    return static_cast<int>(std::max<std::int64_t>(zero - floor_to_integer(margin - low / size[axis]), 0));
  };
  const auto last_index = [&](double high, int axis, int zero, int count) {
    return static_cast<int>(
        std::min<std::int64_t>(zero + floor_to_integer(high / size[axis] + margin), count - 1));
  };
  const Capsule capsule(from, to, radius);
  const int last_row = last_index(std::max(from.y(), to.y()) + radius, 1, middle.row, grid_.rows);
  for (int row = first_index(std::min(from.y(), to.y()) - radius, 1, middle.row); row <= last_row; ++row) {
    const double south = (row - middle.row - margin) * size.y();
    const double north = (row - middle.row + margin) * size.y();
    visit(row, first_index(capsule.west_between(south, north), 0, middle.column),
          last_index(capsule.east_between(south, north), 0, middle.column, grid_.columns));
  }
}

std::uint32_t& Swath::slot_of(Cell cell) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = (grid_.index(cell) * 0x9E3779B97F4A7C15ULL >> 32U) & mask;
  while (slots_[slot] != 0 && passages_[slots_[slot] - 1].cell != cell) slot = (slot + 1) & mask;
  return slots_[slot];
}

void Swath::add_passage(Cell cell, const Stride& stride) {
  std::uint32_t& slot = slot_of(cell);
  if (slot != 0) {
    Passage& earlier = passages_[slot - 1];
    earlier.energy = std::max(earlier.energy, stride.energy);
    earlier.speed = std::max(earlier.speed, stride.speed);
    // This is fmax(), which is not inlined.
    if (stride.height > earlier.height || std::isnan(earlier.height)) earlier.height = stride.height;
    if (stride.top > earlier.top || std::isnan(earlier.top)) earlier.top = stride.top;
    return;
  }
  passages_.push_back({cell, stride.energy, stride.speed, stride.height, stride.top});
  slot = static_cast<std::uint32_t>(passages_.size());
  if (4 * passages_.size() > slots_.size()) {
    slots_.assign(4 * slots_.size(), 0);
    for (std::uint32_t i = 0; i < passages_.size(); ++i) slot_of(passages_[i].cell) = i + 1;
  }
}

void Swath::clear_passages() {
  // The next rock is likely to need as many slots as the last.
  slots_.assign(std::max(fewest_slots, std::bit_ceil(4 * passages_.size())), 0);
  passages_.clear();
}

std::span<const Passage> Swath::passages(std::span<const Stride> path, double radius) {
  clear_passages();
  for (const Stride& stride : path) {
    for_each_row(stride.from, stride.to, radius, 0.5, [&](int row, int first, int last) {
      for (int column = first; column <= last; ++column) add_passage({column, row}, stride);
    });
  }
  return passages_;
}

void Swath::add_hits(int row, int first, int last, std::size_t intensity) {
  for (int column = first; column <= last;) {
    const std::size_t tile = tiling_.tile_of({column, row});
    // The tile is nearly always one of the last few.
    const auto found = std::ranges::find(std::views::reverse(hits_), tile, &TargetHits::tile);
    TargetHits& hits = found != hits_.rend() ? *found : hits_.emplace_back(TargetHits{tile});
    const auto offset = static_cast<unsigned>(column % Tiling::side);
    const unsigned count = std::min<unsigned>(last + 1 - column, Tiling::side - offset);
    hits.by_class[intensity].rows[row % Tiling::side] |=
        static_cast<std::uint16_t>(((1U << count) - 1) << offset);
    column += static_cast<int>(count);
  }
}

std::span<const TargetHits> Swath::target_hits(std::span<const Stride> path, double reach,
                                               std::span<const double> intensities) {
  const auto are_alike = [&](const Stride& one, const Stride& other) {
    return class_of(one.energy, intensities) == class_of(other.energy, intensities);
  };
  hits_.clear();
  for_each_stretch(path, are_alike, [&](std::span<const Stride> stretch) {
    const std::size_t intensity = class_of(stretch.front().energy, intensities);
    for_each_row(stretch.front().from, stretch.back().to, reach, 0,
                 [&](int row, int west, int east) { add_hits(row, west, east, intensity); });
  });
  return hits_;
}

std::span<const Passage> Swath::target_passages(std::span<const Stride> path, double reach) {
  const auto are_alike = [](const Stride& one, const Stride& other) {
    return std::max(one.energy, other.energy) <=
           joined_energy_ratio * std::min(one.energy, other.energy) + joined_energy;
  };
  clear_passages();
  for_each_stretch(path, are_alike, [&](std::span<const Stride> stretch) {
    const Stride& strongest = *std::ranges::max_element(stretch, {}, &Stride::energy);
    for_each_row(stretch.front().from, stretch.back().to, reach, 0, [&](int row, int west, int east) {
      for (int column = west; column <= east; ++column) add_passage({column, row}, strongest);
    });
  });
  return passages_;
}

std::span<const TargetHits> Swath::target_hits(std::span<const Passage> passages,
                                               std::span<const double> intensities) {
  hits_.clear();
  for (const Passage& passage : passages)
    add_hits(passage.cell.row, passage.cell.column, passage.cell.column,
             class_of(passage.energy, intensities));
  return hits_;
}

}  // namespace talus
