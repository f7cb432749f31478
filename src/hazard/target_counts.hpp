#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "hazard/tiles.hpp"

namespace talus {

inline constexpr std::size_t most_intensity_classes = 9;

/// The targets of one tile that a rock has struck. A target counts in the highest class that holds it.
struct TargetHits {
  std::size_t tile = 0;
  std::array<TileMask, most_intensity_classes> by_class{};
};

/// The sources are cut into squares of 10 m. This is a square's column and row.
using SourcePatch = std::array<std::int32_t, 2>;

/// How many rocks of each release strike a target that stands at a cell's centre, and where they come from.
/// The counts do not depend on the order of the rocks, and several threads may add at once.
class TargetCounts {
 public:
  /// What is kept of one release in one tile.
  struct Tile {
    std::vector<std::uint64_t> counts;       ///< by class of energy, then by cell
    std::map<SourcePatch, TileMask> fed_by;  ///< the cells that each patch has reached

    void serialize(auto& archive) { archive(counts, fed_by); }
  };
  using Tiles = std::map<std::size_t, Tile>;  ///< by release
  /// The rocks that have started, by release and patch.
  using Starts = std::map<std::pair<std::size_t, SourcePatch>, std::uint64_t>;

  /// With 0 classes it counts nothing.
  TargetCounts(const Grid& grid, std::size_t classes);
  TargetCounts(TargetCounts&&) noexcept;
  TargetCounts& operator=(TargetCounts&&) noexcept;
  ~TargetCounts();

  std::size_t classes() const { return classes_; }
  void add_rock(std::size_t release, const Vec2& start, std::span<const TargetHits> hits);

  /// Visits the tiles that rocks have reached, with their indices.
  void for_each_tile(const std::function<void(std::size_t, const Tiles&)>& visit) const;
  const Starts& starts() const;
  /// Adds a tile of other counts. Returns false, and adds nothing, if it does not fit this grid or these
  /// classes.
  bool merge(std::size_t tile, std::size_t release, const Tile& other);
  void merge(const Starts& other);

  /// Loading adds the saved counts, which are of the same grid, to these. Other threads may add meanwhile.
  template <class Archive>
  void serialize(Archive& archive);

 private:
  struct Slot;
  struct Sources;

  Tile& touch(Slot& slot, std::size_t release) const;

  std::size_t classes_;
  std::vector<Slot> slots_;
  std::unique_ptr<Sources> sources_;
};

}  // namespace talus
