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

/// The .aux.xml in which GDAL and ArcGIS keep what a raster's own format cannot.
class AuxiliaryFile {
 public:
  explicit AuxiliaryFile(const fs::path& raster) : path(raster.string() + ".aux.xml"), tree_(nullptr) {
    if (length_of_file(path) == 0) return;
    const GdalScope gdal;
    tree_.reset(CPLParseXMLString(read_text(path).c_str()));
    root_ = tree_ ? CPLGetXMLNode(tree_.get(), "=PAMDataset") : nullptr;
    if (root_ == nullptr)
      refuse("{}: this file is damaged. Export the raster again, or remove it.", path.string());
  }

  bool exists() const { return root_ != nullptr; }
  std::string text(const char* key) const { return std::string(trimmed(CPLGetXMLValue(root_, key, ""))); }
  Statement statement() const {
    return {path.filename().string(), text("SRS").empty() ? Crs() : Crs::named(text("SRS")),
            text("PAMRasterBand.UnitType")};
  }

  fs::path path;

 private:
  CPLXMLTreeCloser tree_;
  const CPLXMLNode* root_ = nullptr;
};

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
    if (has_extension(tile, {".zip", ".gz", ".7z", ".prj", ".xml", ".ovr", ".msk"})) continue;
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
  const AuxiliaryFile file(path);
  if (!file.exists()) return;
  const Statement& statement = raster.statements.emplace_back(file.statement());
  const double marker =
      query.unless_kept(parse_number(file.text("PAMRasterBand.NoDataValue")).value_or(no_value));
  const double scale = parse_number(file.text("PAMRasterBand.Scale")).value_or(1);
  raster.offset = parse_number(file.text("PAMRasterBand.Offset")).value_or(0);
  if (!std::isnormal(scale) || !std::isfinite(raster.offset))
    refuse("{}: its scale and offset make no heights. Correct them.", file.path.string());
  raster.scale *= scale;
  for (double& value : raster.values) value = value == marker ? no_value : value * scale + raster.offset;
  // A GIS keeps its statistics there too, and those must not count as a change of the input.
  if (statement.crs.known() || !statement.height_unit.empty() || scale != 1 || raster.offset != 0 ||
      !std::isnan(marker))
    raster.files.push_back(file.path);
}

void add_overruled_statements(const fs::path& path, bool is_vrt, Raster& raster) {
  if (is_vrt) add_units_of_tiles(path, raster.statements);
  const AuxiliaryFile file(path);
  if (!file.exists()) return;
  raster.statements.insert(raster.statements.begin(), file.statement());
  const CPLConfigOptionSetter ignore_it("GDAL_PAM_ENABLED", "NO", false);
  if (const std::optional<Statement> own = statement_within(path, "the file itself"))
    raster.statements.insert(raster.statements.begin() + 1, *own);
}

}  // namespace talus
