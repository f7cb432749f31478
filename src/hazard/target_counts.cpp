#include "hazard/target_counts.hpp"

#include <tbb/spin_mutex.h>

#include <cmath>
#include <mutex>

#include "core/archive.hpp"

namespace talus {
namespace {

constexpr double source_patch_side = 10;  // m

}  // namespace

struct TargetCounts::Slot {
  tbb::spin_mutex mutex;
  std::unique_ptr<Tiles> tiles;
};

struct TargetCounts::Sources {
  tbb::spin_mutex mutex;
  Starts starts;
};

TargetCounts::TargetCounts(const Grid& grid, std::size_t classes)
    : classes_(classes),
      slots_(classes > 0 ? Tiling(grid).size() : 0),
      sources_(std::make_unique<Sources>()) {}
TargetCounts::TargetCounts(TargetCounts&&) noexcept = default;
TargetCounts& TargetCounts::operator=(TargetCounts&&) noexcept = default;
TargetCounts::~TargetCounts() = default;

TargetCounts::Tile& TargetCounts::touch(Slot& slot, std::size_t release) const {
  if (!slot.tiles) slot.tiles = std::make_unique<Tiles>();
  Tile& tile = (*slot.tiles)[release];
  tile.counts.resize(classes_ * Tiling::cells);
  return tile;
}

void TargetCounts::add_rock(std::size_t release, const Vec2& start, std::span<const TargetHits> hits) {
  const SourcePatch patch = {static_cast<std::int32_t>(std::floor(start.x() / source_patch_side)),
                             static_cast<std::int32_t>(std::floor(start.y() / source_patch_side))};
  merge({{{release, patch}, 1}});
  for (const TargetHits& in_tile : hits) {
    Slot& slot = slots_[in_tile.tile];
    const std::scoped_lock lock(slot.mutex);
    Tile& tile = touch(slot, release);
    TileMask struck;
    for (std::size_t intensity = classes_; intensity-- > 0;) {
      const TileMask& mask = in_tile.by_class[intensity];
      mask.without(struck).for_each(
          [&](std::size_t place) { ++tile.counts[intensity * Tiling::cells + place]; });
      struck.add(mask);
    }
    tile.fed_by[patch].add(struck);
  }
}

void TargetCounts::for_each_tile(const std::function<void(std::size_t, const Tiles&)>& visit) const {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].tiles) visit(i, *slots_[i].tiles);
  }
}

const TargetCounts::Starts& TargetCounts::starts() const {
  return sources_->starts;
}

bool TargetCounts::merge(std::size_t tile, std::size_t release, const Tile& other) {
  if (tile >= slots_.size() || other.counts.size() != classes_ * Tiling::cells) return false;
  const std::scoped_lock lock(slots_[tile].mutex);
  Tile& own = touch(slots_[tile], release);
  for (std::size_t i = 0; i < own.counts.size(); ++i) own.counts[i] += other.counts[i];
  for (const auto& [patch, mask] : other.fed_by) own.fed_by[patch].add(mask);
  return true;
}

void TargetCounts::merge(const Starts& other) {
  const std::scoped_lock lock(sources_->mutex);
  for (const auto& [source, rocks] : other) sources_->starts[source] += rocks;
}

// Each tile comes after a `true`, and a `false` ends the list.
template <class Archive>
void TargetCounts::serialize(Archive& archive) {
  if constexpr (is_loading<Archive>) {
    std::size_t index = 0;
    Tiles tiles;
    for (bool has_more = false; archive(has_more), has_more;) {
      archive(index, tiles);
      for (const auto& [release, tile] : tiles) merge(index, release, tile);
    }
    Starts other;
    archive(other);
    merge(other);
  } else {
    for_each_tile([&](std::size_t index, const Tiles& tiles) { archive(true, index, tiles); });
    archive(false, starts());
  }
}
template void TargetCounts::serialize(Saver&);
template void TargetCounts::serialize(Loader&);

}  // namespace talus
