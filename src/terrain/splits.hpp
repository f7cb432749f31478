#pragma once

#include <cstdint>
#include <span>

#include "core/paged_vector.hpp"
#include "terrain/grid.hpp"

namespace talus {

/// How the square between four neighbouring cell centres is cut into two triangles.
enum class Split : std::uint8_t { no_surface, north_west_to_south_east, south_west_to_north_east };

/// Cuts each square along its lower diagonal where the ground is hollow, and along its higher one where the
/// ground bulges. So the triangles follow a gully or a ridge in any direction, where the other diagonal would
/// dam or notch it. Heights and splits are in the order of Grid::index.
PagedVector<Split> split_squares(const Grid& grid, std::span<const double> heights);

}  // namespace talus
