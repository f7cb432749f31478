#pragma once

#include <functional>
#include <memory>

namespace talus {

/// `threads`, or for 0 the number of cores.
int thread_count(int threads);

/// So many threads for TBB's parallel loops, even if there are fewer cores.
class ThreadArena {
 public:
  explicit ThreadArena(int threads);
  ThreadArena(const ThreadArena&) = delete;
  ThreadArena& operator=(const ThreadArena&) = delete;
  ~ThreadArena();

  /// The loops within `work` run on these threads.
  void execute(const std::function<void()>& work);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace talus
