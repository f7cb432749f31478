#include "world/grouping.hpp"

#include <algorithm>
#include <numeric>

namespace talus::world {

void Grouping::start(std::uint64_t group) {
  group_ = group;
  rocks_.clear();
  bonds_.clear();
  parents_.clear();
}

void Grouping::add(Rock& rock) {
  if (has(rock)) return;
  rock.group = group_;
  rock.place_in_group = static_cast<std::uint32_t>(rocks_.size());
  parents_.push_back(rock.place_in_group);
  rocks_.push_back(&rock);
}

void Grouping::add(const Bond& bond) {
  add(*bond.first);
  add(*bond.second);
  bonds_.push_back(bond);
  const std::uint32_t one = root_of(bond.first->place_in_group);
  const std::uint32_t other = root_of(bond.second->place_in_group);
  parents_[std::max(one, other)] = std::min(one, other);
}

std::uint32_t Grouping::root_of(std::uint32_t index) {
  while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
  return index;
}

// A counting sort by each island's first rock.
std::span<const Island> Grouping::islands() {
  rock_ends_.assign(rocks_.size(), 0);
  bond_ends_.assign(rocks_.size(), 0);
  for (std::size_t i = 0; i < rocks_.size(); ++i) ++rock_ends_[parents_[i] = parents_[parents_[i]]];
  for (const Bond& bond : bonds_) ++bond_ends_[parents_[bond.first->place_in_group]];
  std::exclusive_scan(rock_ends_.begin(), rock_ends_.end(), rock_ends_.begin(), 0U);
  std::exclusive_scan(bond_ends_.begin(), bond_ends_.end(), bond_ends_.begin(), 0U);

  sorted_rocks_.resize(rocks_.size());
  sorted_bonds_.resize(bonds_.size());
  for (std::size_t i = 0; i < rocks_.size(); ++i) sorted_rocks_[rock_ends_[parents_[i]]++] = rocks_[i];
  for (const Bond& bond : bonds_) sorted_bonds_[bond_ends_[parents_[bond.first->place_in_group]]++] = bond;

  islands_.clear();
  std::uint32_t rock = 0;
  std::uint32_t bond = 0;
  for (std::size_t i = 0; i < rocks_.size(); ++i) {
    if (parents_[i] != i) continue;
    islands_.push_back({std::span(sorted_rocks_).subspan(rock, rock_ends_[i] - rock),
                        std::span(sorted_bonds_).subspan(bond, bond_ends_[i] - bond)});
    rock = rock_ends_[i];
    bond = bond_ends_[i];
  }
  return islands_;
}

}  // namespace talus::world
