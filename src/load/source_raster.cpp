#include "load/source_raster.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "core/archive.hpp"
#include "core/system/paging.hpp"
#include "formats/gis/raster.hpp"
#include "load/shared_ground.hpp"
#include "terrain/cell_sampler.hpp"

namespace talus {
namespace {

/// Bytes. The raster is only walked through in order, so little of it needs to be in memory at once.
constexpr std::size_t memory_while_reading = 16'000'000;

/// Of the cells with a value above 0.
struct SourceSurvey {
  explicit SourceSurvey(const Raster& raster) {
    for (int row = 0; row < raster.rows; ++row) {
      for (int column = 0; column < raster.columns; ++column) {
        const double value = raster.values[raster.index(column, row)];
        if (!(value > 0)) continue;
        least = std::min(least, value);
        greatest = std::max(greatest, value);
        box.extend(Vec2(column, row));
        ++cells;
      }
    }
    if (cells > 0) box.max() += Vec2::Ones();
  }

  double least = infinity;
  double greatest = 0;
  Box2 box;  ///< in columns and rows
  double cells = 0;
};

/// The columns and the rows that lie on the terrain, with a margin, since its edges bend in another CRS.
Box2 box_of_terrain(const Raster& raster, const Grid& grid, const Crs& crs) {
  constexpr int steps = 16;
  const Reprojection to_raster(crs, raster.crs);
  Box2 box;
  CellBlock{{0, 0}, {steps, steps}}.for_each([&](Cell step) {
    const Vec2 local =
        grid.extent().min() + grid.extent().sizes().cwiseProduct(Vec2(step.column, step.row)) / steps;
    if (const Vec2 cell = raster.to_cells(to_raster(grid.to_map(local))); cell.allFinite()) box.extend(cell);
  });
  if (box.isEmpty()) return box;
  const Vec2 margin = box.sizes() / steps;
  return {box.min() - margin, box.max() + margin};
}

/// All that is kept of the file.
struct RasterFacts {
  CellSampler sampler;
  double cells = 0;  ///< those that shed rocks
  Box2 extent;
  std::vector<std::string> files;
  Warnings warnings;

  void serialize(auto& archive) { archive(sampler, cells, extent.min(), extent.max(), files, warnings); }
};

void read_sources(const ReleaseSpec& spec, const Grid& grid, const Crs& crs, RasterFacts& facts) {
  const PagingLimit limit(memory_while_reading);
  const Raster raster = read_raster(spec.file, facts.warnings, {.content = Content::codes});
  const SourceSurvey sources(raster);
  if (sources.cells == 0)
    refuse("{}: no cell has a value above 0. Mark the source cells with 1.", spec.file.string());
  // Values that differ may be the numbers of cliffs, or how many rocks each cell sheds.
  if (!spec.weighted && sources.least < sources.greatest) {
    facts.warnings.push_back(
        fmt::format("{} has values from {:.6g} to {:.6g}, yet all its cells shed rocks alike. "
                    "Set `weighted` = true below [[release]] if they are weights, or false if they are not.",
                    spec.file.filename().string(), sources.least, sources.greatest));
  }
  facts.cells = sources.cells;
  const Reprojection reproject(raster.crs, crs);
  const auto to_map = [&](const Vec2& cell) { return reproject(raster.to_map(cell.x(), cell.y())); };
  for (const auto corner : {Box2::BottomLeft, Box2::BottomRight, Box2::TopLeft, Box2::TopRight}) {
    if (const Vec2 point = to_map(sources.box.corner(corner)); point.allFinite()) facts.extent.extend(point);
  }
  if (facts.extent.isEmpty()) facts.extent = raster.extent();
  facts.files.assign(raster.files.begin(), raster.files.end());
  facts.sampler.measure({raster.columns, raster.rows, raster.values, spec.weighted.value_or(false),
                         [&](const Vec2& cell) { return grid.to_local(to_map(cell)); },
                         box_of_terrain(raster, grid, crs)});
}

}  // namespace

FileSpread spread_over_raster(const ReleaseSpec& spec, const Terrain& terrain, const Crs& crs,
                              Warnings& warnings, SharedGround* shared) {
  RasterFacts facts{.sampler = {terrain, spec.slope_above}};
  CellSampler& sampler = facts.sampler;
  remembered(memo_of(shared), facts, [&] { read_sources(spec, terrain.grid(), crs, facts); });
  if (shared != nullptr) sampler.chances() = shared->share(sampler.chances(), sampler.chance_count());
  warnings.insert(warnings.end(), facts.warnings.begin(), facts.warnings.end());
  const double lost = 1 - sampler.cells_on_map() / facts.cells;
  return {std::move(sampler).spread(), lost, facts.extent, {facts.files.begin(), facts.files.end()}};
}

}  // namespace talus
