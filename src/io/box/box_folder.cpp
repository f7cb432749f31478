#include "io/box/box_folder.hpp"

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "io/results/format.hpp"
#include "io/results/map_layers.hpp"
#include "io/results/output_file.hpp"
#include "io/results/result_writer.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;

constexpr std::array box_files{result_file::final_state, result_file::frames, result_file::history,
                               result_file::pair_distribution};

}  // namespace

void check_box_folder(const fs::path& folder, bool force) {
  check_output_folder(folder, force);
  const bool has_results = fs::exists(folder / result_file::summary);
  for (const char* name : box_files) {
    const fs::file_status status = fs::symlink_status(folder / name);
    if (fs::is_directory(status) || (fs::exists(status) && !has_results)) {
      refuse("{}: this is your own, and the results would replace it. Choose another folder with -o.",
             (folder / name).string());
    }
  }
}

BoxFolder::BoxFolder(fs::path folder, bool force, std::span<const InputFile> inputs)
    : folder_(std::move(folder)), shared_(folder_, force, {}, inputs) {
  check_box_folder(folder_, force);
  for (const InputFile& input : inputs) {
    for (const char* name : box_files) {
      if (!fs::exists(folder_ / name) || !fs::equivalent(folder_ / name, input.path)) continue;
      refuse("{}: this is the input {}, and the results would replace it. Choose another folder with -o.",
             (folder_ / name).string(), input.key);
    }
  }
}

Warnings BoxFolder::publish() {
  // OutputFolder publishes an ensemble's files. Empty ones stand in for those that a box lacks, and so take
  // away what an earlier ensemble left.
  std::vector<std::string> lacking{result_file::deposits, result_file::geopackage};
  for (const MapLayer& layer : map_layers()) lacking.push_back(layer.file_name());
  for (const std::string& name : lacking) write_file(staging() / name, "");
  Warnings warnings = shared_.publish();

  // A folder has a summary only while all its results are of one run.
  fs::rename(folder_ / result_file::summary, staging() / result_file::summary);
  for (const std::string& name : lacking) fs::remove(folder_ / name);
  if (fs::is_empty(folder_ / result_file::rocks)) fs::remove(folder_ / result_file::rocks);
  for (const char* name : box_files) {
    fs::remove(folder_ / name);
    if (fs::exists(staging() / name)) fs::rename(staging() / name, folder_ / name);
  }
  fs::rename(staging() / result_file::summary, folder_ / result_file::summary);
  return warnings;
}

}  // namespace talus
