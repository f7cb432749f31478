#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "scene/outcome.hpp"
#include "scene/scene.hpp"

namespace talus {

/// The rocks of one run: every `stride`-th id from `first`, below `end`.
struct IdRange {
  std::uint64_t end = 0;
  std::uint64_t first = 0;
  std::uint64_t stride = 1;

  std::uint64_t count() const { return first < end ? (end - first - 1) / stride + 1 : 0; }
  std::uint64_t operator[](std::uint64_t n) const { return first + n * stride; }
};

/// Hands out ids, accepts their outcomes in any order, and passes these on in the order of the ids. Any
/// thread may fetch and submit.
class WorkQueue {
 public:
  /// `kept` are the rocks that are kept in full. The sink is called from one thread at a time.
  WorkQueue(IdRange ids, RockSample kept, std::function<void(std::span<Outcome>)> sink)
      : ids_(ids), kept_(std::move(kept)), sink_(std::move(sink)) {}

  /// At most `most` ids, and fewer if their rocks are kept in full. None once all are handed out.
  std::vector<std::uint64_t> fetch(std::size_t most);
  void submit(std::vector<Outcome> outcomes);

  /// How many outcomes have gone to the sink. Only the sink may ask while workers run.
  std::uint64_t delivered() const { return delivered_; }
  /// These three may be called only while no worker runs.
  bool is_complete() const { return delivered_ == ids_.count(); }
  /// Ids whose outcomes have not come back will be handed out again.
  void rewind();
  void serialize(auto& archive) { archive(delivered_, waiting_); }

 private:
  IdRange ids_;
  RockSample kept_;
  std::function<void(std::span<Outcome>)> sink_;

  std::mutex fetching_;
  std::uint64_t fetched_ = 0;
  std::set<std::uint64_t> already_done_;

  std::mutex submitting_;
  std::uint64_t delivered_ = 0;
  std::map<std::uint64_t, Outcome> waiting_;  ///< by id: outcomes that wait for an earlier one
};

}  // namespace talus
