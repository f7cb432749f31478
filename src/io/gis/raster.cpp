#include "io/gis/raster.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "io/gis/ascii_grid.hpp"
#include "io/gis/dataset.hpp"
#include "io/gis/gdal.hpp"

namespace talus {
namespace {

/// Reads in strips, so that a file that claims more than it holds fails before the memory is used, and so
/// that GDAL's cache does not keep a second copy.
bool read_values(GDALRasterBand& band, Raster& raster) {
  int block_columns = 0;
  int block_rows = 0;
  band.GetBlockSize(&block_columns, &block_rows);
  const int strip = std::max(block_rows, 256);
  GDALRasterBand* mask = band.GetMaskFlags() == GMF_ALL_VALID ? nullptr : band.GetMaskBand();
  raster.scale = band.GetScale();
  raster.offset = band.GetOffset();
  raster.values.reserve(static_cast<std::size_t>(raster.columns) * raster.rows);
  for (int row = 0; row < raster.rows; row += strip) {
    const int rows = std::min(strip, raster.rows - row);
    const auto read = [&](GDALRasterBand& from, void* to, GDALDataType type) {
      return from.RasterIO(GF_Read, 0, row, raster.columns, rows, to, raster.columns, rows, type, 0, 0,
                           nullptr) == CE_None;
    };
    std::vector<double> values(static_cast<std::size_t>(raster.columns) * rows);
    std::vector<std::uint8_t> valid(values.size(), 1);
    if (!read(band, values.data(), GDT_Float64)) return false;
    if (mask != nullptr && !read(*mask, valid.data(), GDT_Byte)) return false;
    for (std::size_t i = 0; i < values.size(); ++i) {
      raster.values.push_back(valid[i] == 0 ? no_value : values[i] * raster.scale + raster.offset);
    }
    band.FlushCache(false);
  }
  return true;
}

Raster read_with_gdal(const std::filesystem::path& path, Warnings& warnings) {
  GdalScope gdal;
  const GDALDatasetUniquePtr dataset = open_dataset(path, GDAL_OF_RASTER);
  if (!dataset) {
    refuse("{}: GDAL cannot open this as a raster ({}). Save it as a GeoTIFF.", path.string(), gdal.error());
  }
  if (dataset->GetRasterCount() == 0) {
    refuse("{}: this holds several rasters or none. Take one out as a GeoTIFF with gdal_translate.",
           path.string());
  }
  GDALRasterBand& band = *dataset->GetRasterBand(1);
  if (band.GetColorInterpretation() == GCI_RedBand) {
    refuse("{}: this is a colour picture. Export the raster's own values, not its rendered image.",
           path.string());
  }
  Raster raster{.columns = band.GetXSize(),
                .rows = band.GetYSize(),
                .crs = Crs(dataset->GetSpatialRef()),
                .unit = band.GetUnitType()};
  check_raster_size(path, raster.columns, raster.rows);
  const bool placed = dataset->GetGeoTransform(raster.transform.data()) == CE_None;
  raster.files = files_of(*dataset);
  gdal.clear();
  if (!read_values(band, raster) || gdal.failed()) {
    refuse("{}: the file is cut short or damaged ({}). Copy or export it again.", path.string(),
           gdal.error());
  }
  const double cell_area =
      raster.transform[1] * raster.transform[5] - raster.transform[2] * raster.transform[4];
  if (!placed || !std::isnormal(cell_area) || !raster.to_map(0, 0).allFinite()) {
    refuse(
        "{}: the file does not say where its cells lie or how large they are. Give its corners with "
        "gdal_translate -a_ullr WEST NORTH EAST SOUTH.",
        path.string());
  }
  if (dataset->GetRasterCount() > 1 && dataset->GetRasterBand(2)->GetColorInterpretation() != GCI_AlphaBand) {
    warnings.push_back(fmt::format("{} has {} bands. Only the first is used.", path.filename().string(),
                                   dataset->GetRasterCount()));
  }
  return raster;
}

bool is_marker(double value) {
  constexpr std::array markers = {-9999.0, -99999.0, -32768.0, -32767.0, 32767.0, 65535.0};
  return std::abs(value) >= 9999 && (std::abs(value) >= 999999 || std::ranges::count(markers, value) > 0);
}

}  // namespace

void check_raster_size(const std::filesystem::path& path, double columns, double rows) {
  if (columns * rows <= max_cells) return;
  refuse("{}: it has {} x {} cells, and the most is {:.0f}. Cut out the slope with gdal_translate -projwin.",
         path.string(), columns, rows, max_cells);
}

Raster read_raster(const std::filesystem::path& path, Warnings& warnings) {
  Raster raster = is_ascii_grid(path) ? read_ascii_grid(path) : read_with_gdal(path, warnings);
  std::size_t marked = 0;
  double marker = 0;
  for (double& value : raster.values) {
    if (!is_marker(value)) continue;
    ++marked;
    marker = std::exchange(value, no_value);
  }
  if (marked > 0) {
    warnings.push_back(
        fmt::format("{} has {} cells with a value such as {:g}, which it does not declare as no data. "
                    "They are taken as no data.",
                    path.filename().string(), marked, marker));
  }
  return raster;
}

}  // namespace talus
