#include "load/outline.hpp"

#include <algorithm>
#include <utility>

#include "formats/text/doubtful_input.hpp"
#include "formats/text/text_file.hpp"
#include "load/dem.hpp"
#include "load/shapes/drawings.hpp"

namespace talus {
namespace {

FeatureSet shapes_of(const OutlineSpec& outline, OutlineKind kind, std::vector<Column> columns,
                     const Crs& crs, Warnings& warnings) {
  if (outline.file.empty()) {
    Polyline line;
    for (const auto& [x, y] : outline.points) line.emplace_back(x, y);
    return {{kind == OutlineKind::area ? Feature{.polygons = {{line}}} : Feature{.lines = {line}}}};
  }
  std::optional<FeatureSet> set = read_features(
      {.path = outline.file, .layer = outline.layer, .columns = std::move(columns), .keeps_fields = true},
      crs, warnings);
  if (!set) {
    refuse("{}: it holds no vectors. Give a GeoPackage, a Shapefile, GeoJSON or CSV.", outline.file.string());
  }
  return std::move(*set);
}

std::string prefix_for(const OutlineSpec& outline) {
  return outline.file.empty() ? "" : outline.file.string() + ": ";
}

/// In a drawing a point is mostly a label. In a layer of houses it is a house.
void account_for_points(const FeatureSet& set, const std::filesystem::path& file, bool are_places,
                        Warnings& warnings) {
  const Feature* const point = first_stray_point(set);
  if (point == nullptr) return;
  if (are_places && !has_extension(file, {".dxf", ".dwg", ".dgn"})) {
    refuse_doubtful("{}: {} is a point among areas. Draw its outline, or remove it.", file.string(),
                    point->label);
  }
  warnings.push_back(fmt::format("{}: the points among its other shapes are left out; the first is {}.",
                                 file.filename().string(), point->label));
}

}  // namespace

FeatureSet load_shapes(const OutlineSpec& outline, OutlineKind kind, std::vector<Column> columns,
                       const Grid& grid, const Crs& crs, Warnings& warnings, bool has_clearings) {
  FeatureSet set = shapes_of(outline, kind, std::move(columns), crs, warnings);
  const Box2 extent = set.extent();
  if (!extent.intersects(extent_of(grid))) {
    refuse("{}all of it lies off the map. {}", prefix_for(outline), explain_off_map(extent, grid));
  }
  set.for_each_point([&](Vec2& point) { point = grid.to_local(point); });
  const bool is_area = kind == OutlineKind::area;
  const auto is_drawn = [](const Feature& record) {
    return !record.lines.empty() || !record.polygons.empty();
  };
  set.is_joined = std::ranges::none_of(set.features, is_drawn);
  if (set.is_joined) join_points(set, is_area, outline.file.string(), warnings);
  if (is_area) close_outlines(set, has_clearings, outline.file.string(), warnings);
  if (std::ranges::any_of(set.features, is_drawn))
    account_for_points(set, outline.file, is_area && !has_clearings, warnings);
  return set;
}

std::vector<Polyline> lines_of(Feature shapes) {
  for (Polygon& polygon : merged(shapes.polygons)) add_rings(polygon, shapes.lines);
  std::erase_if(shapes.lines, [](const Polyline& line) { return length_of(line) == 0; });
  return std::move(shapes.lines);
}

void require_lines(const std::vector<Polyline>& lines, const OutlineSpec& outline, OutlineKind kind) {
  if (!lines.empty()) return;
  refuse("{}{}", prefix_for(outline),
         kind == OutlineKind::area ? "it encloses no area. Draw a polygon, or a line that closes."
                                   : "it has no length. Draw a line through at least two different points.");
}

}  // namespace talus
