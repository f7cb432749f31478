#include "ensemble/work_queue.hpp"
#include "core/archive.hpp"

#include <gmock/gmock.h>

#include <random>

namespace talus {
namespace {

TEST(WorkQueue, DeliversEachIdOnceInOrderThoughBatchesAreShuffledDroppedAndResumed) {
  const IdRange ids{.end = 3000, .first = 2, .stride = 7};
  std::vector<std::uint64_t> delivered;
  const auto sink = [&](std::span<Outcome> outcomes) {
    for (const Outcome& outcome : outcomes) delivered.push_back(outcome.id);
  };
  const Scene scene{.terrain = Terrain({.columns = 2, .rows = 2}, {0, 0, 0, 0}),
                    .releases = {{.count = ids.end}}};
  std::mt19937 random(3);
  std::multiset<std::uint64_t> run;
  std::string saved;
  for (bool is_complete = false; !is_complete;) {
    WorkQueue queue(ids, RockSample(scene, 100), sink);
    if (!saved.empty()) from_bytes(saved, queue);
    queue.rewind();
    std::vector<std::vector<Outcome>> batches(6);
    for (std::vector<Outcome>& batch : batches) {
      for (const std::uint64_t id : queue.fetch(9)) {
        if (random() % 8 == 0) continue;
        batch.push_back({.id = id});
        run.insert(id);
      }
    }
    std::ranges::shuffle(batches, random);
    for (std::vector<Outcome>& batch : batches) queue.submit(std::move(batch));
    saved = to_bytes(queue);
    is_complete = queue.is_complete();
  }
  std::vector<std::uint64_t> expected;
  for (std::uint64_t id = 2; id < 3000; id += 7) expected.push_back(id);
  EXPECT_EQ(delivered, expected);
  EXPECT_THAT(run, testing::ElementsAreArray(expected));
}

}  // namespace
}  // namespace talus
