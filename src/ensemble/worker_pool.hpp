#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "hazard/hazard_maps.hpp"
#include "scene/launcher.hpp"
#include "scene/outcome.hpp"
#include "scene/scene.hpp"

namespace talus {

/// The threads of one process, which run rocks.
class WorkerPool {
 public:
  /// A thread fetches this many rocks at a time, so that fetching costs little.
  static constexpr std::size_t batch = 8;

  /// Any thread calls it with the number of rocks that it has just added to the maps.
  using AfterBatch = std::function<void(std::size_t)>;

  /// `threads` = 0 uses every core. Once `stop` is set, the rocks under way are dropped without a trace.
  WorkerPool(const Scene& scene, int threads, const std::atomic<bool>* stop = nullptr,
             AfterBatch after_batch = {});

  int threads() const { return threads_; }
  bool is_stopped() const { return stop_ != nullptr && *stop_; }

  /// Runs the rocks that `fetch` gives, until it gives none. `maps` gets exactly the rocks whose
  /// outcomes go to `submit`, in the same order. Each is called from one thread at a time. Returns the wall
  /// time, less that of `submit`.
  double work(HazardMaps& maps, const std::function<std::vector<std::uint64_t>()>& fetch,
              const std::function<void(std::vector<Outcome>)>& submit) const;

 private:
  const Scene* scene_;
  Launcher launcher_;
  int threads_;
  const std::atomic<bool>* stop_;
  AfterBatch after_batch_;
};

}  // namespace talus
