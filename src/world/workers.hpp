#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "core/system/threads.hpp"

namespace talus::world {

/// A world's pool of threads.
class Workers {
 public:
  /// `threads` may be 0, for one on each core.
  explicit Workers(int threads);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() = default;

  std::size_t count() const { return count_; }
  /// The index of the calling thread, for use within the work.
  std::size_t current() const;

  /// Calls `work` with each index below `size`, in parallel if there are enough to be worth it.
  void for_each(std::size_t size, const auto& work) {
    const auto run = [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) work(index);
    };
    if (count_ == 1 || size < least_shared) {
      run(0, size);
    } else {
      share(size, run);
    }
  }
  /// Calls `run(begin, end)` in parallel for ranges that cover the indices, however few these are.
  void share(std::size_t size, const std::function<void(std::size_t, std::size_t)>& run);

 private:
  static constexpr std::size_t least_shared = 32;

  std::size_t count_;
  bool is_sharing_ = false;
  std::optional<ThreadArena> arena_;
};

}  // namespace talus::world
