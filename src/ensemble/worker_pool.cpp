#include "ensemble/worker_pool.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>

#include "core/stopwatch.hpp"
#include "core/system/threads.hpp"
#include "ensemble/rock_runner.hpp"

namespace talus {
namespace {

// Batches are submitted in order. With this many under way, one slow rock does not hold up the threads.
constexpr std::size_t batches_per_thread = 64;

}  // namespace

WorkerPool::WorkerPool(const Scene& scene, int threads, const std::atomic<bool>* stop, AfterBatch after_batch)
    : scene_(&scene),
      launcher_(scene),
      threads_(thread_count(threads)),
      stop_(stop),
      after_batch_(std::move(after_batch)) {}

double WorkerPool::work(HazardMaps& maps, const std::function<std::vector<std::uint64_t>()>& fetch,
                        const std::function<void(std::vector<Outcome>)>& submit) const {
  using Batch = std::vector<std::uint64_t>;
  const Stopwatch working;
  tbb::enumerable_thread_specific<RockRunner> runners(
      [&] { return RockRunner(*scene_, launcher_, maps, stop_); });
  Stopwatch submitting;

  const auto next_batch = [&](tbb::flow_control& control) {
    Batch ids = is_stopped() ? Batch() : fetch();
    if (ids.empty()) control.stop();
    return ids;
  };
  const auto simulate = [&](const Batch& ids) {
    RockRunner& runner = runners.local();
    std::vector<Outcome> outcomes;
    outcomes.reserve(ids.size());
    try {
      for (const std::uint64_t id : ids) outcomes.push_back(runner.run(id));
    } catch (const RockRunner::Dropped&) {
      return outcomes;
    }
    if (after_batch_) after_batch_(outcomes.size());
    return outcomes;
  };
  const auto deliver = [&](std::vector<Outcome> outcomes) {
    submitting.start();
    submit(std::move(outcomes));
    submitting.stop();
  };
  ThreadArena(threads_).execute([&] {
    tbb::parallel_pipeline(
        batches_per_thread * threads_,
        tbb::make_filter<void, Batch>(tbb::filter_mode::serial_in_order, next_batch) &
            tbb::make_filter<Batch, std::vector<Outcome>>(tbb::filter_mode::parallel, simulate) &
            tbb::make_filter<std::vector<Outcome>, void>(tbb::filter_mode::serial_in_order, deliver));
  });
  return working.lap() - submitting.total() / threads_;
}

}  // namespace talus
