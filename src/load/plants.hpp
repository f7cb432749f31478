#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/error.hpp"
#include "protection/forest.hpp"

namespace talus {

struct ShrubLayer {
  std::vector<Polyline> rings;
  double height = 0;  ///< m
  double drag = 0;    ///< kg/s
};

/// What one [[forest]] holds.
struct Plants {
  std::vector<Stand> stands;
  std::vector<Tree> trees;
  std::optional<ShrubLayer> shrubs;
};

/// Makes what stands in one place count once, and warns of it. Where stands or shrubs overlap, the weaker
/// keeps the ground. A tree that is listed again, or that stands within a stand, is left out.
void count_once(std::span<Plants> forests, Warnings& warnings);

}  // namespace talus
