#pragma once

#include "geometry/mesh.hpp"
#include "terrain/release_spread.hpp"
#include "terrain/terrain.hpp"

namespace talus::viewer {

/// The houses that stand for small measuring areas. They are symbols, which no rock touches.
struct Houses {
  Mesh walls;
  Mesh roofs;

  /// Builds one on a closed, anticlockwise ring. False if the ring has not the size of a house, is a hole in
  /// an area, or is not wholly on the terrain.
  bool add(const Polyline& ring, const Terrain& terrain);
};

}  // namespace talus::viewer
