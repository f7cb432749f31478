#include "world/workers.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace talus::world {

Workers::Workers(int threads) : count_(thread_count(threads)) {
  if (count_ > 1) arena_.emplace(static_cast<int>(count_));
}

std::size_t Workers::current() const {
  return is_sharing_ ? tbb::this_task_arena::current_thread_index() : 0;
}

void Workers::share(std::size_t size, const std::function<void(std::size_t, std::size_t)>& run) {
  if (count_ == 1) {
    run(0, size);
    return;
  }
  is_sharing_ = true;
  arena_->execute([&] {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, size),
                      [&](const auto& range) { run(range.begin(), range.end()); });
  });
  is_sharing_ = false;
}

}  // namespace talus::world
