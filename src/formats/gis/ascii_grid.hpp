#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "formats/gis/raster.hpp"

namespace talus {

/// Whether a file is meant to be an ESRI or GRASS ASCII grid: it is named .asc, or begins with such a header.
bool is_ascii_grid(const std::filesystem::path& path);

/// Reads the grid strictly. GDAL's reader will not do: it silently takes a word as the height 0 and "1,234.5"
/// as 1.234, lets surplus values slide into the next row, and rounds to single precision. It also refuses a
/// byte-order mark. The files beside the grid are left to read_raster().
Raster read_ascii_grid(const std::filesystem::path& path, const RasterQuery& query = {});

/// The same for a text that is in memory. `path` is only for messages.
Raster parse_ascii_grid(const std::filesystem::path& path, std::string_view text,
                        const RasterQuery& query = {});

/// The header of an ESRI ASCII grid with the cells of `raster`, whose rows must run from north to south.
std::string ascii_grid_header(const Raster& raster, int nodata);

}  // namespace talus
