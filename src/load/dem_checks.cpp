#include "load/dem_checks.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"

namespace talus {
namespace {

/// Relative errors of the map's scale. National grids stay below the first, which gets a warning. Beyond the
/// second, slopes are plainly wrong.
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

/// The end of a message: how to convert a raster from the CRS `from` to its UTM zone.
std::string warp_advice(const std::filesystem::path& path, const std::vector<std::filesystem::path>& sources,
                        const Raster& raster, const Crs& from) {
  const Vec2 degrees =
      Reprojection(from, Crs::longitude_latitude(), /*may_be_rough=*/true)(raster.extent().center());
  if (sources.empty()) return fmt::format("Reproject it in a GIS, to a CRS such as {}.", utm_zone(degrees));
  std::string names;
  for (const std::filesystem::path& file : sources) names += for_shell(file) + " ";
  const std::filesystem::path named =
      path.string().find_first_of("*?") == std::string::npos && path.has_stem() ? path : "tiles";
  const auto target = named.parent_path() / (named.stem().string() + "_warped.tif");
  return fmt::format(
      "Run this and use the result:\n  gdalwarp {}-t_srs {} -r bilinear -novshift -ot Float32 -dstnodata nan "
      "{}{}",
      raster.crs.known() ? "" : "-s_srs EPSG:4326 ", utm_zone(degrees), names, for_shell(target));
}

/// A raster without a CRS is probably in degrees if its cells are tiny and its relief far exceeds its width.
bool looks_like_degrees(const Raster& raster) {
  const Box2 extent = raster.extent();
  if (std::abs(raster.transform[1]) > 0.01 || !Box2(Vec2(-181, -91), Vec2(361, 91)).contains(extent)) {
    return false;
  }
  const auto heights = Eigen::VectorXd::Map(raster.values.data(), std::ssize(raster.values));
  return heights.maxCoeff<Eigen::PropagateNumbers>() - heights.minCoeff<Eigen::PropagateNumbers>() >
         10 * extent.sizes().maxCoeff();
}

}  // namespace

void check_lengths(const std::filesystem::path& path, const std::vector<std::filesystem::path>& sources,
                   const Raster& raster, Warnings& warnings) {
  const std::string name = path.string();
  const Crs& crs = raster.crs;
  if (crs.in_degrees() || (!crs.known() && looks_like_degrees(raster))) {
    refuse("{}: its cells are in degrees, and Talus needs metres. {}", name,
           warp_advice(path, sources, raster, crs.known() ? crs : Crs::longitude_latitude()));
  }
  const double distortion = std::abs(crs.scale_at(raster.extent().center()) - 1);
  if (distortion > noticeable_distortion) {
    const std::string fault =
        fmt::format("its CRS, {}, changes lengths here by {:.0f}%, which falsifies every slope.", crs.name(),
                    100 * distortion);
    if (distortion > greatest_distortion)
      refuse("{}: {} {}", name, fault, warp_advice(path, sources, raster, crs));
    warnings.push_back(
        fmt::format("{}: {} Reproject it to UTM or a national grid.", path.filename().string(), fault));
  }
}

void check_heights(const std::filesystem::path& path, const Raster& raster, Warnings& warnings) {
  constexpr double greatest_relief = 9000;  // m
  double lowest = infinity;
  double highest = -infinity;
  for (const double value : raster.values) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
  if (lowest == infinity)
    refuse("{}: every cell is marked as no data. Check the file in a GIS.", path.string());
  const std::string name = path.filename().string();
  if (highest - lowest > greatest_relief) {
    warnings.push_back(
        fmt::format("{} has heights from {:.0f} to {:.0f} m, as no mountain has. Check its markers of holes, "
                    "and `height_units` below [terrain].",
                    name, lowest, highest));
  }
}

}  // namespace talus
