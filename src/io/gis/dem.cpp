#include "io/gis/dem.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/math.hpp"
#include "io/gis/raster.hpp"
#include "io/text/words.hpp"

namespace talus {
namespace {

/// Errors of the map's scale. National grids stay within the first, and slopes are plainly wrong by the
/// second.
constexpr double noticeable_distortion = 0.015;
constexpr double greatest_distortion = 0.05;

std::string for_shell(const std::filesystem::path& path) {
  const std::string name = path.string().starts_with('-') ? "./" + path.string() : path.string();
  std::string result = "'";
  for (const char letter : name) result += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return result + "'";
}

std::string utm_zone(const Vec2& degrees) {
  if (!degrees.allFinite()) return "EPSG:CODE";
  const int zone = static_cast<int>(std::floor((degrees.x() + 180) / 6 + 60)) % 60 + 1;
  return fmt::format("EPSG:{}", (degrees.y() < 0 ? 32700 : 32600) + zone);
}

/// How to resample the raster into one that we accept, as the end of a message. Without `from`, it keeps its
/// CRS.
std::string warp_cure(const std::filesystem::path& path, const Raster& raster, const Crs& from = {}) {
  std::string options = raster.crs.known() || !from.known() ? "" : "-s_srs EPSG:4326 ";
  if (from.known()) {
    const Vec2 degrees = Reprojection(from, Crs::longitude_latitude())(raster.extent().center());
    options += fmt::format("-t_srs {} ", utm_zone(degrees));
  }
  const auto target = path.parent_path() / (path.stem().string() + "_warped.tif");
  std::string command = fmt::format("gdalwarp {}-r bilinear -novshift -ot Float32 -dstnodata nan {} {}",
                                    options, for_shell(path), for_shell(target));
  const double unit = raster.crs.metres_per_unit();
  if (!raster.crs.in_degrees() && unit != 1 && raster.unit.empty()) {
    const auto in_metres = path.parent_path() / (path.stem().string() + "_metres.tif");
    return fmt::format(
        "The file names no unit for its heights, so this takes them to be in the same one; if they are "
        "metres, stop before the &&. Run it and use the result:\n  {} && gdal_translate -a_scale {} "
        "-a_offset {} {} {}",
        command, raster.scale * unit, raster.offset * unit, for_shell(target), for_shell(in_metres));
  }
  return "Run this and use the result:\n  " + command;
}

/// Without a CRS, tiny cells under great relief give degrees away.
bool looks_like_degrees(const Raster& raster) {
  const Eigen::AlignedBox2d extent = raster.extent();
  if (std::abs(raster.transform[1]) > 0.01 ||
      !Eigen::AlignedBox2d(Vec2(-181, -91), Vec2(361, 91)).contains(extent)) {
    return false;
  }
  double low = infinity;
  double high = -infinity;
  for (const double value : raster.values) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  return high - low > 10 * extent.sizes().maxCoeff();
}

void check_grid(const std::filesystem::path& path, const Raster& raster, Warnings& warnings) {
  const std::string name = path.string();
  const Crs& crs = raster.crs;
  if (crs.in_degrees() || (!crs.known() && looks_like_degrees(raster))) {
    refuse("{}: its cells are in degrees, and Talus needs metres. {}", name,
           warp_cure(path, raster, crs.known() ? crs : Crs::longitude_latitude()));
  }
  if (crs.metres_per_unit() != 1) {
    refuse("{}: its coordinates are in feet or another unit ({:.6g} m), and this version needs metres. {}",
           name, crs.metres_per_unit(), warp_cure(path, raster, crs));
  }
  const double distortion = std::abs(crs.scale_at(raster.extent().center()) - 1);
  if (distortion > noticeable_distortion) {
    const std::string fault =
        fmt::format("its CRS, {}, changes lengths here by {:.0f}%, which falsifies every slope.", crs.name(),
                    100 * distortion);
    if (distortion > greatest_distortion) refuse("{}: {} {}", name, fault, warp_cure(path, raster, crs));
    warnings.push_back(
        fmt::format("{}: {} Reproject it to UTM or a national grid.", path.filename().string(), fault));
  }
  if (raster.transform[2] != 0 || raster.transform[4] != 0 || raster.transform[1] < 0) {
    refuse("{}: its grid is rotated, and this version needs rows that run from west to east. {}", name,
           warp_cure(path, raster));
  }
  if (raster.columns < 2 || raster.rows < 2) {
    refuse("{}: it has {} x {} cells. A terrain needs at least 2 x 2.", name, raster.columns, raster.rows);
  }
  if (!crs.known()) {
    warnings.push_back(
        fmt::format("{} has no CRS. Its coordinates are taken as metres, and the results have no CRS either.",
                    path.filename().string()));
  }
}

void convert_heights(const std::filesystem::path& path, Raster& raster, Warnings& warnings) {
  constexpr double survey_foot = 1200.0 / 3937;
  static const std::map<std::string, double> metres_in = {{"ft", 0.3048},
                                                          {"foot", 0.3048},
                                                          {"feet", 0.3048},
                                                          {"international foot", 0.3048},
                                                          {"us survey foot", survey_foot},
                                                          {"us survey feet", survey_foot},
                                                          {"us-ft", survey_foot},
                                                          {"ftus", survey_foot},
                                                          {"foot_us", survey_foot},
                                                          {"dm", 0.1},
                                                          {"cm", 0.01},
                                                          {"centimetre", 0.01},
                                                          {"centimeter", 0.01},
                                                          {"mm", 0.001},
                                                          {"km", 1000}};
  const std::string unit = lower_case(trimmed(raster.unit));
  if (unit.empty() || unit == "m" || unit.starts_with("met")) return;
  const auto found = metres_in.find(unit);
  const bool known = found != metres_in.end();
  warnings.push_back(fmt::format("{} gives its heights in \"{}\". They are {} metres.",
                                 path.filename().string(), excerpt(raster.unit),
                                 known ? "converted to" : "taken as"));
  if (!known) return;
  for (double& value : raster.values) value *= found->second;
}

void reverse_rows(Raster& raster) {
  const auto row = [&](int number) {
    return raster.values.begin() + std::ptrdiff_t{number} * raster.columns;
  };
  for (int south = 0; south < raster.rows / 2; ++south)
    std::swap_ranges(row(south), row(south + 1), row(raster.rows - 1 - south));
}

}  // namespace

Dem read_dem(const std::filesystem::path& path, Warnings& warnings) {
  Raster raster = read_raster(path, warnings);
  check_grid(path, raster, warnings);
  if (std::ranges::all_of(raster.values, [](double value) { return std::isnan(value); })) {
    refuse("{}: every cell is marked as no data. Check the file in a GIS.", path.string());
  }
  convert_heights(path, raster, warnings);
  const bool north_first = raster.transform[5] < 0;
  if (north_first) reverse_rows(raster);
  const Grid grid{.columns = raster.columns,
                  .rows = raster.rows,
                  .cell_size = {raster.transform[1], std::abs(raster.transform[5])},
                  .south_west = raster.to_map(0.5, north_first ? raster.rows - 0.5 : 0.5)};
  return {{grid, std::move(raster.values)}, raster.transform, raster.crs, raster.files};
}

Dem as_dem(Relief relief) {
  const Vec2 cell = relief.grid.cell_size;
  const Vec2 corner = relief.grid.south_west - cell / 2;
  const double north = corner.y() + relief.grid.rows * cell.y();
  return {std::move(relief), {corner.x(), cell.x(), 0, north, 0, -cell.y()}};
}

Eigen::AlignedBox2d extent_of(const Grid& grid) {
  return {grid.south_west, grid.to_map(grid.centre({grid.columns - 1, grid.rows - 1}))};
}

std::string describe(const Eigen::AlignedBox2d& extent) {
  return fmt::format("x {:.10g} to {:.10g}, y {:.10g} to {:.10g}", extent.min().x(), extent.max().x(),
                     extent.min().y(), extent.max().y());
}

std::string explain_off_map(const Eigen::AlignedBox2d& stray, const Grid& grid) {
  const Eigen::AlignedBox2d map = extent_of(grid);
  const Eigen::AlignedBox2d swapped(Vec2(stray.min().reverse()), Vec2(stray.max().reverse()));
  const std::string own =
      stray.sizes().isZero() || stray.isEmpty() ? "" : fmt::format("It spans {}. ", describe(stray));
  return fmt::format("{}The terrain's cell centres span {}. {}", own, describe(map),
                     map.intersects(swapped) && !map.intersects(stray)
                         ? "It looks as though x and y are swapped: give the easting first."
                         : "Check the coordinates and their CRS.");
}

}  // namespace talus
