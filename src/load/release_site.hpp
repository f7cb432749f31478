#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "formats/gis/crs.hpp"
#include "talus/scenario.hpp"
#include "terrain/release_spread.hpp"

namespace talus {

class SharedGround;

/// Where a release's rocks start.
struct ReleaseSite {
  Placement place;
  std::string description;  ///< such as "over 5120 m2 of surface within cliff.gpkg"
  std::vector<std::filesystem::path> files;
  double area = 0;    ///< m2 of surface; 0 for points and lines
  Placement roughly;  ///< see Spread
};

/// `kinds` is the number of kinds of rock that take turns in the release.
ReleaseSite load_release_site(const ReleaseSpec& spec, std::size_t kinds, const Terrain& terrain,
                              const Crs& crs, Warnings& warnings, SharedGround* shared = nullptr);

}  // namespace talus
