#include "core/event_queue.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/archive.hpp"
#include "core/math.hpp"

namespace talus {
namespace {

/// The events in a well-fitted bucket.
constexpr std::size_t bucket_load = 16;
/// The times that a fit looks at.
constexpr std::size_t sample_size = 1024;

}  // namespace

void EventQueue::grow(std::size_t items) {
  if (items > nodes_.size()) nodes_.resize(items);
  heap_.grow(items);
}

void EventQueue::clear() {
  heap_.clear();
  std::ranges::fill(nodes_, Node{});
  std::ranges::fill(lists_, end_of_list);
  size_ = 0;
  arrived_ = 0;
  // Until next() has fitted the buckets, every event waits in the extra one.
  lists_.resize((ring_ + 1) * lists_a_bucket, end_of_list);
  origin_ = -infinity;
  buckets_a_second_ = 1;
  horizon_ = 1;
  waste_ = 1;
  patience_ = 0;
}

void EventQueue::archive(Archive& archive) {
  const std::size_t items = archive.length(nodes_.size());
  if (archive.is_loading()) {
    grow(items);
    clear();
  }
  for (std::uint32_t item = 0; item < items; ++item) {
    double time = contains(item) ? nodes_[item].time : no_value;
    archive(time);
    if (archive.is_loading() && !std::isnan(time)) schedule(item, time);
  }
}

void EventQueue::refill() {
  while (heap_.empty() || waste_ > patience_) {
    if (waste_ > patience_) {
      fit_buckets();
    } else {
      open_next_bucket();
    }
  }
}

void EventQueue::open_next_bucket() {
  const std::size_t bucket = static_cast<std::size_t>(horizon_) & (ring_ - 1);
  horizon_ += 1;

  // Breadth first through the bucket's lists, with no branch on where one ends.
  std::size_t found = 0;
  for (std::size_t k = 0; k < lists_a_bucket; ++k) {
    arrivals_[found] = std::exchange(lists_[bucket * lists_a_bucket + k], end_of_list);
    found += static_cast<std::size_t>(arrivals_[found] != end_of_list);
  }
  for (std::size_t k = 0; k < found; ++k) {
    if (found == arrivals_.size()) arrivals_.resize(2 * found);
    arrivals_[found] = nodes_[arrivals_[k]].next;
    found += static_cast<std::size_t>(arrivals_[found] != end_of_list);
  }
  // Those of a later lap of the ring go back where they were.
  for (std::size_t k = 0; k < found; ++k) file(arrivals_[k]);
  arrived_ = found;
  if (heap_.size() < bucket_load / 4 || 2 * heap_.size() < found) waste_ += 1 + found - heap_.size();

  const std::size_t following = (bucket + 1) & (ring_ - 1);
  for (std::size_t k = 0; k < lists_a_bucket; ++k) {
    const std::uint32_t first = lists_[following * lists_a_bucket + k];
    prefetch(first == end_of_list ? 0 : first);
  }
}

void EventQueue::fit_buckets() {
  std::vector<double> sample;
  std::size_t finite = 0;
  const std::size_t stride = size_ / sample_size + 1;
  double earliest = infinity;
  for (const Node& node : nodes_) {
    if (node.previous == absent || !std::isfinite(node.time)) continue;
    earliest = std::min(earliest, node.time);
    if (finite++ % stride == 0) sample.push_back(node.time);
  }

  // The earliest quarter of the events tells how fast they come.
  origin_ = earliest;
  buckets_a_second_ = 0;
  if (finite > crowded / 2) {
    const std::size_t rank = sample.size() / 4;
    std::ranges::nth_element(sample, sample.begin() + static_cast<std::ptrdiff_t>(rank));
    const double rate = static_cast<double>(rank * stride) / bucket_load / (sample[rank] - earliest);
    if (std::isfinite(rate)) buckets_a_second_ = rate;
  }
  horizon_ = 1;
  ring_ = std::bit_ceil(size_ / 4 + 1);
  lists_.assign((ring_ + 1) * lists_a_bucket, end_of_list);
  arrivals_.resize(4 * bucket_load);
  arrived_ = 0;

  heap_.clear();
  for (std::uint32_t item = 0; item < nodes_.size(); ++item) {
    if (contains(item)) file(item);
  }
  waste_ = 0;
  patience_ = nodes_.size();
}

}  // namespace talus
