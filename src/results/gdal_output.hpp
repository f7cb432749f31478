#pragma once

#include <gdal_priv.h>

#include <filesystem>
#include <string>

#include "core/system/output_file.hpp"
#include "formats/gis/gdal.hpp"
#include "results/format.hpp"
#include "talus/study.hpp"

/// What the writers of rasters and of the GeoPackage share.
namespace talus {

inline void check_written(const GdalScope& gdal, const std::filesystem::path& path, bool succeeded = true) {
  if (gdal.failed()) fail_to_write(path, gdal.error());
  if (!succeeded) fail_to_write(path, "GDAL gave no reason");
}

inline GDALDriver& driver(const char* name) {
  return *GetGDALDriverManager()->GetDriverByName(name);
}

inline void stamp(GDALDataset& dataset) {
  dataset.SetMetadataItem("TALUS_FORMAT", std::to_string(results_format).c_str());
  dataset.SetMetadataItem("TALUS_VERSION", version().c_str());
}

}  // namespace talus
