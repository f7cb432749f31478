#include "core/system/threads.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <optional>

namespace talus {

int thread_count(int threads) {
  return threads > 0 ? threads : tbb::info::default_concurrency();
}

struct ThreadArena::Parts {
  explicit Parts(int threads) : arena(threads) {
    if (threads > thread_count(0))
      more_than_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }

  std::optional<tbb::global_control> more_than_cores;
  tbb::task_arena arena;
};

ThreadArena::ThreadArena(int threads) : parts_(std::make_unique<Parts>(threads)) {}

ThreadArena::~ThreadArena() = default;

void ThreadArena::execute(const std::function<void()>& work) {
  parts_->arena.execute(work);
}

}  // namespace talus
