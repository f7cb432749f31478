#include "load/shared_ground.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <random>
#include <thread>
#include <utility>

#include "core/archive.hpp"
#include "core/system/output_file.hpp"
#include "formats/text/text_file.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;

// It is written last, so a folder that has it is whole.
constexpr const char* list_file = "list";
constexpr std::chrono::milliseconds time_between_tries{50};

/// By the path of each input.
using Stamps = std::map<std::string, std::string>;

std::string stamp_of(const fs::path& file) {
  std::error_code missing;
  return fmt::format("{} {}", fs::file_size(file, missing),
                     fs::last_write_time(file, missing).time_since_epoch().count());
}

/// Without locks, several processes may write the same bytes at once, so each has a draft of its own.
void replace_file(const fs::path& path, std::string_view bytes) {
  const fs::path draft = fmt::format("{}.{}", path.string(), std::random_device()());
  replace_by_draft(path, draft, [&] { write_file(draft, bytes); });
}

template <class Item>
void keep_items(const SharedVector<Item>& items, const fs::path& path) {
  replace_file(path, {reinterpret_cast<const char*>(items.items().data()), items.items().size_bytes()});
}

template <class Item>
SharedVector<Item> kept_items(const fs::path& path, std::size_t count, bool may_be_empty = false) {
  std::error_code missing;
  const std::uintmax_t bytes = fs::file_size(path, missing);
  if (bytes == 0 && may_be_empty) return SharedVector<Item>();
  if (bytes != count * sizeof(Item))
    refuse("{}: this file is damaged. Remove its folder, and Talus reads the terrain again.", path.string());
  return {map_file(path), count};
}

}  // namespace

SharedGround::SharedGround(fs::path folder) : folder_(std::move(folder)) {
  for (; !read_list(); std::this_thread::sleep_for(time_between_tries)) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error) fail_to_write(folder_, error.message());
    if (lock_.emplace().take(folder_) && !read_list()) {
      fs::remove(folder_ / list_file);
      return;
    }
    lock_.reset();
  }
}

SharedGround::~SharedGround() {
  std::error_code ignored;
  if (lock_) fs::remove_all(folder_, ignored);
}

bool SharedGround::read_list() {
  if (!fs::exists(folder_ / list_file)) return false;
  Stamps stamps;
  from_bytes(read_bytes(folder_ / list_file), stamps, memos_);
  if (std::ranges::all_of(stamps, [](const auto& input) { return stamp_of(input.first) == input.second; }))
    return true;
  memos_.clear();
  return false;
}

Memo SharedGround::memo() {
  return [this](const std::function<std::string()>& work) {
    if (lock_) memos_.push_back(work());
    return memos_.at(memos_used_++);
  };
}

Terrain SharedGround::share(const std::optional<Terrain>& own, const Grid& grid) const {
  if (own) {
    const Terrain::Cells cells = own->cells();
    keep_items(cells.heights, folder_ / "heights");
    keep_items(cells.zones, folder_ / "zones");
    keep_items(cells.splits, folder_ / "splits");
  }
  return {Terrain::Cells{kept_items<double>(folder_ / "heights", grid.size()),
                         kept_items<Zone>(folder_ / "zones", grid.size(), /*may_be_empty=*/true),
                         kept_items<Split>(folder_ / "splits", grid.size())},
          grid};
}

SharedVector<float> SharedGround::share(const SharedVector<float>& own, std::size_t count) {
  if (count == 0) return own;
  const fs::path file = folder_ / fmt::format("array.{}", arrays_shared_++);
  if (lock_) keep_items(own, file);
  return kept_items<float>(file, count);
}

void SharedGround::finish(std::span<const InputFile> inputs) {
  if (lock_) {
    Stamps stamps;
    for (const InputFile& input : inputs) stamps[fs::absolute(input.path).string()] = stamp_of(input.path);
    replace_file(folder_ / list_file, to_bytes(stamps, memos_));
  }
  lock_.reset();
  memos_.clear();
}

}  // namespace talus
