#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "formats/gis/georeference.hpp"
#include "hazard/statistics/statistics.hpp"
#include "results/map_layers.hpp"

namespace talus {

/// Streams every rock's last position, and the paths of those kept in full, into a GeoPackage.
class GeoPackage {
 public:
  GeoPackage(const std::filesystem::path& path, const Scene& scene, const Georeference& georeference);
  GeoPackage(const GeoPackage&) = delete;
  GeoPackage& operator=(const GeoPackage&) = delete;
  ~GeoPackage();

  void add(std::span<const Outcome> outcomes);
  /// Adds polygons for the map of reach, and for each map whose values are classes.
  void add_polygons(std::span<const MapLayer> layers);
  /// Adds the lines, areas, barriers and their segments, with the columns of their tables.
  void add_places(const Statistics& statistics);
  void close();

 private:
  struct Open;
  std::filesystem::path path_;
  const Scene& scene_;
  std::unique_ptr<Open> open_;
};

/// Whether a results.gpkg has a layer that Talus never writes.
bool has_foreign_layer(const std::filesystem::path& path);

}  // namespace talus
