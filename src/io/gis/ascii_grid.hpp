#pragma once

#include <filesystem>

#include "io/gis/raster.hpp"

namespace talus {

/// Whether a file is meant to be an ESRI ASCII grid, by its first words or else by its extension.
bool is_ascii_grid(const std::filesystem::path& path);

/// GDAL's own reader takes a word as 0, lets surplus values slide into the next row and rounds to float.
Raster read_ascii_grid(const std::filesystem::path& path);

}  // namespace talus
