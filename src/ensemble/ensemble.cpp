#include "ensemble/ensemble.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <vector>

#include "ensemble/rock_runner.hpp"
#include "scene/launcher.hpp"

namespace talus {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint64_t rocks_in_batch = 8;
// Batches wait for all earlier ones. So many may be under way that one slow rock does not hold up the
// threads.
constexpr std::size_t batches_per_thread = 64;

struct Batch {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace

EnsembleResult run_ensemble(const Scene& scene, int threads, const OutcomeSink& sink) {
  const Clock::time_point start = Clock::now();
  if (threads == 0) threads = tbb::info::default_concurrency();
  std::optional<tbb::global_control> more_than_cores;
  if (threads > tbb::info::default_concurrency()) {
    more_than_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }

  EnsembleResult result{HazardMaps(scene.terrain.grid(), scene.intensities)};
  const Launcher launcher(scene);
  tbb::enumerable_thread_specific<RockRunner> runners(
      [&] { return RockRunner(scene, launcher, result.maps); });
  const std::uint64_t count = scene.rock_count();
  std::uint64_t next = 0;
  double sink_seconds = 0;

  const auto deal = [&](tbb::flow_control& control) {
    if (next == count) control.stop();
    // A rock that is kept in full takes much more memory.
    const Batch batch{next, std::min(count, next + (next < scene.trajectories ? 1 : rocks_in_batch))};
    next = batch.end;
    return batch;
  };
  const auto simulate = [&](Batch batch) {
    RockRunner& runner = runners.local();
    std::vector<Outcome> outcomes;
    outcomes.reserve(batch.end - batch.first);
    for (std::uint64_t id = batch.first; id < batch.end; ++id) outcomes.push_back(runner.run(id));
    return outcomes;
  };
  const auto deliver = [&](const std::vector<Outcome>& outcomes) {
    const Clock::time_point handed_over = Clock::now();
    sink(outcomes);
    sink_seconds += seconds_since(handed_over);
  };
  tbb::task_arena(threads).execute([&] {
    tbb::parallel_pipeline(
        batches_per_thread * threads,
        tbb::make_filter<void, Batch>(tbb::filter_mode::serial_in_order, deal) &
            tbb::make_filter<Batch, std::vector<Outcome>>(tbb::filter_mode::parallel, simulate) &
            tbb::make_filter<std::vector<Outcome>, void>(tbb::filter_mode::serial_in_order, deliver));
  });
  for (RockRunner& runner : runners) runner.finish();
  result.compute_seconds = seconds_since(start) - sink_seconds / threads;
  return result;
}

}  // namespace talus
