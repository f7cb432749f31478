#pragma once

#include <filesystem>
#include <vector>

#include "formats/gis/raster.hpp"

/// What the files beside a raster, or behind it, say about it.
namespace talus {

/// Adds the .prj beside a file, unless that belongs to a Shapefile of the same name.
void add_projection_file(const std::filesystem::path& path, Statements& statements,
                         std::vector<std::filesystem::path>& files);

/// Applies the .aux.xml beside an ASCII grid: its CRS, unit, no-data value, scale and offset.
void apply_auxiliary_file(const std::filesystem::path& path, const RasterQuery& query, Raster& raster);

/// Adds what GDAL does not pass on: a file's own statement where its .aux.xml has another, and the units of a
/// VRT's tiles. Call it with a GdalScope alive, and within offline().
void add_overruled_statements(const std::filesystem::path& path, bool is_vrt, Raster& raster);

}  // namespace talus
