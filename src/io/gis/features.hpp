#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/gis/crs.hpp"
#include "terrain/release_spread.hpp"

class OGRGeometry;

namespace talus {

/// One record of a vector file, as seen from above.
struct Feature {
  std::string label;  ///< how a message names it, such as "line 4" or "feature 2"
  std::string value;  ///< of the attribute that was asked for
  std::vector<Vec2> points;
  std::vector<Polyline> lines;
  std::vector<Polygon> polygons;
};

struct FeatureSet {
  std::vector<Feature> features;
  Crs crs;
  std::vector<std::filesystem::path> files;

  template <class Visit>
  void for_each_point(const Visit& visit) {
    for (Feature& feature : features) {
      for (Vec2& point : feature.points) visit(point);
      for (Polyline& line : feature.lines) std::ranges::for_each(line, visit);
      for (Polygon& polygon : feature.polygons) {
        for (Polyline& ring : polygon) std::ranges::for_each(ring, visit);
      }
    }
  }
  Eigen::AlignedBox2d extent();
};

struct FeatureQuery {
  std::filesystem::path path;
  std::string layer;      ///< needed only where the file has several
  std::string attribute;  ///< none, if empty
};

/// Reprojects to `crs`; a file without a CRS is taken to be in it. Gives nothing for a file that holds no
/// vectors, which may then be a raster.
std::optional<FeatureSet> read_features(const FeatureQuery& query, const Crs& crs, Warnings& warnings);

/// The area that the polygons cover, as polygons that neither overlap nor cross themselves.
std::vector<Polygon> merged(const std::vector<Polygon>& polygons);

/// Adds every part of a geometry, with curves made into straight pieces.
void add_geometry(const OGRGeometry& geometry, Feature& feature);

/// The position of the query's attribute among a file's, in any letter case. Refuses one that is missing.
std::size_t find_attribute(const FeatureQuery& query, const std::vector<std::string>& names);

}  // namespace talus
