#pragma once

#include <filesystem>
#include <span>

#include "io/results/output_folder.hpp"

namespace talus {

namespace result_file {
inline constexpr const char* final_state = "final.xyz";
inline constexpr const char* frames = "frames.xyz";
inline constexpr const char* history = "history.csv";
inline constexpr const char* pair_distribution = "pair_distribution.csv";
}  // namespace result_file

/// As check_output_folder(), for the files of a box too.
void check_box_folder(const std::filesystem::path& folder, bool force);

/// An OutputFolder that publishes the files of a box in place of an ensemble's.
class BoxFolder {
 public:
  BoxFolder(std::filesystem::path folder, bool force, std::span<const InputFile> inputs);

  const std::filesystem::path& staging() const { return shared_.staging(); }
  Warnings publish();

 private:
  std::filesystem::path folder_;
  OutputFolder shared_;
};

}  // namespace talus
