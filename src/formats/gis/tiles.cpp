#include "formats/gis/tiles.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "formats/gis/offline.hpp"
#include "formats/text/text_file.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_in(const fs::path& folder, const auto& is_wanted) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const fs::path name = entry.path().filename();
    if (!name.string().starts_with('.') && !entry.is_directory(ignored) && is_wanted(name))
      files.push_back(folder / name);
  }
  std::ranges::sort(files);
  return files;
}

/// The columns and rows of `grid` that a tile covers.
Box2 place_within(const Raster& grid, const Raster& tile, const fs::path& path, const fs::path& first) {
  constexpr double tolerance = 0.01;  // cells: corners are often written with few digits
  const Vec2 corner = grid.to_cells(tile.to_map(0, 0)).array().round();
  for (const Vec2& cell : {Vec2(0, 0), Vec2(tile.columns, 0), Vec2(0, tile.rows)}) {
    if ((grid.to_cells(tile.to_map(cell.x(), cell.y())) - corner - cell).norm() < tolerance) continue;
    refuse(
        "{}: its cells do not line up with those of {}. Join the tiles with gdalwarp -r bilinear TILE... "
        "joined.tif.",
        path.string(), first.filename().string());
  }
  return {corner, corner + Vec2(tile.columns, tile.rows)};
}

void check_crs(const Raster& mosaic, const Raster& tile, const fs::path& path) {
  if (!mosaic.crs.differs_from(tile.crs)) return;
  refuse(
      "{}: its CRS is {}, and that of the tiles before it {}. Join them with gdalwarp -t_srs CRS -r bilinear "
      "TILE... joined.tif.",
      path.string(), tile.crs.name(), mosaic.crs.name());
}

/// Copies a tile into the mosaic. Returns the number of cells to which earlier tiles gave another height.
std::size_t paste(const Raster& tile, const Vec2& corner, Raster& mosaic) {
  constexpr double same_height = 0.02;  // m
  const int west = static_cast<int>(corner.x());
  const int north = static_cast<int>(corner.y());
  std::size_t contradictions = 0;
  for (int row = std::max(0, -north); row < std::min(tile.rows, mosaic.rows - north); ++row) {
    for (int column = std::max(0, -west); column < std::min(tile.columns, mosaic.columns - west); ++column) {
      const double value = tile.values[tile.index(column, row)];
      if (std::isnan(value)) continue;
      double& kept = mosaic.values[mosaic.index(west + column, north + row)];
      contradictions += std::abs(value - kept) > same_height ? 1 : 0;
      kept = value;
    }
  }
  return contradictions;
}

void add_tile(const fs::path& path, const RasterQuery& query, const fs::path& first, Raster& mosaic,
              Warnings& warnings) {
  const Raster tile = read_raster(path, warnings, query);
  check_crs(mosaic, tile, path);
  if (!mosaic.crs.known()) mosaic.crs = tile.crs;
  if (mosaic.files.empty()) {
    mosaic.statements = tile.statements;
    mosaic.is_stored_whole = tile.is_stored_whole;
    mosaic.scale = tile.scale;
  }
  const auto unit_of = [&](const Raster& raster) {
    return agreed_height_unit(path, raster.statements).value_or(1);
  };
  if (!query.unit && !is_same_unit(unit_of(tile), unit_of(mosaic))) {
    refuse(
        "{}: its heights have a unit of {:.4g} m, and those of the tiles before it {:.4g} m. Convert them to "
        "one unit.",
        path.string(), unit_of(tile), unit_of(mosaic));
  }
  mosaic.files.insert(mosaic.files.end(), tile.files.begin(), tile.files.end());
  const std::size_t contradictions = paste(tile, place_within(mosaic, tile, path, first).min(), mosaic);
  if (contradictions == 0) return;
  const std::string fault =
      fmt::format("it covers {} cells to which the tiles before it give other heights.", contradictions);
  if (tile.columns == mosaic.columns && tile.rows == mosaic.rows && 2 * contradictions > tile.values.size())
    refuse("{}: {} It seems to be another layer of the same place: name only the terrain's files.",
           path.string(), fault);
  warnings.push_back(fmt::format("{}: {} Its own are used.", path.filename().string(), fault));
}

Raster join(const std::vector<fs::path>& tiles, const RasterQuery& query, const fs::path& name,
            Warnings& warnings) {
  std::vector<Raster> headers;
  Box2 cells;
  for (const fs::path& tile : tiles) {
    headers.push_back(read_raster(tile, warnings, {.header_only = true}));
    check_crs(headers.front(), headers.back(), tile);
    cells.extend(place_within(headers.front(), headers.back(), tile, tiles.front()));
  }
  if (!(cells.sizes().maxCoeff() <= max_cells)) check_raster_size(name, cells.sizes().x(), cells.sizes().y());
  Raster mosaic{.columns = static_cast<int>(cells.sizes().x()),
                .rows = static_cast<int>(cells.sizes().y()),
                .transform = headers.front().transform};
  const Vec2 corner = mosaic.to_map(cells.min().x(), cells.min().y());
  mosaic.transform[0] = corner.x();
  mosaic.transform[3] = corner.y();
  crop(mosaic, query.window, name);
  mosaic.values.assign(mosaic.index(0, mosaic.rows), no_value);

  Warnings of_tiles;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    if (touches(headers[i], query.window)) add_tile(tiles[i], query, tiles.front(), mosaic, of_tiles);
  }
  constexpr std::size_t most_warnings = 5;
  if (const std::size_t count = of_tiles.size(); count > most_warnings) {
    of_tiles.resize(most_warnings);
    of_tiles.back() = fmt::format("The other tiles draw {} more warnings.", count - most_warnings + 1);
  }
  warnings.insert(warnings.end(), of_tiles.begin(), of_tiles.end());
  return mosaic;
}

}  // namespace

std::vector<fs::path> tiles_named(const fs::path& name) {
  std::error_code ignored;
  if (fs::is_directory(name, ignored)) {
    // ESRI's binary grid is a folder.
    if (fs::exists(name / "hdr.adf", ignored) || fs::exists(name / "HDR.ADF", ignored)) return {name};
    std::vector<fs::path> tiles = files_in(name, [](const fs::path& file) {
      return has_extension(
          file, {".tif", ".tiff", ".asc", ".xyz", ".pts", ".img", ".dem", ".bil", ".flt", ".grd", ".sdat"});
    });
    if (tiles.empty())
      refuse(R"({}: this folder holds no tiles such as .tif, .asc or .xyz. Name them, as in "tiles/*.txt".)",
             name.string());
    return tiles;
  }
  const std::string pattern = name.filename().string();
  if (pattern.find_first_of("*?") == std::string::npos || fs::exists(name, ignored) ||
      name.string().find(":/") != std::string::npos)
    return {name};
  std::vector<fs::path> tiles = files_in(name.parent_path(), [&](const fs::path& file) {
    return fnmatch(pattern.c_str(), file.c_str(), FNM_CASEFOLD) == 0 &&
           !has_extension(file, {".prj", ".tfw", ".xml", ".ovr", ".hdr", ".msk"});
  });
  if (tiles.empty()) refuse("{}: no file has such a name. Check the pattern and its folder.", name.string());
  return tiles;
}

Raster read_tiles(const std::vector<fs::path>& tiles, const RasterQuery& query, const fs::path& name,
                  Warnings& warnings) {
  if (tiles.size() == 1) return read_raster(tiles.front(), warnings, query);
  // All tiles are read on one thread, since each new thread loads the database of CRSs again.
  return offline([&] { return join(tiles, query, name, warnings); });
}

}  // namespace talus
