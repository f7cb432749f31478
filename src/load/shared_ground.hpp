#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/memo.hpp"
#include "core/system/files.hpp"
#include "load/loaded_study.hpp"

namespace talus {

/// Lets the processes of one study read a large terrain once between them. The first keeps in a folder what
/// needs a look at every cell: the ground as Talus uses it, its checksums, and the areas of the sources. The
/// others wait for that, and then read only the ground that their own rocks reach.
class SharedGround {
 public:
  /// The folder is for one scenario only. It is filled anew if the size or the date of an input has changed.
  explicit SharedGround(std::filesystem::path folder);
  SharedGround(const SharedGround&) = delete;
  SharedGround& operator=(const SharedGround&) = delete;
  /// Removes a folder that was left half filled.
  ~SharedGround();

  /// Every process must use it for the same things, in the same order.
  Memo memo();
  /// Only the first process has a terrain of its own. All get the shared one.
  Terrain share(const std::optional<Terrain>& own, const Grid& grid) const;
  /// The same for a further long array, which has `count` items. Only the first process needs its own.
  SharedVector<float> share(const SharedVector<float>& own, std::size_t count);
  /// Once the study is loaded, this lets the others go on.
  void finish(std::span<const InputFile> inputs);

 private:
  bool read_list();

  std::filesystem::path folder_;
  std::optional<FolderLock> lock_;  ///< held by the first process while it fills the folder
  std::vector<std::string> memos_;
  std::size_t memos_used_ = 0;
  std::size_t arrays_shared_ = 0;
};

/// It spares nothing if there is no shared ground.
inline Memo memo_of(SharedGround* shared) {
  return shared != nullptr ? shared->memo() : Memo();
}

}  // namespace talus
