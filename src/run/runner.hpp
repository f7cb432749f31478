#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <span>

#include "core/system/files.hpp"
#include "ensemble/worker_pool.hpp"
#include "run/map_spill.hpp"
#include "run/memory_budget.hpp"

namespace talus {

/// One process's rocks and maps. Its files are named after how often the run has been started, so that none
/// replaces one that a checkpoint refers to.
struct Runner {
  Runner(const Scene& scene, const RunOptions& options, const std::filesystem::path& folder,
         std::uint64_t start, int rank)
      : spill(scene, folder, fmt::format("{}.{}", start, rank), MemoryBudget(options).maps),
        pool(scene, options.threads, options.stop, [this](std::size_t rocks) { spill.note_rocks(rocks); }) {}

  MapSpill spill;
  WorkerPool pool;
};

inline void flush_all(const std::filesystem::path& folder, std::span<const ChunkFile> files) {
  for (const ChunkFile& file : files) flush_to_disk(folder / file.name);
  flush_to_disk(folder);
}

}  // namespace talus
