#include "ensemble/work_queue.hpp"

namespace talus {
namespace {

// A rock that is kept in full takes much more memory, so it counts as this many others.
constexpr std::size_t weight_of_kept_rock = 8;

}  // namespace

std::vector<std::uint64_t> WorkQueue::fetch(std::size_t most) {
  const std::scoped_lock lock(fetching_);
  std::vector<std::uint64_t> ids;
  for (std::size_t weight = 0; weight < most && fetched_ < ids_.count(); ++fetched_) {
    const std::uint64_t id = ids_[fetched_];
    if (already_done_.erase(id) > 0) continue;
    ids.push_back(id);
    weight += kept_.contains(id) ? weight_of_kept_rock : 1;
  }
  return ids;
}

void WorkQueue::submit(std::vector<Outcome> outcomes) {
  const std::scoped_lock lock(submitting_);
  std::vector<Outcome> in_order;
  const auto next_id = [&] { return ids_[delivered_ + in_order.size()]; };
  for (Outcome& outcome : outcomes) {
    const std::uint64_t id = outcome.id;
    if (id == next_id()) {
      in_order.push_back(std::move(outcome));
    } else {
      waiting_.emplace(id, std::move(outcome));
    }
    while (auto next = waiting_.extract(next_id())) in_order.push_back(std::move(next.mapped()));
  }
  delivered_ += in_order.size();
  if (!in_order.empty()) sink_(in_order);
}

void WorkQueue::rewind() {
  fetched_ = delivered_;
  already_done_.clear();
  for (const auto& entry : waiting_) already_done_.insert(entry.first);
}

}  // namespace talus
