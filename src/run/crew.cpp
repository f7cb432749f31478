#include "run/crew.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/archive.hpp"
#include "core/system/files.hpp"
#include "core/system/threads.hpp"
#include "results/gis_files.hpp"
#include "run/memory_budget.hpp"

namespace talus {
namespace {

// What a thread needs for a sheet that many rocks have crossed.
constexpr std::size_t bytes_for_a_sheet = 100'000'000;

}  // namespace

Crew::Crew(const LoadedStudy& study, const RunOptions& options, std::filesystem::path folder, Link* link)
    : study_(study), options_(options), folder_(std::move(folder)), link_(link) {}

void Crew::for_each(std::size_t count, const std::function<void(std::size_t)>& work) const {
  const std::size_t threads =
      std::clamp<std::size_t>(MemoryBudget(options_).maps / bytes_for_a_sheet, 1,
                              std::min(thread_count(options_.threads), thread_count(0)));
  const auto unless_stopped = [&](std::size_t index) {
    if (options_.stop != nullptr && *options_.stop) throw Interrupted();
    work(index);
  };
  ThreadArena(static_cast<int>(threads)).execute([&] {
    tbb::parallel_for(std::size_t{0}, count, unless_stopped, tbb::simple_partitioner());
  });
}

/// The same for one of the two halves of the work on the maps, 0 or 1. It reports how far that has come.
void Crew::for_each_of_half(int half, std::size_t count, const std::function<void(std::size_t)>& work) const {
  std::mutex reporting;
  double done = 0;
  for_each(count, [&](std::size_t index) {
    work(index);
    const std::scoped_lock lock(reporting);
    if (options_.on_writing && rank() == 0)
      options_.on_writing((half + ++done / static_cast<double>(count)) / 2);
  });
}

FinishedMaps Crew::finish_share(const std::vector<ChunkFile>& files) const {
  const ChunkReader chunks(folder_, files);
  const std::vector<std::uint64_t> sheets = chunks.keys(0, Sheets(study_.scene.terrain.grid()).size());
  const std::size_t first = sheets.size() * rank() / size();
  const std::size_t end = sheets.size() * (rank() + 1) / size();
  const std::string name = fmt::format("finished.{}", rank());
  FinishedMaps finished = finish_sheets(study_, chunks, std::span(sheets).subspan(first, end - first),
                                        folder_, name, std::bind_front(&Crew::for_each_of_half, this, 0));
  if (link_ != nullptr) flush_to_disk(folder_ / name);
  return finished;
}

FinishedMaps Crew::finish(const std::vector<ChunkFile>& files) const {
  order(link_, {Job::Kind::finish_sheets, to_bytes(files)});
  FinishedMaps all = finish_share(files);
  for (const std::string& answer : answers(link_)) {
    FinishedMaps share;
    from_bytes(answer, share);
    all.add(share);
  }
  return all;
}

// The maps that every process can read are dealt out in turn. The leader has the others too, so it comes
// last.
void Crew::write_share(std::span<const MapLayer> layers, std::span<const std::string> shared,
                       const std::filesystem::path& into) const {
  for_each_of_half(1, layers.size(), [&](std::size_t i) {
    const std::size_t turn = std::ranges::find(shared, layers[i].name) - shared.begin();
    if (rank() != (turn < shared.size() ? (turn + 1) % size() : 0)) return;
    write_raster(into / layers[i].file_name(), study_.scene.terrain.grid(), study_.georeference, layers[i]);
  });
}

void Crew::write_rasters(std::span<const MapLayer> layers, const FinishedMaps& finished,
                         const std::filesystem::path& into) const {
  std::vector<std::string> shared;
  for (const MapLayer& layer : cell_maps(study_, finished, folder_)) shared.push_back(layer.name);
  order(link_, {Job::Kind::write_rasters,
                to_bytes(finished, shared, into.lexically_relative(options_.output).string())});
  write_share(layers, shared, into);
  answers(link_);
}

std::string Crew::help(const Job& job) const {
  if (job.kind == Job::Kind::finish_sheets) {
    std::vector<ChunkFile> files;
    from_bytes(job.details, files);
    return to_bytes(finish_share(files));
  }
  FinishedMaps finished;
  std::vector<std::string> shared;
  std::string into;
  from_bytes(job.details, finished, shared, into);
  write_share(cell_maps(study_, finished, folder_), shared, options_.output / into);
  return "";
}

}  // namespace talus
