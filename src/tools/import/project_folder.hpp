#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "formats/gis/raster.hpp"

namespace talus {

/// A value for each cell of a project's terrain, row by row from the north; NaN where there is none.
using CellValues = std::vector<double>;

/// The folder of a Rockyfor3D project. Its files have fixed names, in any letter case.
class ProjectFolder {
 public:
  /// Refuses a folder without a terrain.
  ProjectFolder(const std::filesystem::path& folder, Warnings& warnings);

  const std::filesystem::path& dem_file() const { return dem_file_; }
  const Raster& dem() const { return dem_; }

  /// The file of this name, which then counts as used.
  std::optional<std::filesystem::path> take(const std::string& name);
  /// Samples NAME.asc or NAME.tif at the terrain's cells. The result is empty if neither exists. Refuses a
  /// value outside the range from `least` to `most`.
  CellValues grid(const std::string& name, double least, double most);
  std::vector<std::string> unused() const;

 private:
  std::optional<std::filesystem::path> take_grid(const std::string& name);
  Raster read_mended(const std::filesystem::path& path, const RasterQuery& query);

  Warnings& warnings_;
  std::map<std::string, std::filesystem::path> untaken_;  ///< by name, in lower case
  std::filesystem::path dem_file_;
  Raster dem_;
};

}  // namespace talus
