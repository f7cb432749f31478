#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "io/loaded_study.hpp"
#include "io/results/map_layers.hpp"
#include "scene/outcome.hpp"

namespace talus {

/// Writes one map as a GeoTIFF with exactly the terrain's grid and CRS.
void write_raster(const std::filesystem::path& path, const LoadedStudy& study, const MapValues& values,
                  const MapLayer& layer);

/// Streams every rock's last position, and the paths of those kept in full, into a GeoPackage.
class GeoPackage {
 public:
  GeoPackage(const std::filesystem::path& path, const LoadedStudy& study);
  GeoPackage(const GeoPackage&) = delete;
  GeoPackage& operator=(const GeoPackage&) = delete;
  ~GeoPackage();

  void add(std::span<const Outcome> outcomes);
  void close();

 private:
  struct Open;
  std::filesystem::path path_;
  const Scene& scene_;
  std::unique_ptr<Open> open_;
};

}  // namespace talus
