#include "formats/gis/polygonize.hpp"

#include <gdal_alg.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <stdexcept>

#include "core/math.hpp"
#include "formats/gis/features.hpp"
#include "formats/gis/gdal.hpp"

namespace talus {
namespace {

/// A raster and a layer of polygons in memory, between which GDAL's algorithms work.
class Workspace {
 public:
  Workspace(int columns, int rows, std::array<double, 6> transform, GDALDataType type, void* values)
      : cells_(create("MEM", columns, rows, 1, type)), shapes_(create("Memory", 0, 0, 0, GDT_Unknown)) {
    cells_->SetGeoTransform(transform.data());
    require(band()->RasterIO(GF_Write, 0, 0, columns, rows, values, columns, rows, type, 0, 0) == CE_None);
    OGRFieldDefn field("value", OFTReal);
    require(shapes_->CreateLayer("cells") != nullptr &&
            shapes_->GetLayer(0)->CreateField(&field) == OGRERR_NONE);
  }

  GDALRasterBand* band() const { return cells_->GetRasterBand(1); }
  OGRLayerH layer() const { return OGRLayer::ToHandle(shapes_->GetLayer(0)); }

  std::map<double, std::vector<Polygon>> polygons_by_value() const {
    std::map<double, std::vector<Polygon>> polygons;
    for (const auto& record : *shapes_->GetLayer(0)) {
      Feature feature;
      add_geometry(*record->GetGeometryRef(), feature);
      std::ranges::move(feature.polygons, std::back_inserter(polygons[record->GetFieldAsDouble(0)]));
    }
    return polygons;
  }

  void require(bool done) const {
    if (!done) throw std::runtime_error("cannot turn cells into polygons: " + gdal_.error());
  }

 private:
  GDALDatasetUniquePtr create(const char* driver, int columns, int rows, int bands, GDALDataType type) const {
    GDALDriver* maker = GetGDALDriverManager()->GetDriverByName(driver);
    require(maker != nullptr);
    GDALDatasetUniquePtr dataset(maker->Create("", columns, rows, bands, type, nullptr));
    require(dataset != nullptr);
    return dataset;
  }

  GdalScope gdal_;
  GDALDatasetUniquePtr cells_;
  GDALDatasetUniquePtr shapes_;
};

/// Convolves the rows of a grid, and returns it transposed. Beyond the grid, its edge is repeated.
std::vector<float> blurred_rows(const std::vector<float>& values, int columns,
                                const std::vector<float>& kernel) {
  const std::size_t rows = values.size() / columns;
  const int reach = static_cast<int>(kernel.size() / 2);
  std::vector<float> result(values.size());
  for (std::size_t row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      float sum = 0;
      for (int i = -reach; i <= reach; ++i)
        sum += kernel[i + reach] * values[row * columns + std::clamp(column + i, 0, columns - 1)];
      result[column * rows + row] = sum;
    }
  }
  return result;
}

/// The smooth outline of the cells whose class is at least `lowest`.
std::vector<Polygon> outline_from(int lowest, const ClassGrid& grid, double blur) {
  std::vector<float> kernel;
  for (int reach = static_cast<int>(std::ceil(3 * blur)), i = -reach; i <= reach; ++i)
    kernel.push_back(static_cast<float>(portable::exp(-square(i / blur) / 2)));
  const float sum = std::accumulate(kernel.begin(), kernel.end(), 0.0F);
  for (float& weight : kernel) weight /= sum;
  std::vector<float> shares(grid.classes.size());
  std::ranges::transform(grid.classes, shares.begin(),
                         [&](int value) { return value >= lowest ? 1.0F : 0.0F; });
  shares = blurred_rows(blurred_rows(shares, grid.columns, kernel), grid.rows, kernel);

  // At one half a straight edge would stay where it is. This level moves it out by a quarter of the blur.
  const CPLStringList options(CSLTokenizeString("FIXED_LEVELS=0.4,2 POLYGONIZE=YES ELEV_FIELD_MAX=0"));
  const Workspace space(grid.columns, grid.rows, grid.transform, GDT_Float32, shares.data());
  space.require(GDALContourGenerateEx(space.band(), space.layer(), options.List(), nullptr, nullptr) ==
                CE_None);
  std::map<double, std::vector<Polygon>> bands = space.polygons_by_value();
  return bands.empty() || bands.rbegin()->first < 0.5 ? std::vector<Polygon>()
                                                      : std::move(bands.rbegin()->second);
}

double area_of(const Polygon& polygon) {
  return as_geometry({polygon}).get_Area();
}

std::vector<Polygon> joined(std::vector<Polygon> first, const std::vector<Polygon>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return merged(first);
}

}  // namespace

std::map<int, std::vector<Polygon>> polygons_of(ClassGrid grid) {
  if (grid.classes.empty()) return {};
  const Workspace space(grid.columns, grid.rows, grid.transform, GDT_Byte, grid.classes.data());
  space.require(GDALPolygonize(space.band(), space.band(), space.layer(), 0, nullptr, nullptr, nullptr) ==
                CE_None);
  std::map<int, std::vector<Polygon>> polygons;
  for (auto& [value, own] : space.polygons_by_value()) polygons[static_cast<int>(value)] = std::move(own);
  return polygons;
}

std::map<int, std::vector<Polygon>> smooth_zones_of(const ClassGrid& grid, double blur, double least_area) {
  const auto is_speck = [&](const Polygon& polygon) { return area_of(polygon) < least_area; };
  std::map<int, std::vector<Polygon>> zones;
  std::vector<Polygon> higher;
  for (int number = grid.classes.empty() ? 0 : std::ranges::max(grid.classes); number > 0; --number) {
    if (std::ranges::find(grid.classes, number) == grid.classes.end()) continue;
    std::vector<Polygon> outline = outline_from(number, grid, blur);
    std::erase_if(outline, is_speck);
    for (Polygon& polygon : outline) {
      const auto holes = std::ranges::remove_if(polygon.begin() + 1, polygon.end(),
                                                [&](const Polyline& ring) { return is_speck({ring}); });
      polygon.erase(holes.begin(), holes.end());
    }
    outline = joined(std::move(outline), higher);
    std::vector<Polygon> own = without(outline, higher);
    higher = std::move(outline);

    // A sliver goes to the worst zone that it touches.
    const auto slivers = std::ranges::stable_partition(own, std::not_fn(is_speck));
    std::vector<Polygon> left(slivers.begin(), slivers.end());
    own.erase(slivers.begin(), slivers.end());
    for (auto zone = zones.rbegin(); zone != zones.rend() && !left.empty(); ++zone) {
      zone->second = joined(std::move(zone->second), left);
      const auto apart = std::ranges::stable_partition(zone->second, std::not_fn(is_speck));
      left.assign(apart.begin(), apart.end());
      zone->second.erase(apart.begin(), apart.end());
    }
    if (!own.empty()) zones[number] = std::move(own);
  }
  return zones;
}

}  // namespace talus
