#include "io/results/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/sha.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <ranges>
#include <system_error>
#include <utility>

#include "io/results/format.hpp"
#include "io/results/map_layers.hpp"
#include "io/results/output_file.hpp"
#include "io/results/result_writer.hpp"
#include "io/results/summary_file.hpp"
#include "io/text/text_file.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view seal_start = "# Written by Talus, checksum ";

/// Unlike fs::exists, true of a link to nothing, and false of what cannot be examined.
bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

/// The results that only this mode writes.
std::vector<std::string> own_results(Mode mode) {
  using namespace result_file;
  if (mode == Mode::box) return {final_state, frames, history, pair_distribution};
  std::vector<std::string> names = {deposits, geopackage};
  for (const MapLayer& layer : map_layers()) names.push_back(layer.file_name());
  return names;
}

/// With summary.json last.
std::vector<std::string> fixed_results(Mode mode) {
  using namespace result_file;
  std::vector<std::string> names = own_results(mode);
  names.insert(names.end(), {trajectories, impacts, report, scenario, summary});
  return names;
}

/// Of the whole results in a folder, if it has any.
std::optional<Mode> earlier_mode(const fs::path& folder) {
  if (!is_taken(folder / result_file::summary)) return std::nullopt;
  const bool is_box =
      is_taken(folder / result_file::final_state) && !is_taken(folder / result_file::deposits);
  return is_box ? Mode::box : Mode::ensemble;
}

/// Statistics, overviews and journals that a GIS leaves beside a file, and would apply to its successor.
std::vector<fs::path> companions(const fs::path& file) {
  const std::string name = file.string();
  if (file.extension() == ".tif") return {name + ".aux.xml", name + ".ovr"};
  if (file.extension() == ".gpkg") return {name + "-wal", name + "-shm", name + "-journal"};
  return {};
}

bool is_users_scenario(const fs::path& path) {
  if (!is_taken(path)) return false;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return true;
  const std::string text = read_bytes(path);
  const std::size_t seal = text.rfind(seal_start);
  return seal == std::string::npos || sealed_scenario(text.substr(0, seal)) != text;
}

const InputFile* as_input(const fs::path& path, std::span<const InputFile> inputs) {
  const auto input = std::ranges::find_if(inputs, [&](const InputFile& candidate) {
    std::error_code ignored;
    return fs::equivalent(path, candidate.path, ignored);
  });
  return input != inputs.end() ? &*input : nullptr;
}

[[noreturn]] void refuse_to_replace(const fs::path& path, std::string_view what) {
  refuse("{}: this is {}, and the results would replace it. Choose another folder with -o.", path.string(),
         what);
}

/// Some file systems tell of a full disk only now; and without it a power cut could publish an empty file.
void flush_to_disk(const fs::path& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool flushed = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
  const int error = errno;
  if (file >= 0) ::close(file);
  if (!flushed) fail_to_write(path, std::generic_category().message(error));
}

std::string set_scenario_aside(const fs::path& scenario) {
  fs::path kept;
  for (int n = 1; kept.empty() || is_taken(kept); ++n) {
    kept = scenario.parent_path() / fmt::format("scenario.edited-{}.toml", n);
  }
  fs::rename(scenario, kept);
  return fmt::format("{} had been edited, so your version is kept as {}.", scenario.string(),
                     kept.filename().string());
}

}  // namespace

std::string sealed_scenario(std::string toml) {
  if (!toml.ends_with("\n\n")) toml += toml.ends_with('\n') ? "\n" : "\n\n";
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(toml.data()), toml.size(), digest.data());
  return fmt::format("{}{}{:02x}\n", toml, seal_start, fmt::join(std::span(digest).first<8>(), ""));
}

void check_output_folder(const fs::path& folder, bool force, Mode mode) {
  if (folder.empty()) refuse("The output folder has no name. Give one with -o.");
  fs::path nearest = fs::absolute(folder);
  while (!is_taken(nearest) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (!is_folder(nearest)) {
    refuse("{}: this is not a folder, so the results cannot go into it. Choose another with -o.",
           nearest.string());
  }
  if (access(nearest.c_str(), W_OK | X_OK) != 0) {
    refuse("{}: you may not write in this folder. Choose another with -o.", nearest.string());
  }

  if (is_taken(folder / result_file::rocks) && !is_folder(folder / result_file::rocks)) {
    refuse_to_replace(folder / result_file::rocks, "a file of your own");
  }
  if (!is_taken(folder / result_file::summary) && is_users_scenario(folder / result_file::scenario)) {
    refuse_to_replace(folder / result_file::scenario, "a scenario of your own");
  }
  if (mode == Mode::box && earlier_mode(folder) != Mode::box) {
    for (const std::string& name : own_results(mode)) {
      if (is_taken(folder / name)) refuse_to_replace(folder / name, "a file of your own");
    }
  }
  const std::vector<std::string> names = fixed_results(mode);
  for (const std::string& name : std::views::reverse(names)) {
    if (is_folder(folder / name)) refuse_to_replace(folder / name, "a folder");
    if (!force && is_taken(folder / name)) {
      refuse(
          "{}: this folder holds earlier results ({}). Choose another with -o, or replace them with --force.",
          folder.string(), name);
    }
  }
}

OutputFolder::OutputFolder(fs::path folder, bool force, Mode mode, std::span<const std::string> rock_files,
                           std::span<const InputFile> inputs)
    : folder_(std::move(folder)), results_(fixed_results(mode)) {
  check_output_folder(folder_, force, mode);
  results_.insert(results_.begin(), rock_files.begin(), rock_files.end());
  for (const std::string& name : results_) {
    // An edited scenario is set aside instead, so that a study can be run again in place.
    const InputFile* input = name == result_file::scenario ? nullptr : as_input(folder_ / name, inputs);
    if (input != nullptr) refuse_to_replace(folder_ / name, "the input " + input->key);
    for (fs::path& companion : companions(folder_ / name)) stale_.push_back(std::move(companion));
  }

  const std::vector<std::string> earlier_rocks = listed_rock_files(folder_ / result_file::summary);
  for (const std::string& name : rock_files) {
    if (is_taken(folder_ / name) && std::ranges::count(earlier_rocks, name) == 0) {
      refuse_to_replace(folder_ / name, "a file of your own");
    }
  }
  for (const std::string& name : earlier_rocks) {
    if (std::ranges::count(rock_files, name) == 0 && as_input(folder_ / name, inputs) == nullptr) {
      stale_.push_back(folder_ / name);
    }
  }

  if (const std::optional<Mode> earlier = earlier_mode(folder_); earlier && *earlier != mode) {
    for (const std::string& name : own_results(*earlier)) {
      if (as_input(folder_ / name, inputs) == nullptr) stale_.push_back(folder_ / name);
    }
  }

  try {
    open();
  } catch (...) {
    clean_up();
    throw;
  }
}

OutputFolder::~OutputFolder() {
  clean_up();
}

void OutputFolder::open() {
  for (fs::path path = fs::absolute(folder_); !is_taken(path); path = path.parent_path()) {
    made_folders_.push_back(path);
  }
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) {
    refuse("{}: this folder cannot be made: {}. Choose another with -o.", folder_.string(), error.message());
  }

  // The lock ends with the process, however that ends. A file system that has no locks does without.
  lock_ = ::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    made_folders_.clear();
    refuse("{}: another run is writing into this folder. Wait for it, or choose another with -o.",
           folder_.string());
  }

  staging_ = folder_ / ".talus-unfinished";
  fs::remove_all(staging_, error);
  if (!error) fs::create_directories(staging_ / result_file::rocks, error);
  if (error) fail_to_write(staging_, error.message());
}

void OutputFolder::clean_up() noexcept {
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
  for (const fs::path& made : made_folders_) fs::remove(made, ignored);
  if (lock_ >= 0) ::close(lock_);
}

Warnings OutputFolder::publish() {
  // Frames are written only on request.
  if (!is_taken(staging_ / result_file::frames) && std::erase(results_, result_file::frames) > 0) {
    stale_.push_back(folder_ / result_file::frames);
  }
  for (const std::string& name : results_) flush_to_disk(staging_ / name);
  fs::create_directory(folder_ / result_file::rocks);

  Warnings warnings;
  if (is_users_scenario(folder_ / result_file::scenario)) {
    warnings.push_back(set_scenario_aside(folder_ / result_file::scenario));
  }
  for (const fs::path& path : stale_) fs::remove(path);
  // A folder has a summary only while all its results are of one run.
  fs::remove(folder_ / result_file::summary);
  for (const std::string& name : results_) fs::rename(staging_ / name, folder_ / name);
  if (fs::is_empty(folder_ / result_file::rocks)) fs::remove(folder_ / result_file::rocks);
  made_folders_.clear();
  return warnings;
}

}  // namespace talus
