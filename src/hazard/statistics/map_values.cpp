#include "hazard/statistics/map_values.hpp"

#include <algorithm>
#include <cmath>

namespace talus {

MapValues::MapValues(const HazardMaps& maps, const Scene& scene, std::uint64_t rocks, std::uint64_t min_rocks)
    : maps_(maps), rocks_(static_cast<double>(std::max<std::uint64_t>(rocks, 1))), min_rocks_(min_rocks) {
  maps.for_each_cell([&](Cell cell, const CellRecord& record) {
    window = window.joined({cell, 1, 1});
    if (record.passages > 0 || record.deposits > 0) ++reached_cells;
    if (record.passages == 0) return;
    if (record.tops.empty() && record[Quantity::height].count() > 0) has_tops = false;
    if (record.passages < min_rocks) ++thin_cells;
    cells_missed_by_half += std::ldexp(1.0, -static_cast<int>(std::min(record.passages, 60U)));
  });
  reached_area = static_cast<double>(reached_cells) * scene.terrain.grid().cell_size.prod();
}

double MapValues::reach_angle(Cell cell) const {
  return portable::atan(maps_.least_reach_slope(cell)) / radians(1);
}

double MapValues::thinness(Cell cell) const {
  if (maps_.passages(cell) == 0) return no_value;
  return maps_.passages(cell) < min_rocks_ ? 1 : 0;
}

}  // namespace talus
