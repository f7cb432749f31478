#pragma once

#include <gdal.h>
#include <ogr_srs_api.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace talus::test {

/// A raster as GDAL writes and reads it, with no help from our own readers.
struct GeoTiff {
  int columns = 0;
  int rows = 0;
  std::array<double, 6> transform{};
  int epsg = 0;  ///< 0 for no CRS
  std::vector<double> values;
  std::optional<double> no_data;
  GDALDataType type = GDT_Float64;
  double scale = 1;
  double offset = 0;
  std::string unit;
  bool is_point = false;

  using Dataset = std::unique_ptr<void, decltype(&GDALClose)>;

  std::filesystem::path write(const std::filesystem::path& path) {
    GDALAllRegister();
    const Dataset file(
        GDALCreate(GDALGetDriverByName("GTiff"), path.c_str(), columns, rows, 1, type, nullptr), GDALClose);
    if (is_point) GDALSetMetadataItem(file.get(), GDALMD_AREA_OR_POINT, GDALMD_AOP_POINT, nullptr);
    if (transform[1] != 0) GDALSetGeoTransform(file.get(), transform.data());
    if (epsg != 0) {
      OGRSpatialReferenceH crs = OSRNewSpatialReference(nullptr);
      OSRImportFromEPSG(crs, epsg);
      GDALSetSpatialRef(file.get(), crs);
      OSRRelease(crs);
    }
    GDALRasterBandH band = GDALGetRasterBand(file.get(), 1);
    if (no_data) GDALSetRasterNoDataValue(band, *no_data);
    GDALSetRasterScale(band, scale);
    GDALSetRasterOffset(band, offset);
    if (!unit.empty()) GDALSetRasterUnitType(band, unit.c_str());
    transfer(band, GF_Write);
    return path;
  }

  static GeoTiff read(const std::filesystem::path& path) {
    GDALAllRegister();
    const Dataset file(GDALOpen(path.c_str(), GA_ReadOnly), GDALClose);
    if (!file) throw std::runtime_error("cannot open " + path.string());
    GeoTiff raster{.columns = GDALGetRasterXSize(file.get()), .rows = GDALGetRasterYSize(file.get())};
    GDALGetGeoTransform(file.get(), raster.transform.data());
    if (OGRSpatialReferenceH crs = GDALGetSpatialRef(file.get())) {
      const char* code = OSRGetAuthorityCode(crs, nullptr);
      raster.epsg = code == nullptr ? -1 : std::stoi(code);
    }
    raster.values.resize(static_cast<std::size_t>(raster.columns) * raster.rows);
    GDALRasterBandH band = GDALGetRasterBand(file.get(), 1);
    int has_no_data = 0;
    if (const double marker = GDALGetRasterNoDataValue(band, &has_no_data); has_no_data != 0)
      raster.no_data = marker;
    raster.scale = GDALGetRasterScale(band, nullptr);
    raster.offset = GDALGetRasterOffset(band, nullptr);
    raster.transfer(band, GF_Read);
    return raster;
  }

  /// Where in `values` a point of the map lies.
  std::size_t index_at(double x, double y) const {
    return static_cast<std::size_t>((y - transform[3]) / transform[5]) * columns +
           static_cast<std::size_t>((x - transform[0]) / transform[1]);
  }

  void transfer(GDALRasterBandH band, GDALRWFlag way) {
    if (GDALRasterIO(band, way, 0, 0, columns, rows, values.data(), columns, rows, GDT_Float64, 0, 0) !=
        CE_None) {
      throw std::runtime_error(CPLGetLastErrorMsg());
    }
  }
};

/// Runs one of GDAL's own programs, which come with the package gdal-bin.
inline bool run_gdal(const std::string& command) {
  return std::system((command + " >/dev/null").c_str()) == 0;
}

#define TALUS_NEEDS_GDAL_PROGRAMS() \
  if (!::talus::test::run_gdal("command -v gdalwarp")) GTEST_SKIP() << "GDAL's programs are not on the PATH"

}  // namespace talus::test
