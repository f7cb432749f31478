#pragma once

#include <filesystem>
#include <vector>

#include "core/error.hpp"
#include "formats/gis/features.hpp"
#include "scenario/complete.hpp"
#include "terrain/grid.hpp"
#include "terrain/release_spread.hpp"

namespace talus {

/// An outline in the terrain's local frame.
struct LoadedOutline {
  std::vector<Polyline> lines;    ///< for an area, the rings of all its polygons
  std::vector<Polygon> polygons;  ///< not overlapping; their rings are as add_rings() leaves them
  std::vector<std::filesystem::path> files;
};

/// The area within a ring, by the shoelace formula. It is positive if the ring runs anticlockwise.
double signed_area(const Polyline& ring);

/// Closes a polygon's rings, orients them to have the inside on their left, and appends them to `lines`.
void add_rings(Polygon& polygon, std::vector<Polyline>& lines);

/// The shapes of an outline in the local frame, with the values of some columns. Refuses shapes that are
/// wholly off the map.
FeatureSet load_shapes(const OutlineSpec& outline, OutlineKind kind, std::vector<Column> columns,
                       const Grid& grid, const Crs& crs, Warnings& warnings);

/// It has no lines if the shapes are of the wrong kind.
LoadedOutline outline_of(Feature shapes, OutlineKind kind);
/// Refuses such an outline.
void require_lines(const std::vector<Polyline>& lines, const OutlineSpec& outline, OutlineKind kind);

/// All shapes as one outline. Refuses shapes of the wrong kind or wholly off the map. If lines are wanted, a
/// polygon gives its rings.
LoadedOutline load_outline(const OutlineSpec& outline, OutlineKind kind, const Grid& grid, const Crs& crs,
                           Warnings& warnings);

}  // namespace talus
