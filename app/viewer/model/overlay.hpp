#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "command_line/viewer_options.hpp"
#include "model/scenery.hpp"
#include "results/colour_scale.hpp"
#include "terrain/grid.hpp"

namespace talus::viewer {

/// The colours of energy, from low to high. They avoid the red, blue and yellow of a danger map. Paths that
/// do not share a map's classes take them too: for energy over a factor of 1000, and for speed linearly from
/// 0.
inline constexpr std::array<Colour, 5> path_ramp = {
    {{250, 226, 244}, {236, 150, 214}, {196, 70, 178}, {124, 30, 150}, {48, 10, 84}}};

/// A map of coloured classes that is draped on the terrain.
struct Overlay {
  struct Class {
    Colour tint;
    std::string label;
    double limit = 0;  ///< the upper one, in J or m/s, if the map has a `quantity`
  };
  /// Paths cannot share more classes than this.
  static constexpr std::size_t most_shared_classes = 16;

  std::string title;
  float opacity = 1;
  bool covers_roads = true;
  PathColour quantity = PathColour::none;  ///< what it shows, if paths can show that too
  std::vector<Class> classes;
  std::vector<std::uint8_t> cells;  ///< in the order of Grid::index; 0 is uncoloured, and 1 the first class
};

inline constexpr const char* no_overlay = "none";

/// "none", "zones" and the maps of a replay.
std::vector<std::string> overlay_names(const Scenery& scenery);
/// Null for "none". Refuses a name that overlay_names() does not give.
std::shared_ptr<const Overlay> load_overlay(const Scenery& scenery, const std::string& name);

/// The values of one of a run's rasters, in the order of Grid::index.
std::vector<float> read_map(const std::filesystem::path& path, const Grid& grid);

}  // namespace talus::viewer
