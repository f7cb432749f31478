#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/loaded_study.hpp"
#include "talus/scenario.hpp"

namespace talus {

/// A scenario's text with a last line by which a later run knows that nobody has edited it.
std::string sealed_scenario(std::string toml);

/// The folder of a run's results. Files are written in a hidden folder within it, and take their places only
/// when all are whole, so a run that fails leaves earlier results as they were.
class OutputFolder {
 public:
  /// Refuses a folder that another run is using, or in which a file of the user's would be replaced.
  /// `rock_files` are relative to the folder.
  OutputFolder(std::filesystem::path folder, bool force, Mode mode, std::span<const std::string> rock_files,
               std::span<const InputFile> inputs);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Where to write the results.
  const std::filesystem::path& staging() const { return staging_; }

  /// Moves every result into place, summary.json last, and removes what is left of the earlier ones.
  Warnings publish();

 private:
  void open();
  void clean_up() noexcept;

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  std::vector<std::string> results_;                 ///< in the order in which they are published
  std::vector<std::filesystem::path> stale_;         ///< earlier results that no new one replaces
  std::vector<std::filesystem::path> made_folders_;  ///< the innermost first
  int lock_ = -1;
};

}  // namespace talus
