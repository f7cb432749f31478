#include "formats/gis/band_values.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace talus {
namespace {

/// The bands that are 0 where there is no data.
std::vector<GDALRasterBand*> masks_of(GDALDataset& dataset) {
  std::vector<GDALRasterBand*> masks;
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  if ((band.GetMaskFlags() & (GMF_ALL_VALID | GMF_ALPHA)) == 0 && band.GetMaskFlags() != GMF_NODATA)
    masks.push_back(band.GetMaskBand());
  for (GDALRasterBand* other : dataset.GetBands()) {
    if (other != &band && other->GetColorInterpretation() == GCI_AlphaBand) masks.push_back(other);
  }
  return masks;
}

/// Turns a band's stored numbers into its values.
class BandDecoder {
 public:
  BandDecoder(GDALRasterBand& band, const RasterQuery& query, const Raster& raster)
      : scale_(raster.scale), offset_(raster.offset) {
    // Before version 3.7, GDAL reads signed bytes as unsigned ones, and only notes their type.
    const char* type = band.GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE");
    is_signed_byte_ = type != nullptr && std::string_view(type) == "SIGNEDBYTE";
    int has_marker = 0;
    const double marker = band.GetNoDataValue(&has_marker);
    if (has_marker != 0) marker_ = query.unless_kept(with_sign(marker));
    // The marker is stored as text, often with fewer digits than the cells have.
    if (band.GetRasterDataType() == GDT_Float32 && std::isfinite(marker_))
      tolerance_ = 4e-7 * std::abs(marker_);
  }

  double operator()(double stored) const {
    stored = with_sign(stored);
    return stored == marker_ || std::abs(stored - marker_) <= tolerance_ ? no_value
                                                                         : stored * scale_ + offset_;
  }

 private:
  double with_sign(double stored) const { return is_signed_byte_ && stored >= 128 ? stored - 256 : stored; }

  double scale_;
  double offset_;
  bool is_signed_byte_ = false;
  double marker_ = no_value;
  double tolerance_ = 0;
};

}  // namespace

// It reads in strips, so that GDAL's cache does not keep a second copy.
bool read_band_values(GDALDataset& dataset, std::array<int, 2> first, const RasterQuery& query,
                      Raster& raster) {
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  const auto read = [&](GDALRasterBand& from, int column, int row, int rows, void* to, GDALDataType type) {
    const int columns = raster.columns - column;
    return from.RasterIO(GF_Read, first[0] + column, first[1] + row, columns, rows, to, columns, rows, type,
                         0, 0, nullptr) == CE_None;
  };
  // Read the last cell first, so that a truncated file fails before memory is set aside for it.
  if (double last = 0; !read(band, raster.columns - 1, raster.rows - 1, 1, &last, GDT_Float64)) return false;

  int block_columns = 0;
  int block_rows = 0;
  band.GetBlockSize(&block_columns, &block_rows);
  const int strip = std::max(1'000'000 / raster.columns, 1);
  const BandDecoder decode(band, query, raster);
  const std::vector<GDALRasterBand*> masks = masks_of(dataset);
  raster.values.reserve(raster.index(0, raster.rows));
  std::vector<float> mask_values(masks.empty() ? 0 : raster.index(0, std::min(strip, raster.rows)));
  for (int row = 0, rows = 0, cached = 0; row < raster.rows; row += rows) {
    const int left_in_block = block_rows - (first[1] + row) % block_rows;
    rows = std::min({strip, raster.rows - row, block_rows > 1 ? left_in_block : strip});
    raster.values.resize(raster.index(0, row + rows));
    double* const values = &raster.values[raster.index(0, row)];
    if (!read(band, 0, row, rows, values, GDT_Float64)) return false;
    std::transform(values, values + raster.index(0, rows), values, decode);
    for (GDALRasterBand* mask : masks) {
      if (!read(*mask, 0, row, rows, mask_values.data(), GDT_Float32)) return false;
      for (std::size_t i = 0; i < raster.index(0, rows); ++i) {
        if (!(mask_values[i] > 0)) values[i] = no_value;
      }
    }
    cached += rows;
    if (cached >= strip && rows >= left_in_block) {
      band.FlushCache(false);
      cached = 0;
    }
  }
  return true;
}

}  // namespace talus
