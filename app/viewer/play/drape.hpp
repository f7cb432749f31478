#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "play/scenery.hpp"
#include "terrain/grid.hpp"

namespace talus::viewer {

/// Red, green and blue.
using Tint = std::array<std::uint8_t, 3>;

/// A map in classes, to lay over the terrain.
struct Drape {
  struct Class {
    Tint tint;
    std::string label;
  };

  std::string title;
  float opacity = 1;
  std::vector<Class> classes;
  std::vector<std::uint8_t> cells;  ///< in the order of Grid::index; 0 is bare, and 1 the first class
};

inline constexpr const char* no_drape = "none";

/// "none", "zones" and the maps of a replay.
std::vector<std::string> drape_names(const Scenery& scenery);
std::string usual_drape(const Scenery& scenery);
/// Null for "none". Refuses any name but those.
std::shared_ptr<const Drape> load_drape(const Scenery& scenery, const std::string& name);

/// One of a run's rasters, in the order of Grid::index.
std::vector<float> read_map(const std::filesystem::path& path, const Grid& grid);

}  // namespace talus::viewer
