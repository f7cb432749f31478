#include "formats/gis/sidecars.hpp"

#include <cpl_minixml.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <cmath>

#include "formats/gis/gdal.hpp"
#include "formats/gis/linked_files.hpp"
#include "formats/text/text_file.hpp"
#include "formats/text/words.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> auxiliary_file_of(const fs::path& path) {
  const fs::path file = path.string() + ".aux.xml";
  return length_of_file(file) > 0 ? std::optional(file) : std::nullopt;
}

std::optional<Statement> statement_within(const fs::path& path, std::string source) {
  const GDALDatasetUniquePtr dataset = open_dataset(path, GDAL_OF_RASTER);
  if (!dataset || dataset->GetRasterCount() == 0) return std::nullopt;
  return Statement{std::move(source), Crs(dataset->GetSpatialRef()),
                   dataset->GetRasterBand(1)->GetUnitType()};
}

/// gdalbuildvrt drops the unit of its tiles. A VRT that computes new values has a unit of its own.
void add_units_of_tiles(const fs::path& path, Statements& statements) {
  const std::string text = read_bytes(path);
  for (const char* word : {"ScaleRatio", "PixelFunction", "GDALWarpOptions", "<LUT"}) {
    if (text.find(word) != std::string::npos) return;
  }
  for (const fs::path& tile : linked_files(path)) {
    if (!has_extension(tile, {".tif", ".tiff", ".img", ".vrt"})) continue;
    const std::optional<Statement> own = statement_within(tile, tile.filename().string());
    if (own && std::ranges::count(statements, own->height_unit, &Statement::height_unit) == 0)
      statements.push_back({own->source, {}, own->height_unit});
  }
}

}  // namespace

void add_projection_file(const fs::path& path, Statements& statements, std::vector<fs::path>& files) {
  const std::optional<fs::path> prj = find_prj(path);
  if (!prj || (first_crs(statements).known() && length_of_file(fs::path(*prj).replace_extension(".shp")) > 0))
    return;
  statements.push_back(statement_of_prj(*prj));
  const auto is_it = [&](const fs::path& file) { return file.filename() == prj->filename(); };
  if (std::ranges::none_of(files, is_it)) files.push_back(*prj);
}

void apply_auxiliary_file(const fs::path& path, const RasterQuery& query, Raster& raster) {
  const std::optional<fs::path> file = auxiliary_file_of(path);
  if (!file) return;
  const GdalScope gdal;
  const CPLXMLTreeCloser tree(CPLParseXMLString(read_text(*file).c_str()));
  const CPLXMLNode* const root = tree ? CPLGetXMLNode(tree.get(), "=PAMDataset") : nullptr;
  if (root == nullptr)
    refuse("{}: this file is damaged. Export the grid again, or remove it.", file->string());
  const auto text = [&](const char* key) { return std::string(trimmed(CPLGetXMLValue(root, key, ""))); };
  raster.statements.push_back({file->filename().string(),
                               text("SRS").empty() ? Crs() : Crs::named(text("SRS")),
                               text("PAMRasterBand.UnitType")});
  const double marker = query.unless_kept(parse_number(text("PAMRasterBand.NoDataValue")).value_or(no_value));
  const double scale = parse_number(text("PAMRasterBand.Scale")).value_or(1);
  raster.offset = parse_number(text("PAMRasterBand.Offset")).value_or(0);
  if (!std::isnormal(scale) || !std::isfinite(raster.offset))
    refuse("{}: its scale and offset make no heights. Correct them.", file->string());
  raster.scale *= scale;
  for (double& value : raster.values) value = value == marker ? no_value : value * scale + raster.offset;
  // A GIS keeps its statistics there too, and those must not count as a change of the input.
  if (raster.statements.back().crs.known() || !raster.statements.back().height_unit.empty() || scale != 1 ||
      raster.offset != 0 || !std::isnan(marker))
    raster.files.push_back(*file);
}

void add_overruled_statements(const fs::path& path, bool is_vrt, Raster& raster) {
  if (is_vrt) add_units_of_tiles(path, raster.statements);
  const std::optional<fs::path> file = auxiliary_file_of(path);
  if (!file) return;
  raster.statements.front().source = file->filename().string();
  const CPLConfigOptionSetter ignore_it("GDAL_PAM_ENABLED", "NO", false);
  if (const std::optional<Statement> own = statement_within(path, "the file itself"))
    raster.statements.push_back(*own);
}

}  // namespace talus
