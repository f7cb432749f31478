#include "results/cell_maps.hpp"

#include <mutex>

#include "results/study_maps.hpp"
#include "scenario/format_1.hpp"

namespace talus {
namespace {

/// One sheet with all that rocks have done in it. It is a grid of its own.
class SheetValues {
 public:
  SheetValues(const LoadedStudy& study, HazardMaps maps, const StartCounts& starts)
      : maps_(std::move(maps)),
        values_(maps_, study.scene.sample_count(), study.scenario.hazard.min_rocks),
        hazard_(maps_, starts, study.scene, study.scenario, study.simulated_by == format_1::version),
        layers_(maps_of_cells(study, values_, hazard_)) {}
  /// One that no rock has reached.
  explicit SheetValues(const LoadedStudy& study)
      : SheetValues(study, HazardMaps({.columns = 1, .rows = 1}, study.scene.intensities), {}) {}
  SheetValues(const SheetValues&) = delete;
  SheetValues& operator=(const SheetValues&) = delete;
  ~SheetValues() = default;

  const std::vector<MapLayer>& layers() const { return layers_; }

  /// `first` is the sheet's first cell in the whole grid.
  FinishedMaps totals(Cell first) const {
    FinishedMaps own{values_.totals, hazard_.totals, std::vector<ValueRange>(layers_.size())};
    own.totals.window = own.totals.window.moved_by(first);
    own.hazard.window = own.hazard.window.moved_by(first);
    return own;
  }

  /// Row by row, those in which any map can have a value.
  std::vector<Cell> cells() const {
    std::vector<Cell> cells;
    values_.totals.window.joined(hazard_.totals.window).for_each([&](Cell cell) {
      if (hazard_.reach_probability(cell) > 0 || hazard_.frequency(cell) > 0 || maps_.has_reached(cell))
        cells.push_back(cell);
    });
    return cells;
  }

 private:
  HazardMaps maps_;
  MapValues values_;
  HazardValues hazard_;
  std::vector<MapLayer> layers_;
};

HazardMaps read_sheet(const Scene& scene, const ChunkReader& chunks, std::uint64_t sheet) {
  const Window cells = Window::of(Sheets(scene.terrain.grid()).cells_of(sheet));
  HazardMaps maps({.columns = cells.columns, .rows = cells.rows}, scene.intensities);
  chunks.read(sheet,
              [&](const std::string& bytes) { maps.add_packed_sheet(0, bytes, scene.releases.size()); });
  return maps;
}

void read_from(std::shared_ptr<const ChunkReader> chunks, std::size_t index, const Grid& grid,
               MapLayer& layer) {
  layer.stored =
      std::make_shared<SparseMap>(std::move(chunks), index * Sheets(grid).size(), grid, layer.is_whole());
  layer.value = [map = layer.stored, otherwise = layer.is_zero_unreached() ? 0 : no_value](Cell cell) {
    return map->at(cell, otherwise);
  };
  layer.maximum = {};
}

}  // namespace

ChunkFile written_out(const HazardMaps& maps, const std::filesystem::path& folder, const std::string& name) {
  ChunkWriter file(folder, name);
  for (std::size_t sheet = 0; sheet < Sheets(maps.grid()).size(); ++sheet) {
    if (maps.last_reached(sheet) > 0) file.add(sheet, maps.packed_sheet(sheet));
  }
  file.add(starts_key, maps.starts().packed());
  return file.flush();
}

void FinishedMaps::add(const FinishedMaps& other) {
  totals.add(other.totals);
  hazard.add(other.hazard);
  for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i].add(other.ranges.at(i));
  files.insert(files.end(), other.files.begin(), other.files.end());
}

FinishedMaps finish_sheets(const LoadedStudy& study, const ChunkReader& chunks,
                           std::span<const std::uint64_t> sheets, const std::filesystem::path& folder,
                           const std::string& name, const ForEach& for_each) {
  const Sheets all_sheets(study.scene.terrain.grid());
  StartCounts starts;
  chunks.read(starts_key, [&](const std::string& bytes) { starts.add_packed(bytes); });
  starts.settle();
  ChunkWriter file(folder, name, /*has_checksums=*/false);
  FinishedMaps finished = SheetValues(study).totals({});
  std::mutex adding;
  for_each(sheets.size(), [&](std::size_t n) {
    const SheetValues sheet(study, read_sheet(study.scene, chunks, sheets[n]), starts);
    FinishedMaps own = sheet.totals(all_sheets.cells_of(sheets[n]).first);
    const std::vector<MapLayer>& layers = sheet.layers();
    std::vector<SparseSheet> values;
    values.reserve(layers.size());
    for (const MapLayer& layer : layers) values.emplace_back(layer.is_whole());
    // All maps take a cell in turn, while its histograms are in the processor's cache.
    for (const Cell cell : sheet.cells()) {
      for (std::size_t i = 0; i < layers.size(); ++i) {
        const double value = layers[i].value(cell);
        if (!layers[i].shows(value)) continue;
        values[i].add(cell, value);
        own.ranges[i].add(layers[i].range_at(cell, value));
      }
    }
    for (std::size_t i = 0; i < layers.size(); ++i) {
      if (!values[i].empty()) file.add(i * all_sheets.size() + sheets[n], values[i].packed());
    }
    const std::scoped_lock lock(adding);
    finished.add(own);
  });
  finished.files = {file.flush()};
  return finished;
}

std::vector<MapLayer> cell_maps(const LoadedStudy& study, const FinishedMaps& finished,
                                const std::filesystem::path& folder) {
  const auto chunks = std::make_shared<const ChunkReader>(folder, finished.files);
  std::vector<MapLayer> layers = SheetValues(study).layers();
  for (std::size_t i = 0; i < layers.size(); ++i) {
    read_from(chunks, i, study.scene.terrain.grid(), layers[i]);
    layers[i].stored_range = finished.ranges.at(i);
    layers[i].window = finished.totals.window.joined(finished.hazard.window);
  }
  return layers;
}

void store_maps(std::span<MapLayer> layers, const Grid& grid, const std::filesystem::path& file) {
  const Sheets sheets(grid);
  ChunkWriter writer(file.parent_path(), file.filename().string(), /*has_checksums=*/false);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    MapLayer& layer = layers[i];
    if (layer.stored) continue;
    sheets.for_each_under(layer.window.cells(), [&](std::size_t sheet, const CellBlock& cells) {
      SparseSheet values(layer.is_whole());
      layer.for_each_value(Window::of(cells), [&](Cell cell, double value) {
        values.add(cell, value);
        layer.stored_range.add(layer.range_at(cell, value));
      });
      if (!values.empty()) writer.add(i * sheets.size() + sheet, values.packed());
    });
  }
  const auto chunks = std::make_shared<const ChunkReader>(file.parent_path(), std::span(&writer.flush(), 1));
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (!layers[i].stored) read_from(chunks, i, grid, layers[i]);
  }
}

}  // namespace talus
