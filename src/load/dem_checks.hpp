#pragma once

#include "formats/gis/raster.hpp"

namespace talus {

/// Refuses a grid in degrees, or in a CRS that distorts lengths. `sources` are its raster files, if it has
/// any, for the gdalwarp command that the message suggests.
void check_lengths(const std::filesystem::path& path, const std::vector<std::filesystem::path>& sources,
                   const Raster& raster, Warnings& warnings);

/// Refuses a raster without data, and warns of heights (in m) that span more than any mountain.
void check_heights(const std::filesystem::path& path, const Raster& raster, Warnings& warnings);

}  // namespace talus
