#include "formats/gis/gdal.hpp"

#include <cpl_error.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "core/error.hpp"
#include "formats/text/text_file.hpp"

namespace talus {
namespace {

constexpr std::array drivers_for_writing = {"GTiff", "COG", "GPKG", "MEM", "PNG"};

void set_up_drivers() {
  // A program that has set GDAL up for itself keeps the drivers that it chose.
  if (!std::ranges::all_of(drivers_for_writing, GDALGetDriverByName)) GDALAllRegister();
  // Before GDAL 3.11.1, a driver lists its options on first use, and two threads that do so garble the list.
  for (const char* name : drivers_for_writing) {
    if (GDALDriverH driver = GDALGetDriverByName(name)) GDALGetDriverCreationOptionList(driver);
  }
}

}  // namespace

GdalScope::GdalScope() {
  const auto keep_first = [](CPLErr level, CPLErrorNum /*number*/, const char* message) {
    const auto& scope = *static_cast<const GdalScope*>(CPLGetErrorHandlerUserData());
    std::string& kept = level >= CE_Failure ? scope.error_ : scope.warning_;
    if (level >= CE_Warning && kept.empty()) kept = message;
  };
  CPLPushErrorHandlerEx(keep_first, this);
  static std::once_flag is_set_up;
  std::call_once(is_set_up, set_up_drivers);
  clear();
}

GdalScope::~GdalScope() {
  CPLPopErrorHandler();
}

GDALDatasetUniquePtr open_dataset(const std::filesystem::path& path, unsigned kind) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) require_file(path);
  // GDAL would read a packed ASCII grid with its own lax reader.
  if (has_extension(path, {".zip", ".gz", ".7z"}))
    refuse("{}: this is an archive. Unpack it, and name a file in it.", path.string());
  // Without the "./", GDAL would take a name such as "PG:x" for a database connection.
  const std::filesystem::path name = "." / path;
  return GDALDatasetUniquePtr(
      GDALDataset::Open(name.c_str(), kind | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR));
}

void refuse_if_remote(const std::filesystem::path& path, const std::string& error) {
  if (error.find("://") == std::string::npos) return;
  refuse("{}: it refers to data on the network, which Talus never fetches ({}). Download that first.",
         path.string(), error);
}

std::vector<std::filesystem::path> files_of(GDALDataset& dataset) {
  const CPLStringList names(dataset.GetFileList());
  std::vector<std::filesystem::path> files;
  for (int i = 0; i < names.size(); ++i) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(names[i], ignored)) files.emplace_back(names[i]);
  }
  if (!files.empty()) std::sort(files.begin() + 1, files.end());
  return files;
}

}  // namespace talus
