#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/gis/crs.hpp"

/// A file may state its CRS and the unit of its heights in several places. They must agree.
namespace talus {

/// What one place says. Either part may be missing.
struct Statement {
  std::string source;  ///< for a message, such as "its band" or "dem.prj"
  Crs crs;
  std::string height_unit;  ///< as it is spelled there
};
using Statements = std::vector<Statement>;

/// What a projection file says, in ESRI's old form or as WKT.
Statement statement_of_prj(const std::filesystem::path& prj);

/// The CRS of the first statement that has one, which is what a GIS shows.
Crs first_crs(const Statements& statements);
/// The same, but it refuses two that put `place` at different spots on
/// the globe.
Crs agreed_crs(const std::filesystem::path& path, const Statements& statements, const Vec2& place);

/// The metres in a unit of the heights, if any statement gives one. Refuses two that differ, a unit that is
/// unknown, and one that may be left over from before a reprojection.
std::optional<double> agreed_height_unit(const std::filesystem::path& path, const Statements& statements);

/// Whether two lengths are one unit. "ft" may mean the international foot or the US survey foot.
bool is_same_unit(double one, double other);

}  // namespace talus
