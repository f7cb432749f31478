#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "play/frame.hpp"
#include "terrain/terrain.hpp"

namespace talus::viewer {

inline std::vector<float> heights_of(const Terrain& terrain) {
  const Grid& grid = terrain.grid();
  std::vector<float> heights;
  heights.reserve(grid.size());
  CellRange{{0, 0}, {grid.columns - 1, grid.rows - 1}}.for_each(
      [&](Cell cell) { heights.push_back(static_cast<float>(terrain.height(cell))); });
  return heights;
}

/// Remembers the heights that were shown, and passes on only those that differ visibly.
class GroundWatch {
 public:
  explicit GroundWatch(const Terrain& start) : start_(&start) {}

  void look(Cell cell, double height) {
    if (shown_.empty()) shown_ = heights_of(*start_);
    float& shown = shown_[start_->grid().index(cell)];
    if (std::isnan(height) || std::abs(height - shown) < 1e-3 * start_->grid().cell_size.x()) return;
    shown = static_cast<float>(height);
    news_.push_back({cell, shown});
  }
  std::vector<NewHeight> take() { return std::exchange(news_, {}); }

 private:
  const Terrain* start_;
  std::vector<float> shown_;
  std::vector<NewHeight> news_;
};

}  // namespace talus::viewer
