#include "hazard/hazard_maps.hpp"

#include <tbb/spin_mutex.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>

#include "core/archive.hpp"

namespace talus {
namespace {

constexpr double bin_unit(Quantity quantity) {
  return quantity == Quantity::energy ? energy_bin_unit : 1;
}

}  // namespace

struct HazardMaps::Tile {
  std::array<CellRecord, Tiling::cells> cells;
};

struct HazardMaps::Slot {
  tbb::spin_mutex mutex;
  std::unique_ptr<Tile> tile;

  CellRecord& touch(Cell cell) {
    if (!tile) tile = std::make_unique<Tile>();
    return tile->cells[Tiling::place_in_tile(cell)];
  }
};

HazardMaps::HazardMaps(const Grid& grid, std::span<const double> intensities)
    : grid_(grid),
      tiling_(grid),
      slots_(tiling_.size()),
      targets_(grid, intensities.empty() ? 0 : intensities.size() + 1) {}
HazardMaps::HazardMaps(HazardMaps&&) noexcept = default;
HazardMaps& HazardMaps::operator=(HazardMaps&&) noexcept = default;
HazardMaps::~HazardMaps() = default;

HazardMaps::Slot& HazardMaps::slot_of(Cell cell) const {
  return slots_[tile_of(cell)];
}

void HazardMaps::add_passages(std::span<const Passage> passages, std::size_t release) {
  while (!passages.empty()) {
    Slot& slot = slot_of(passages[0].cell);
    const auto elsewhere =
        std::ranges::find_if(passages, [&](const Passage& p) { return &slot_of(p.cell) != &slot; });
    const std::span in_tile(passages.begin(), elsewhere);
    passages = {elsewhere, passages.end()};

    // Nearly every histogram is a cache miss. Prefetching all of them first lets the misses overlap.
    const std::scoped_lock lock(slot.mutex);
    for (const Passage& passage : in_tile) {
      CellRecord& record = slot.touch(passage.cell);
      ++record.passages;
      record[Quantity::energy].prefetch(passage.energy / bin_unit(Quantity::energy));
      record[Quantity::speed].prefetch(passage.speed);
      record[Quantity::height].prefetch(passage.height);
      if (!std::isnan(passage.top)) record.tops[release].prefetch(passage.top);
    }
    for (const Passage& passage : in_tile) {
      CellRecord& record = slot.touch(passage.cell);
      record[Quantity::energy].add(passage.energy / bin_unit(Quantity::energy));
      record[Quantity::speed].add(passage.speed);
      record[Quantity::height].add(passage.height);
      if (!std::isnan(passage.top)) record.tops[release].add(passage.top);
    }
  }
}

void HazardMaps::add_deposit(Cell cell, double reach_slope) {
  Slot& slot = slot_of(cell);
  const std::scoped_lock lock(slot.mutex);
  CellRecord& record = slot.touch(cell);
  ++record.deposits;
  // Adding 0 turns -0 into 0, so that the result does not depend on the order of the rocks.
  record.least_reach_slope = std::fmin(record.least_reach_slope, static_cast<float>(reach_slope) + 0.0F);
}

void HazardMaps::add_tree_hit(Cell cell) {
  Slot& slot = slot_of(cell);
  const std::scoped_lock lock(slot.mutex);
  ++slot.touch(cell).tree_hits;
}

void HazardMaps::for_each_cell(const std::function<void(Cell, const CellRecord&)>& visit) const {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Tile* tile = slots_[i].tile.get();
    for (std::size_t place = 0; tile != nullptr && place < tile->cells.size(); ++place) {
      if (!tile->cells[place].is_empty()) visit(tiling_.cell_at(i, place), tile->cells[place]);
    }
  }
}

bool HazardMaps::merge(Cell cell, const CellRecord& other) {
  if (!grid_.contains(cell)) return false;
  Slot& slot = slot_of(cell);
  const std::scoped_lock lock(slot.mutex);
  CellRecord& record = slot.touch(cell);
  record.passages += other.passages;
  record.deposits += other.deposits;
  record.tree_hits += other.tree_hits;
  record.least_reach_slope = std::fmin(record.least_reach_slope, other.least_reach_slope);
  for (std::size_t i = 0; i < record.values.size(); ++i) record.values[i].merge(other.values[i]);
  for (const auto& [release, tops] : other.tops) record.tops[release].merge(tops);
  return true;
}

// Each cell comes after a `true`, and a `false` ends the list.
template <class Archive>
void HazardMaps::serialize(Archive& archive) {
  if constexpr (is_loading<Archive>) {
    Cell cell;
    CellRecord record;
    for (bool has_more = false; archive(has_more), has_more; merge(cell, record)) archive(cell, record);
  } else {
    for_each_cell([&](Cell cell, const CellRecord& record) { archive(true, cell, record); });
    archive(false);
  }
  archive(targets_);
}
template void HazardMaps::serialize(Saver&);
template void HazardMaps::serialize(Loader&);

const CellRecord& HazardMaps::record_of(Cell cell) const {
  static const CellRecord unreached;
  const Slot& slot = slot_of(cell);
  return slot.tile ? slot.tile->cells[Tiling::place_in_tile(cell)] : unreached;
}

double HazardMaps::maximum(Quantity quantity, Cell cell) const {
  if (quantity == Quantity::top) return quantile(quantity, cell, 1);
  return record_of(cell)[quantity].maximum() * bin_unit(quantity);
}

double HazardMaps::quantile(Quantity quantity, Cell cell, double q) const {
  if (quantity != Quantity::top) return record_of(cell)[quantity].quantile(q) * bin_unit(quantity);
  double greatest = no_value;
  for (const auto& [release, tops] : record_of(cell).tops) greatest = std::fmax(greatest, tops.quantile(q));
  return greatest;
}

}  // namespace talus
