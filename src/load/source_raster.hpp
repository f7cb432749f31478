#pragma once

#include <filesystem>
#include <vector>

#include "core/error.hpp"
#include "formats/gis/crs.hpp"
#include "talus/scenario.hpp"
#include "terrain/release_spread.hpp"

namespace talus {

class SharedGround;

/// Where rocks start within a release's file.
struct FileSpread {
  Spread spread;
  double lost = 0;  ///< the share of its sources that lies off the map or over holes
  Box2 extent;      ///< of its sources, on the map
  std::vector<std::filesystem::path> files;
};

/// For a release whose file is a raster. With `shared`, only the first process reads it.
FileSpread spread_over_raster(const ReleaseSpec& spec, const Terrain& terrain, const Crs& crs,
                              Warnings& warnings, SharedGround* shared);

}  // namespace talus
