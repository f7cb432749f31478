#include <algorithm>
#include <cmath>

#include "formats/gis/ascii_grid.hpp"
#include "formats/gis/band_values.hpp"
#include "formats/gis/gdal.hpp"
#include "formats/gis/linked_files.hpp"
#include "formats/gis/offline.hpp"
#include "formats/gis/raster.hpp"
#include "formats/gis/sidecars.hpp"
#include "formats/mesh/formats.hpp"
#include "formats/text/text_file.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;

/// Whether a file of raw numbers is shorter than its header says. GDAL would fill the rest with zeros.
bool is_cut_short(GDALDataset& dataset) {
  GDALDataset::RawBinaryLayout layout;
  if (!dataset.GetRawBinaryLayout(layout) || layout.osRawFilename.empty()) return false;
  const double end =
      static_cast<double>(layout.nImageOffset) +
      static_cast<double>(std::max<GIntBig>(layout.nLineOffset, 0)) * (dataset.GetRasterYSize() - 1) +
      static_cast<double>(layout.nPixelOffset) * (dataset.GetRasterXSize() - 1) +
      GDALGetDataTypeSizeBytes(layout.eDataType);
  return end > static_cast<double>(length_of_file(layout.osRawFilename));
}

Raster header_of(GDALDataset& dataset, const fs::path& path) {
  if (dataset.GetRasterCount() == 0) {
    refuse("{}: this holds several rasters or none. Take one out as a GeoTIFF with gdal_translate.",
           path.string());
  }
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  if (band.GetColorInterpretation() == GCI_RedBand) {
    refuse("{}: this is a colour picture. Export the raster's own values, not its rendered image.",
           path.string());
  }
  Raster raster{.columns = band.GetXSize(),
                .rows = band.GetYSize(),
                .crs = Crs(dataset.GetSpatialRef()),
                .statements = {{"its band", Crs(dataset.GetSpatialRef()), band.GetUnitType()}},
                .is_stored_whole = GDALDataTypeIsInteger(band.GetRasterDataType()) != 0,
                .scale = band.GetScale(),
                .offset = band.GetOffset(),
                .files = files_of(dataset)};
  const bool placed = dataset.GetGeoTransform(raster.transform.data()) == CE_None;
  if (!placed || !raster.to_cells(raster.to_map(1, 1)).allFinite()) {
    refuse(
        "{}: the file does not say where its cells lie or how large they are. Give its corners with "
        "gdal_translate -a_ullr WEST NORTH EAST SOUTH.",
        path.string());
  }
  if (!std::isnormal(raster.scale) || !std::isfinite(raster.offset)) {
    refuse(
        "{}: its scale and offset, {} and {}, make no heights. Set them with gdal_translate -a_scale "
        "-a_offset.",
        path.string(), raster.scale, raster.offset);
  }
  return raster;
}

void check_text_tiles(const std::vector<fs::path>& tiles, const std::optional<Box2>& window) {
  for (const fs::path& tile : tiles) {
    if (extension_of(tile) == ".xyz") {
      read_point_cloud(tile, /*may_lack_heights=*/true);
    } else if (is_ascii_grid(tile) && touches(read_ascii_grid(tile, {.header_only = true}), window)) {
      read_ascii_grid(tile, {.window = window});
    }
  }
}

Raster read_text_grid(const fs::path& path, const RasterQuery& query) {
  Raster raster = read_ascii_grid(path, query);
  if (!query.header_only) apply_auxiliary_file(path, query, raster);
  return raster;
}

Raster read_band(const fs::path& path, const RasterQuery& query, Warnings& warnings) {
  GdalScope gdal;
  const GDALDatasetUniquePtr dataset = open_dataset(path, GDAL_OF_RASTER);
  if (!dataset) {
    refuse_if_remote(path, gdal.error());
    refuse("{}: GDAL cannot open this as a raster ({}). Save it as a GeoTIFF.", path.string(), gdal.error());
  }
  const std::string_view driver = dataset->GetDriverName();
  if (driver == "AAIGrid" || driver == "GRASSASCIIGrid") return read_text_grid(path, query);
  Raster raster = header_of(*dataset, path);
  if (query.header_only) return raster;

  // In text files GDAL takes a word as the height 0, so our strict readers check them first.
  if (driver == "XYZ") read_point_cloud(path, /*may_lack_heights=*/true);
  if (driver == "VRT") check_text_tiles(linked_files(path), query.window);
  const std::array<int, 2> first = crop(raster, query.window, path);
  gdal.clear();
  if (is_cut_short(*dataset) || !read_band_values(*dataset, first, query, raster) || gdal.failed()) {
    refuse_if_remote(path, gdal.error());
    refuse("{}: the file is cut short or damaged ({}). Copy or export it again.", path.string(),
           gdal.failed() ? gdal.error() : "it is shorter than its header says");
  }
  const std::string name = path.filename().string();
  if (!gdal.warning().empty()) warnings.push_back(fmt::format("{}: GDAL warns: {}", name, gdal.warning()));
  if (dataset->GetRasterCount() > 1 && dataset->GetRasterBand(2)->GetColorInterpretation() != GCI_AlphaBand)
    warnings.push_back(
        fmt::format("{} has {} bands. Only the first is used.", name, dataset->GetRasterCount()));
  if (query.content != Content::results) add_overruled_statements(path, driver == "VRT", raster);
  return raster;
}

}  // namespace

Raster read_raster(const fs::path& path, Warnings& warnings, const RasterQuery& query) {
  Raster raster = is_ascii_grid(path) ? read_text_grid(path, query)
                                      : offline([&] { return read_band(path, query, warnings); });
  if (query.header_only || query.content == Content::results) return raster;
  add_projection_file(path, raster.statements, raster.files);
  raster.crs = query.overrides_crs ? first_crs(raster.statements)
                                   : agreed_crs(path, raster.statements, raster.extent().center());
  mark_holes(raster, query, path, warnings);
  return raster;
}

}  // namespace talus
