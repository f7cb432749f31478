#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "formats/gis/polygonize.hpp"
#include "formats/gis/raster.hpp"

namespace talus {

/// A cell's values in several grids: a code such as its soil type, and then amounts of 0 or more.
using Attributes = std::array<double, 5>;

/// The cells of a terrain, grouped by their attributes.
struct CellGroups {
  struct Group {
    Attributes attributes{};  ///< the means over its cells
    std::size_t cells = 0;
  };

  ClassGrid grid;  ///< each cell's class is the index of its group plus 1
  std::vector<Group> groups;
  /// To keep the groups few, amounts within about this factor of each other were taken as equal.
  double ratio = 1;
};

/// Makes at most `most` groups, which must be under 255. A cell without attributes is in no group.
CellGroups group_cells(const Raster& dem, std::size_t most,
                       const std::function<std::optional<Attributes>(std::size_t)>& attributes_of);

struct CellLines {
  std::vector<Polyline> lines;
  std::size_t left_out = 0;  ///< cells that are alone, or in a stub beside a line
};

/// Lines through all chains, branches and rings of touching cells. `cells` are indices into the terrain.
CellLines lines_through(const Raster& dem, const std::vector<std::size_t>& cells);

}  // namespace talus
