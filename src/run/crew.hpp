#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "load/loaded_study.hpp"
#include "results/cell_maps.hpp"
#include "run/jobs.hpp"
#include "talus/study.hpp"

/// The threads and the processes that share the work of a run. Under MPI, the leader gives each of the others
/// the same kind of job as it does itself. They all write into one folder, and send only lists of their
/// files.
namespace talus {

/// Finishes the maps of a run, and writes them.
class Crew {
 public:
  /// Its own files go into `folder`. All must outlive it.
  Crew(const LoadedStudy& study, const RunOptions& options, std::filesystem::path folder,
       Link* link = nullptr);

  const std::filesystem::path& folder() const { return folder_; }

  /// From the chunks of all rocks, in files whose names are relative to the folder.
  FinishedMaps finish(const std::vector<ChunkFile>& files) const;
  /// Writes the raster and the style of each of a study's maps.
  void write_rasters(std::span<const MapLayer> layers, const FinishedMaps& finished,
                     const std::filesystem::path& into) const;
  /// A follower's share of those two. Returns its answer.
  std::string help(const Job& job) const;

  /// A ForEach on the threads of this process. It throws Interrupted once the run is to stop.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& work) const;

 private:
  std::size_t rank() const { return link_ != nullptr ? link_->rank() : 0; }
  std::size_t size() const { return link_ != nullptr ? link_->size() : 1; }
  void for_each_of_half(int half, std::size_t count, const std::function<void(std::size_t)>& work) const;
  FinishedMaps finish_share(const std::vector<ChunkFile>& files) const;
  void write_share(std::span<const MapLayer> layers, std::span<const std::string> shared,
                   const std::filesystem::path& into) const;

  const LoadedStudy& study_;
  const RunOptions& options_;
  std::filesystem::path folder_;
  Link* link_;
};

}  // namespace talus
