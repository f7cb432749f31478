#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "world/island.hpp"

namespace talus::world {

/// Collects rocks and the bonds between them, and sorts them into islands. Their order follows from the order
/// in which they were added, and from nothing else.
class Grouping {
 public:
  /// `group` is a number that no rock has had yet.
  void start(std::uint64_t group);
  bool has(const Rock& rock) const { return rock.group == group_; }
  /// Does nothing if it has the rock.
  void add(Rock& rock);
  /// Adds both rocks too.
  void add(const Bond& bond);

  std::span<Rock* const> rocks() const { return rocks_; }
  /// Valid until the next start(). Nothing may be added afterwards.
  std::span<const Island> islands();

 private:
  std::uint32_t root_of(std::uint32_t index);

  std::uint64_t group_ = 0;
  std::vector<Rock*> rocks_;
  std::vector<Bond> bonds_;
  std::vector<std::uint32_t> parents_;

  std::vector<std::uint32_t> rock_ends_;
  std::vector<std::uint32_t> bond_ends_;
  std::vector<Rock*> sorted_rocks_;
  std::vector<Bond> sorted_bonds_;
  std::vector<Island> islands_;
};

}  // namespace talus::world
