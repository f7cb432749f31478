#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/gis/raster.hpp"

namespace talus {
namespace {

/// The value that fills a raster of codes around its data, or NaN. It is the greatest that a byte or a column
/// of digits can hold, and far above the other codes. Where it is the only one above 0, it marks the sources.
double filler_among_codes(const Raster& raster) {
  double greatest = 0;
  double next = 0;
  for (const double value : raster.values) {
    if (value > greatest) next = std::exchange(greatest, value);
    if (value < greatest && value > next) next = value;
  }
  const bool is_usual = std::ranges::count(std::array{99, 127, 128, 255, 999, 9999, 99999}, greatest) > 0;
  if (!is_usual || next == 0) return no_value;
  const auto cells = Eigen::ArrayXXd::Map(raster.values.data(), raster.columns, raster.rows) == greatest;
  const auto on_border = cells.topRows(1).count() + cells.bottomRows(1).count() + cells.leftCols(1).count() +
                         cells.rightCols(1).count();
  if (next >= greatest / 2) return on_border >= raster.columns + raster.rows ? greatest : no_value;
  return next == 1 || 5 * on_border >= raster.columns + raster.rows ? greatest : no_value;
}

}  // namespace

void mark_holes(Raster& raster, const RasterQuery& query, const std::filesystem::path& path,
                Warnings& warnings) {
  if (query.content == Content::results || raster.values.empty()) return;
  const bool are_heights = query.content == Content::heights;
  const double given = query.nodata.value_or(no_value);
  const double as_float =
      std::abs(given) <= std::numeric_limits<float>::max() ? static_cast<float>(given) : given;
  const double as_stored = given * raster.scale + raster.offset;
  const double unit = are_heights && !query.unit ? agreed_height_unit(path, raster.statements).value_or(1)
                                                 : query.unit.value_or(1);
  const double too_large = are_heights ? 999999 / std::min(unit, 1.0) : 2e9;
  std::vector<double> usual{-9999, -99999};
  // The limits of 16-bit integers are common markers. In units smaller than a foot they are ordinary heights.
  for (const double stored : {-32768, -32767, 32767, 65535}) {
    if (unit >= 0.3) usual.push_back(stored * raster.scale + raster.offset);
  }
  if (!are_heights) usual.push_back(filler_among_codes(raster));
  for (double& marker : usual) marker = query.unless_kept(marker);

  std::size_t undeclared = 0;
  double example = 0;
  for (double& value : raster.values) {
    if (value == given || value == as_float || value == as_stored) {
      value = no_value;
    } else if (std::abs(value) >= too_large || std::ranges::find(usual, value) != usual.end()) {
      ++undeclared;
      example = std::exchange(value, no_value);
    }
  }
  if (undeclared == 0) return;
  warnings.push_back(
      fmt::format("{} has {} cells with a value such as {:g}, which it does not declare as no data. "
                  "They are taken as no data.",
                  path.filename().string(), undeclared, example));
}

}  // namespace talus
