#pragma once

#include <optional>
#include <span>
#include <vector>

#include "terrain/polyline.hpp"

/// Mends lines and polygons as people draw them. Lengths are in m.
namespace talus {

/// The sum of the signed areas. The rings of holes run clockwise, so they count as negative.
double area_within(std::span<const Polyline> rings);

/// Closes a polygon's rings, orients them to have the inside on their left, and appends them to `lines`.
void add_rings(Polygon& polygon, std::vector<Polyline>& lines);
/// The reverse of add_rings().
std::vector<Polygon> polygons_within(std::span<const Polyline> rings);

/// Closes a line whose ends miss each other by a slip of the hand. Returns whether it is then closed.
bool close_if_near(Polyline& line);

/// Joins lines that meet end to end, whichever way they run. Each is added to the first of its chain, and is
/// left empty.
void join_ends(std::span<Polyline> lines);

/// Whether a ring is over twice as long as it is wide.
bool is_narrow(const Polyline& ring);
/// The line along the middle of a long, narrow ring, if it has one and no branches.
std::optional<Polyline> centre_line(const Polyline& ring);

/// Leaves out each stretch that runs along an earlier one, less than `spacing` from it.
std::vector<Polyline> without_repeats(const std::vector<Polyline>& lines, double spacing);

/// Cuts from each area what those before it cover, and returns how much that is in all. Each area is given by
/// its rings, as add_rings() leaves them.
double remove_overlaps(std::span<std::vector<Polyline>* const> areas);

}  // namespace talus
