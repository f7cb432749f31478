#pragma once

#include <vector>

#include "core/error.hpp"
#include "formats/gis/features.hpp"
#include "load/shapes/polylines.hpp"
#include "scenario/complete.hpp"
#include "terrain/grid.hpp"
#include "terrain/release_spread.hpp"

namespace talus {

/// The shapes of an outline in the local frame, with the values of some columns. Points are joined into lines
/// or areas, and an area's lines are closed; see load/shapes/drawings.hpp. Refuses shapes that are wholly off
/// the map.
FeatureSet load_shapes(const OutlineSpec& outline, OutlineKind kind, std::vector<Column> columns,
                       const Grid& grid, const Crs& crs, Warnings& warnings, bool has_clearings = false);

/// The lines of some shapes, followed by the rings of their polygons, as add_rings() leaves them. Those do
/// not overlap.
std::vector<Polyline> lines_of(Feature shapes);
/// Refuses an outline that has given no lines.
void require_lines(const std::vector<Polyline>& lines, const OutlineSpec& outline, OutlineKind kind);

}  // namespace talus
