#include "load/outline.hpp"

#include <algorithm>
#include <utility>

#include "load/dem.hpp"

namespace talus {
namespace {

FeatureSet shapes_of(const OutlineSpec& outline, OutlineKind kind, std::vector<Column> columns,
                     const Crs& crs, Warnings& warnings) {
  if (outline.file.empty()) {
    Polyline line;
    for (const auto& [x, y] : outline.points) line.emplace_back(x, y);
    return {{kind == OutlineKind::area ? Feature{.polygons = {{line}}} : Feature{.lines = {line}}}};
  }
  std::optional<FeatureSet> set =
      read_features({outline.file, outline.layer, {}, std::move(columns)}, crs, warnings);
  if (!set) {
    refuse("{}: it holds no vectors. Give a GeoPackage, a Shapefile, GeoJSON or CSV.", outline.file.string());
  }
  return std::move(*set);
}

std::string prefix_for(const OutlineSpec& outline) {
  return outline.file.empty() ? "" : outline.file.string() + ": ";
}

bool has_length(const Polyline& line) {
  return std::ranges::any_of(line, [&](const Vec2& point) { return point != line.front(); });
}

}  // namespace

double signed_area(const Polyline& ring) {
  double twice = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2& next = ring[(i + 1) % ring.size()];
    twice += (ring[i].x() - next.x()) * (ring[i].y() + next.y());
  }
  return twice / 2;
}

void add_rings(Polygon& polygon, std::vector<Polyline>& lines) {
  for (Polyline& ring : polygon) {
    if (ring.front() != ring.back()) ring.push_back(ring.front());
    if ((signed_area(ring) > 0) != (&ring == polygon.data())) std::ranges::reverse(ring);
    lines.push_back(ring);
  }
}

FeatureSet load_shapes(const OutlineSpec& outline, OutlineKind kind, std::vector<Column> columns,
                       const Grid& grid, const Crs& crs, Warnings& warnings) {
  FeatureSet set = shapes_of(outline, kind, std::move(columns), crs, warnings);
  const Box2 extent = set.extent();
  if (!extent.intersects(extent_of(grid))) {
    refuse("{}all of it lies off the map. {}", prefix_for(outline), explain_off_map(extent, grid));
  }
  set.for_each_point([&](Vec2& point) { point = grid.to_local(point); });
  return set;
}

LoadedOutline outline_of(Feature shapes, OutlineKind kind) {
  LoadedOutline loaded{std::move(shapes.lines), std::move(shapes.polygons)};
  // A file with points alone, such as a survey, gives the line or the polygon through them.
  if (loaded.lines.empty() && loaded.polygons.empty()) {
    if (kind == OutlineKind::area) loaded.polygons = {{shapes.points}};
    loaded.lines = {shapes.points};
  }
  if (kind == OutlineKind::area) {
    // Drawings from CAD give an area as a closed line.
    for (const Polyline& line : std::exchange(loaded.lines, {})) {
      if (line.size() > 3 && line.front() == line.back()) loaded.polygons.push_back({line});
    }
  }
  loaded.polygons = merged(loaded.polygons);
  for (Polygon& polygon : loaded.polygons) add_rings(polygon, loaded.lines);
  std::erase_if(loaded.lines, [](const Polyline& line) { return !has_length(line); });
  return loaded;
}

void require_lines(const std::vector<Polyline>& lines, const OutlineSpec& outline, OutlineKind kind) {
  if (!lines.empty()) return;
  refuse("{}{}", prefix_for(outline),
         kind == OutlineKind::area ? "it encloses no area. Draw a polygon, or a line that closes."
                                   : "it has no length. Draw a line through at least two different points.");
}

LoadedOutline load_outline(const OutlineSpec& outline, OutlineKind kind, const Grid& grid, const Crs& crs,
                           Warnings& warnings) {
  FeatureSet set = load_shapes(outline, kind, {}, grid, crs, warnings);
  LoadedOutline loaded = outline_of(set.combined(), kind);
  require_lines(loaded.lines, outline, kind);
  loaded.files = std::move(set.files);
  return loaded;
}

}  // namespace talus
