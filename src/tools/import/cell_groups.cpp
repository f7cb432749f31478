#include "tools/import/cell_groups.hpp"

#include <ogr_geometry.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/error.hpp"
#include "core/math.hpp"
#include "formats/gis/features.hpp"
#include "load/shapes/polylines.hpp"

namespace talus {
namespace {

Attributes logarithmic_bins(Attributes attributes, double ratio) {
  for (std::size_t i = 1; ratio > 1 && i < attributes.size(); ++i) {
    attributes[i] =
        attributes[i] > 0 ? std::round(portable::log(attributes[i]) / portable::log(ratio)) : -infinity;
  }
  return attributes;
}

/// Breadth-first search from `start`, which removes the cells that it reaches from `open`. Returns each of
/// them with the position of its predecessor in the list. The furthest cell is last.
std::vector<std::pair<std::size_t, std::size_t>> breadth_first(const Raster& dem, std::set<std::size_t>& open,
                                                               std::size_t start) {
  std::vector<std::pair<std::size_t, std::size_t>> reached = {{start, 0}};
  open.erase(start);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto column = static_cast<int>(reached[next].first % dem.columns);
    const auto row = static_cast<int>(reached[next].first / dem.columns);
    // Straight steps come first, so that a line does not swerve through a cell beside it.
    for (const auto& [x, y] :
         {std::pair(0, -1), {-1, 0}, {1, 0}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) {
      if (column + x < 0 || column + x >= dem.columns || row + y < 0) continue;
      const std::size_t cell = dem.index(column + x, row + y);
      if (open.erase(cell) > 0) reached.emplace_back(cell, next);
    }
  }
  return reached;
}

Vec2 place_of(const Raster& dem, std::size_t cell) {
  const auto [row, column] = std::ldiv(static_cast<long>(cell), dem.columns);
  return {static_cast<double>(column), static_cast<double>(row)};
}

/// The longest chain within the cells that touch the first of `open`. It removes them all from `open`, and
/// appends them to `group`.
std::vector<std::size_t> longest_chain(const Raster& dem, std::set<std::size_t>& open,
                                       std::vector<std::size_t>& group) {
  // The cell that is furthest from any other is one end of the chain.
  for (const auto& entry : breadth_first(dem, open, *open.begin())) group.push_back(entry.first);
  open.insert(group.begin(), group.end());
  const auto from_end = breadth_first(dem, open, group.back());
  std::vector<std::size_t> chain = {from_end.back().first};
  for (std::size_t i = from_end.size() - 1; i > 0;) {
    i = from_end[i].second;
    chain.push_back(from_end[i].first);
  }
  return chain;
}

/// The nearest of the `traced` cells that is at most `reach` columns and rows away.
std::optional<std::size_t> traced_near(const Raster& dem, const std::set<std::size_t>& traced,
                                       std::size_t cell, int reach) {
  const Vec2 place = place_of(dem, cell);
  std::optional<std::size_t> nearest;
  const auto distance = [&](std::size_t other) { return (place_of(dem, other) - place).squaredNorm(); };
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      const std::size_t other = cell + static_cast<std::ptrdiff_t>(y) * dem.columns + x;
      if (!traced.contains(other) || place_of(dem, other) != place + Vec2(x, y)) continue;
      if (!nearest || distance(other) < distance(*nearest)) nearest = other;
    }
  }
  return nearest;
}

/// A search cuts across a square corner. This puts back the cell that it has skipped there.
void restore_corners(const std::vector<std::size_t>& group, std::vector<std::size_t>& chain) {
  for (std::size_t i = 2; i + 1 < chain.size(); ++i) {
    const std::size_t corner = 2 * chain[i - 1] - chain[i - 2];
    if (corner == 2 * chain[i] - chain[i + 1] && std::ranges::count(group, corner) > 0)
      chain.insert(chain.begin() + static_cast<std::ptrdiff_t>(i), corner);
  }
}

/// Simplifies a line through cell centres to remove its steps. Unless it is closed, it is extended by half a
/// cell at each end.
Polyline smoothed(const Polyline& centres, double cell) {
  OGRLineString steps;
  for (const Vec2& centre : centres) steps.addPoint(centre.x(), centre.y());
  const OGRGeometryUniquePtr simple(steps.Simplify(cell));
  Feature feature;
  add_geometry(simple ? *simple : static_cast<const OGRGeometry&>(steps), feature);
  if (centres.front() == centres.back())
    return feature.lines.empty() || feature.lines.front().size() < 4 ? centres : feature.lines.front();
  Polyline& line = feature.lines.at(0);
  line.front() += (line.front() - line[1]).normalized() * cell / 2;
  line.back() += (line.back() - line[line.size() - 2]).normalized() * cell / 2;
  return line;
}

}  // namespace

CellGroups group_cells(const Raster& dem, std::size_t most,
                       const std::function<std::optional<Attributes>(std::size_t)>& attributes_of) {
  for (const double ratio : {1.0, 1.05, 1.1, 1.25, 1.5, 2.0, 4.0, 10.0}) {
    CellGroups result{
        {dem.columns, dem.rows, dem.transform, std::vector<std::uint8_t>(dem.values.size())}, {}, ratio};
    std::map<Attributes, std::size_t> known;
    for (std::size_t cell = 0; cell < dem.values.size() && known.size() <= most; ++cell) {
      const std::optional<Attributes> attributes = attributes_of(cell);
      if (!attributes) continue;
      const auto [entry, is_new] = known.try_emplace(logarithmic_bins(*attributes, ratio), known.size());
      CellGroups::Group& group = is_new ? result.groups.emplace_back() : result.groups[entry->second];
      ++group.cells;
      for (std::size_t i = 0; i < attributes->size(); ++i) {
        group.attributes[i] += ((*attributes)[i] - group.attributes[i]) / static_cast<double>(group.cells);
      }
      result.grid.classes[cell] = static_cast<std::uint8_t>(1 + entry->second);
    }
    if (known.size() <= most) return result;
  }
  refuse("The project's grids have too many different values to be put in {} classes. Smooth or round them.",
         most);
}

CellLines lines_through(const Raster& dem, const std::vector<std::size_t>& cells) {
  CellLines result;
  std::set<std::size_t> traced;
  for (std::set<std::size_t> open(cells.begin(), cells.end()); !open.empty();) {
    std::vector<std::size_t> group;
    std::vector<std::size_t> chain = longest_chain(dem, open, group);
    // Cells that stay this close to a line are its thickness, and no branch of it.
    const auto is_beside = [&](std::size_t cell) { return traced_near(dem, traced, cell, 2).has_value(); };
    if (chain.size() < 2 || std::ranges::all_of(chain, is_beside)) {
      result.left_out += group.size();
      continue;
    }
    restore_corners(group, chain);
    // A branch, or the other half of a ring, runs on to the line that it leaves.
    if (const auto joint = traced_near(dem, traced, chain.front(), 2)) chain.insert(chain.begin(), *joint);
    if (const auto joint = traced_near(dem, traced, chain.back(), 2)) chain.push_back(*joint);
    traced.insert(chain.begin(), chain.end());
    for (const std::size_t cell : group) {
      if (!traced_near(dem, traced, cell, 1)) open.insert(cell);
    }
    Polyline& line = result.lines.emplace_back();
    for (const std::size_t cell : chain)
      line.push_back(dem.to_map(place_of(dem, cell).x() + 0.5, place_of(dem, cell).y() + 0.5));
  }
  join_ends(result.lines);
  std::erase(result.lines, Polyline());
  for (Polyline& line : result.lines) line = smoothed(line, dem.transform[1]);
  return result;
}

}  // namespace talus
