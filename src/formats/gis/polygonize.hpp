#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "terrain/release_spread.hpp"

namespace talus {

/// A class for each cell, row by row. 0 means no class.
struct ClassGrid {
  int columns = 0;
  int rows = 0;
  std::array<double, 6> transform{};  ///< GDAL's geotransform
  std::vector<std::uint8_t> classes;
};

/// The outlines of the cells of each class, in map coordinates. Cells that share only a corner are in
/// separate polygons.
std::map<int, std::vector<Polygon>> polygons_of(ClassGrid grid);

/// Smooth zones of classes in which a higher number is worse. Each class is blurred together with all higher
/// ones, by a Gaussian whose standard deviation is `blur` cells, and its outline leans outwards. No part or
/// hole is smaller than `least_area`. The zones neither overlap nor leave gaps between them.
std::map<int, std::vector<Polygon>> smooth_zones_of(const ClassGrid& grid, double blur, double least_area);

}  // namespace talus
