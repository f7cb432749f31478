#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "core/math.hpp"
#include "hazard/log_histogram.hpp"
#include "hazard/target_counts.hpp"
#include "terrain/grid.hpp"

namespace talus {

/// One rock's greatest values within one cell.
struct Passage {
  Cell cell;
  double energy = 0;      ///< J
  double speed = 0;       ///< m/s
  double height = 0;      ///< m; NaN where the rock was over no surface
  double top = no_value;  ///< m
};

enum class Quantity : std::uint8_t { energy, speed, height, top };

/// All that is kept of one cell.
struct CellRecord {
  std::uint32_t passages = 0;
  std::uint32_t deposits = 0;
  std::uint32_t tree_hits = 0;
  float least_reach_slope = std::numeric_limits<float>::quiet_NaN();
  std::array<LogHistogram, 3>
      values;  ///< by Quantity, but for the top; energies are in units of energy_bin_unit
  /// By release, so that small stones cannot hide the height that large blocks need.
  std::map<std::size_t, LogHistogram> tops;

  LogHistogram& operator[](Quantity quantity) { return values[static_cast<std::size_t>(quantity)]; }
  const LogHistogram& operator[](Quantity quantity) const {
    return values[static_cast<std::size_t>(quantity)];
  }
  bool is_empty() const { return passages == 0 && deposits == 0 && tree_hits == 0; }

  void serialize(auto& archive) { archive(passages, deposits, tree_hits, least_reach_slope, values, tops); }
};

/// Statistics for each cell. They do not depend on the order in which rocks are added, and their memory grows
/// with the area reached, not with the number of rocks.
class HazardMaps {
 public:
  /// `intensities` are the thresholds between the classes of energy, in J. Without any, no targets are
  /// counted.
  explicit HazardMaps(const Grid& grid, std::span<const double> intensities = {});
  HazardMaps(HazardMaps&&) noexcept;
  HazardMaps& operator=(HazardMaps&&) noexcept;
  ~HazardMaps();

  /// Adds one rock's passages, at most one a cell. Several threads may add at once.
  void add_passages(std::span<const Passage> passages, std::size_t release = 0);
  /// `reach_slope` is the rock's drop over its runout.
  void add_deposit(Cell cell, double reach_slope = no_value);
  void add_tree_hit(Cell cell);
  TargetCounts& targets() { return targets_; }
  const TargetCounts& targets() const { return targets_; }

  /// Visits the cells that rocks have reached.
  void for_each_cell(const std::function<void(Cell, const CellRecord&)>& visit) const;
  /// Adds a cell of other maps. Returns false, and adds nothing, if it does not fit this grid.
  bool merge(Cell cell, const CellRecord& other);

  /// Loading adds the saved maps, which are of the same grid, to these. Other threads may add meanwhile.
  template <class Archive>
  void serialize(Archive& archive);
  /// Cells of one tile share a lock and lie together in memory.
  std::size_t tile_of(Cell cell) const { return tiling_.tile_of(cell); }

  std::uint64_t passages(Cell cell) const { return record_of(cell).passages; }
  std::uint64_t deposits(Cell cell) const { return record_of(cell).deposits; }
  std::uint64_t tree_hits(Cell cell) const { return record_of(cell).tree_hits; }
  /// Among the rocks that stopped in the cell; NaN if none did.
  double least_reach_slope(Cell cell) const { return record_of(cell).least_reach_slope; }
  /// NaN where no rock came.
  double maximum(Quantity quantity, Cell cell) const;
  /// The ceil(q n)-th smallest of the cell's n values, within 1%; NaN where no rock came. For the top, it
  /// is that of the release for which it is greatest.
  double quantile(Quantity quantity, Cell cell, double q) const;

 private:
  struct Tile;
  struct Slot;

  Slot& slot_of(Cell cell) const;
  const CellRecord& record_of(Cell cell) const;

  Grid grid_;
  Tiling tiling_;
  mutable std::vector<Slot> slots_;
  TargetCounts targets_;
};

}  // namespace talus
