#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/paged_vector.hpp"
#include "scene/outcome.hpp"
#include "scene/scene.hpp"

namespace talus {

/// Counts volumes in classes, ten to a factor of ten.
class SizeCounts {
 public:
  void add(double volume);
  std::uint64_t count() const { return count_; }
  /// For the lower limit of each class, in m3 and ascending: how many are at least that large.
  std::vector<std::array<double, 2>> at_least() const;

 private:
  std::map<int, std::uint64_t> classes_;
  std::uint64_t count_ = 0;
};

/// What the summary and the report say of breaking, in bounded memory.
struct BreakTally {
  void add(const Outcome& rock, const Scene& scene);
  /// The breaks in a cell.
  double breaks_in(std::size_t cell) const {
    return breaks_by_cell.empty() || breaks_by_cell[cell] == 0 ? no_value : breaks_by_cell[cell];
  }

  std::uint64_t broken = 0;  ///< of the released rocks
  std::uint64_t breaks = 0;
  std::uint64_t fragments = 0;  ///< the pieces that broke no further
  double mass = 0;              ///< kg released
  double fines_mass = 0;
  double largest_shares = 0;  ///< summed over the broken rocks: the share of the mass in the largest fragment
  SizeCounts before;          ///< the released rocks
  SizeCounts after;           ///< the fragments, and the rocks that stayed whole
  PagedVector<std::uint32_t> breaks_by_cell;  ///< empty until a rock has broken
};

}  // namespace talus
