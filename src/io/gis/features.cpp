#include "io/gis/features.hpp"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include "io/gis/ascii_grid.hpp"
#include "io/gis/csv_features.hpp"
#include "io/gis/dataset.hpp"
#include "io/gis/gdal.hpp"
#include "io/text/text_file.hpp"
#include "io/text/words.hpp"

namespace talus {
namespace {

Polyline points_of(const OGRSimpleCurve& curve) {
  Polyline line(curve.getNumPoints());
  for (int i = 0; i < curve.getNumPoints(); ++i) line[i] = {curve.getX(i), curve.getY(i)};
  return line;
}

/// Null if the dataset has no layer with shapes.
OGRLayer* choose_layer(GDALDataset& dataset, const FeatureQuery& query) {
  std::vector<OGRLayer*> layers;
  std::vector<std::string> names;
  for (OGRLayer* layer : dataset.GetLayers()) {
    if (layer->GetGeomType() == wkbNone) continue;
    if (query.layer == layer->GetName()) return layer;
    layers.push_back(layer);
    names.push_back(excerpt(layer->GetName()));
  }
  if (layers.empty()) return nullptr;
  if (layers.size() == 1 && query.layer.empty()) return layers.front();
  refuse(
      "{}: its layers are {}. Name one of them with the key \"layer\" of a release, or \"zones_layer\" of "
      "the terrain.",
      query.path.string(), fmt::join(names, ", "));
}

std::optional<FeatureSet> read_with_gdal(const FeatureQuery& query) {
  GdalScope gdal;
  const GDALDatasetUniquePtr dataset = open_dataset(query.path, GDAL_OF_VECTOR);
  const std::string extension = extension_of(query.path);
  if (!dataset && extension == ".shp") {
    refuse("{}: GDAL cannot open it ({}). A Shapefile needs its .shx and .dbf beside it.",
           query.path.string(), gdal.error());
  }
  if (!dataset && extension.ends_with("json")) {
    refuse("{}: this is not valid GeoJSON ({}). Export it again, in UTF-8.", query.path.string(),
           gdal.error());
  }
  OGRLayer* layer = dataset ? choose_layer(*dataset, query) : nullptr;
  if (layer == nullptr) return std::nullopt;

  std::vector<std::string> names(layer->GetLayerDefn()->GetFieldCount());
  for (int i = 0; i < std::ssize(names); ++i) names[i] = layer->GetLayerDefn()->GetFieldDefn(i)->GetNameRef();
  const int field = query.attribute.empty() ? -1 : static_cast<int>(find_attribute(query, names));
  FeatureSet set{.crs = Crs(layer->GetSpatialRef())};
  set.files = files_of(*dataset);
  for (const auto& record : *layer) {
    Feature feature{.label = fmt::format("feature {}", record->GetFID())};
    if (field >= 0)
      feature.value = record->IsFieldSetAndNotNull(field) ? trimmed(record->GetFieldAsString(field)) : "";
    if (field >= 0 && record->GetFieldDefnRef(field)->GetType() == OFTReal && !feature.value.empty()) {
      feature.value = fmt::format("{}", record->GetFieldAsDouble(field));
    }
    if (record->GetGeometryRef() != nullptr) add_geometry(*record->GetGeometryRef(), feature);
    set.features.push_back(std::move(feature));
  }
  if (gdal.failed())
    refuse("{}: the file is cut short or damaged ({}). Copy or export it again.", query.path.string(),
           gdal.error());
  return set;
}

OGRPolygon as_geometry(const Polygon& polygon) {
  OGRPolygon result;
  for (const Polyline& corners : polygon) {
    OGRLinearRing ring;
    for (const Vec2& corner : corners) ring.addPoint(corner.x(), corner.y());
    ring.closeRings();
    if (ring.getNumPoints() >= 4) result.addRing(&ring);
  }
  return result;
}

}  // namespace

Eigen::AlignedBox2d FeatureSet::extent() {
  Eigen::AlignedBox2d box;
  for_each_point([&](const Vec2& point) { box.extend(point); });
  return box;
}

void add_geometry(const OGRGeometry& geometry, Feature& feature) {
  if (geometry.IsEmpty() != 0) return;
  const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
  if (type == wkbPoint) {
    feature.points.emplace_back(geometry.toPoint()->getX(), geometry.toPoint()->getY());
  } else if (type == wkbLineString) {
    feature.lines.push_back(points_of(*geometry.toLineString()));
  } else if (OGR_GT_IsSubClassOf(type, wkbPolygon) != 0) {
    Polygon& polygon = feature.polygons.emplace_back();
    for (const OGRLinearRing* ring : *geometry.toPolygon()) polygon.push_back(points_of(*ring));
  } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
    for (const OGRGeometry* part : *geometry.toGeometryCollection()) add_geometry(*part, feature);
  } else if (OGR_GT_IsSubClassOf(type, wkbPolyhedralSurface) != 0) {
    for (const OGRPolygon* part : *geometry.toPolyhedralSurface()) add_geometry(*part, feature);
  } else {
    add_geometry(*OGRGeometryUniquePtr(geometry.getLinearGeometry()), feature);
  }
}

std::size_t find_attribute(const FeatureQuery& query, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, lower_case(query.attribute), lower_case);
  if (found != names.end()) return found - names.begin();
  std::vector<std::string> shown(names.size());
  std::ranges::transform(names, shown.begin(), excerpt);
  refuse(
      "{}: it has no attribute \"{}\" (it has: {}). Name the right one with zones_attribute, or give all "
      "polygons one "
      "class with zones_ground.",
      query.path.string(), excerpt(query.attribute), fmt::join(shown, ", "));
}

std::optional<FeatureSet> read_features(const FeatureQuery& query, const Crs& crs, Warnings& warnings) {
  if (is_ascii_grid(query.path)) return std::nullopt;
  std::optional<FeatureSet> set = is_csv(query.path) ? read_csv_features(query) : read_with_gdal(query);
  if (!set) return set;
  const std::string name = query.path.string();
  const Eigen::AlignedBox2d extent = set->extent();
  if (extent.isEmpty())
    refuse("{}: it holds no points, lines or polygons. Draw some, and save the edits.", name);

  // GeoJSON that names no CRS is in degrees by its standard, yet people write map coordinates into it.
  const bool could_be_degrees = Eigen::AlignedBox2d(Vec2(-180, -90), Vec2(360, 90)).contains(extent);
  if (set->crs.in_degrees() && !could_be_degrees) {
    set->crs = {};
    if (crs.known()) {
      warnings.push_back(
          fmt::format("The coordinates in {} cannot be degrees. They are taken to be in the terrain's CRS.",
                      query.path.filename().string()));
    }
  }
  if (set->crs.in_degrees() && !crs.known() && !extension_of(query.path).ends_with("json")) {
    refuse("{}: it is in degrees, and the terrain has no CRS to convert them to. Give the terrain its CRS.",
           name);
  }
  const Reprojection reproject(set->crs, crs);
  set->for_each_point([&](Vec2& point) {
    const Vec2 given = std::exchange(point, reproject(point));
    if ((point.array().abs() < 1e9).all()) return;
    refuse("{}: the point {}, {} has no place on the terrain's map. Check it, and the file's CRS.", name,
           given.x(), given.y());
  });
  set->crs = crs;
  return set;
}

std::vector<Polygon> merged(const std::vector<Polygon>& polygons) {
  const GdalScope gdal;
  const auto checked = [&](OGRGeometry* geometry) {
    if (geometry == nullptr)
      refuse("its polygons cannot be joined ({}). Repair them in a GIS.", gdal.error());
    return OGRGeometryUniquePtr(geometry);
  };
  Feature valid;
  for (const Polygon& polygon : polygons) add_geometry(*checked(as_geometry(polygon).MakeValid()), valid);
  if (valid.polygons.size() <= 1) return valid.polygons;
  OGRMultiPolygon all;
  for (const Polygon& polygon : valid.polygons) {
    const OGRPolygon part = as_geometry(polygon);
    all.addGeometry(&part);
  }
  Feature joined;
  add_geometry(*checked(all.UnionCascaded()), joined);
  return joined.polygons;
}

}  // namespace talus
