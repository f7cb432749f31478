#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/vector.hpp"
#include "io/gis/crs.hpp"

namespace talus {

/// A terrain of this many takes 5 GB.
inline constexpr double max_cells = 5e8;

/// One band of a file, with its scale and offset applied.
struct Raster {
  int columns = 0;
  int rows = 0;
  std::array<double, 6> transform{};  ///< in GDAL's order
  Crs crs;
  std::vector<double> values;  ///< in the file's order; NaN where there is no data
  std::string unit;            ///< of the values, as the file spells it
  double scale = 1;
  double offset = 0;
  std::vector<std::filesystem::path> files;

  /// Whole numbers are the corners of cells.
  Vec2 to_map(double column, double row) const {
    return {transform[0] + column * transform[1] + row * transform[2],
            transform[3] + column * transform[4] + row * transform[5]};
  }
  Eigen::AlignedBox2d extent() const {
    return Eigen::AlignedBox2d(to_map(0, 0))
        .extend(to_map(columns, 0))
        .extend(to_map(0, rows))
        .extend(to_map(columns, rows));
  }
};

/// Well-known markers such as -9999 count as no data even where the file does not say so, with a warning.
Raster read_raster(const std::filesystem::path& path, Warnings& warnings);

/// Refuses more than `max_cells`.
void check_raster_size(const std::filesystem::path& path, double columns, double rows);

}  // namespace talus
