#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/gis/crs.hpp"
#include "terrain/generate.hpp"

namespace talus {

/// A terrain's heights in metres, and where they lie.
struct Dem {
  Relief relief;
  std::array<double, 6> transform{};  ///< the file's own, in GDAL's order
  Crs crs;
  std::vector<std::filesystem::path> files;
};

/// Refuses a grid that is not in true metres along east and north, with a command that makes it so.
Dem read_dem(const std::filesystem::path& path, Warnings& warnings);

/// For heights that come from no file. It has no CRS.
Dem as_dem(Relief relief);

/// From the first cell centre to the last, on the map.
Eigen::AlignedBox2d extent_of(const Grid& grid);

/// Such as "x 100 to 250.5, y 0 to 80".
std::string describe(const Eigen::AlignedBox2d& extent);

/// Gives both extents, and what may have put `stray` off the terrain.
std::string explain_off_map(const Eigen::AlignedBox2d& stray, const Grid& grid);

}  // namespace talus
