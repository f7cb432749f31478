#pragma once

#include <array>

#include "formats/gis/gdal.hpp"
#include "formats/gis/raster.hpp"

namespace talus {

/// Fills `raster` from a dataset's first band, beginning at the column and row `first`. A cell is NaN if the
/// no-data value, the mask or an alpha band says so; GDAL's own mask heeds only one of these. Returns false
/// if GDAL cannot read the file.
bool read_band_values(GDALDataset& dataset, std::array<int, 2> first, const RasterQuery& query,
                      Raster& raster);

}  // namespace talus
