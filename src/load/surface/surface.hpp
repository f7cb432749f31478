#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/gis/raster.hpp"

/// Recovers the ground that a terrain's file stands for. Heights are in m, and so is `cell`, the shorter side
/// of a cell. Each step leaves a sound file exactly as it is.
namespace talus {

/// A walk down the columns of a large raster takes so many rows at a time, which fit in memory.
inline constexpr int rows_in_a_band = 512;

/// Undoes repeated cells and rounding, levels spikes and closes seams, and warns of each. `step` is the least
/// difference between two heights that a file of integers can hold, or else 0.
void recover_surface(Raster& raster, double map_unit, double step, const std::string& name,
                     Warnings& warnings);

struct Filler {
  double value = 0;
  std::size_t cells = 0;
};

/// Makes holes of regions of a value such as 0 or 9999 that lie far above or below all ground around them.
/// The heights are still in the file's unit, which is `unit` m. Refuses a region that could be a real floor.
std::vector<Filler> remove_filler(Raster& raster, double unit, double cell,
                                  const std::filesystem::path& path);

/// The coarser raster from which this one was made by repeating its rows and columns, if there is one. With
/// `needs_both_axes`, steps along one axis alone are not proof enough.
std::optional<Raster> true_grid(const Raster& raster, bool needs_both_axes);

/// For a raster that was blown up at an angle, or only in part: smooths its blocks of equal cells, and keeps
/// the mean of each. `rounding` is the step to which its heights were rounded, or 0. Returns their cells.
std::size_t smooth_blocks(Raster& raster, double cell, double rounding);

/// Whether the grid was reprojected or thinned without interpolation, which moves each height by up to half a
/// cell.
bool was_sampled_by_nearest_neighbours(const Raster& raster, double cell);

/// Gives each cell the mean height over a square `width` cells wide. A plane stays as it is, up to its edges.
void blur(Raster& raster, double width);

/// The step to which the heights were rounded, if it is coarse enough to make terraces.
std::optional<double> rounding_step(const Raster& raster, double cell, double stored_step);
/// Gives the raster the smoothest surface within half a step of its heights. Real edges stay sharp.
void smooth_rounding(Raster& raster, double step);

/// Levels spikes of up to four cells that stand far above or below all around them, and returns their cells.
std::size_t remove_spikes(Raster& raster, double cell);

/// Bridges long, narrow gaps with ground on both sides, and returns their cells.
std::size_t close_seams(Raster& raster);

/// Keeps the points that a laser scan classes as ground, and returns how many it dropped.
std::size_t keep_ground_points(std::vector<Vec3>& points, const std::vector<std::uint8_t>& classes);
/// Drops lone points that lie far above or below the points around them, and returns their number. z is in
/// `unit` m.
std::size_t remove_noise(std::vector<Vec3>& points, double unit);

/// Calls `visit` with the index of each cell that shares a side with this one.
void for_each_beside(const Raster& raster, std::size_t cell, const auto& visit) {
  const auto columns = static_cast<std::size_t>(raster.columns);
  if (cell % columns > 0) visit(cell - 1);
  if (cell % columns + 1 < columns) visit(cell + 1);
  if (cell >= columns) visit(cell - columns);
  if (cell + columns < raster.values.size()) visit(cell + columns);
}

/// The cells that are connected to `start` and have its value. It marks them as seen.
std::vector<std::size_t> equal_cells(const Raster& raster, std::size_t start, std::vector<bool>& seen);

/// The number of columns and rows that the cells span.
Vec2 span_of(const Raster& raster, const std::vector<std::size_t>& cells);

}  // namespace talus
