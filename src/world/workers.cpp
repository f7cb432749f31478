#include "world/workers.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>

namespace talus::world {

struct Workers::Arena {
  explicit Arena(int threads) : arena(threads) {
    if (threads > tbb::info::default_concurrency()) {
      more_than_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
  }

  std::optional<tbb::global_control> more_than_cores;
  tbb::task_arena arena;
};

Workers::Workers(int threads) : count_(threads == 0 ? tbb::info::default_concurrency() : threads) {
  if (count_ > 1) arena_ = std::make_unique<Arena>(static_cast<int>(count_));
}

Workers::~Workers() = default;

std::size_t Workers::current() const {
  return is_sharing_ ? tbb::this_task_arena::current_thread_index() : 0;
}

void Workers::share(std::size_t size, const std::function<void(std::size_t, std::size_t)>& run) {
  if (count_ == 1) {
    run(0, size);
    return;
  }
  is_sharing_ = true;
  arena_->arena.execute([&] {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, size),
                      [&](const auto& range) { run(range.begin(), range.end()); });
  });
  is_sharing_ = false;
}

}  // namespace talus::world
