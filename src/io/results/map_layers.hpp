#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "maps/hazard_maps.hpp"

namespace talus {

enum class Statistic : std::uint8_t { passages, reach, deposits, maximum, median, q95 };

/// One of the maps of an ensemble.
struct MapLayer {
  const char* name;
  Statistic statistic;
  Quantity quantity;  ///< of a maximum or a quantile
  const char* unit;
  const char* title;
  const char* meaning;

  std::string file_name() const { return std::string(name) + ".tif"; }
  bool is_count() const { return statistic == Statistic::passages || statistic == Statistic::deposits; }
  /// Whether a cell to which no rock came holds 0 rather than no value.
  bool is_zero_unreached() const { return is_count() || statistic == Statistic::reach; }
};

std::span<const MapLayer> map_layers();

/// A rectangle of cells.
struct Window {
  Cell first;  ///< the south-western one
  int columns = 0;
  int rows = 0;

  static Window of(const Grid& grid) { return {{0, 0}, grid.columns, grid.rows}; }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int row = first.row; row < first.row + rows; ++row) {
      for (int column = first.column; column < first.column + columns; ++column) visit(Cell{column, row});
    }
  }
};

/// The values of a finished ensemble's maps. `maps` must outlive it.
class MapValues {
 public:
  MapValues(const HazardMaps& maps, const Grid& grid, std::uint64_t rocks);

  /// NaN where there is no value.
  double at(const MapLayer& layer, Cell cell) const;
  /// The smallest window that holds every cell with a passage or a deposit; empty if there is none.
  const Window& reached() const { return reached_; }
  std::uint64_t reached_cells() const { return reached_cells_; }

 private:
  const HazardMaps& maps_;
  double rocks_;
  Window reached_;
  std::uint64_t reached_cells_ = 0;
};

}  // namespace talus
