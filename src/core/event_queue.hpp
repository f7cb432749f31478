#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/indexed_heap.hpp"
#include "core/large_vector.hpp"

namespace talus {

class Archive;

/// What IndexedHeap does, in constant time for many items: later events wait unsorted in a ring of time
/// buckets, and only those of the present bucket are in a ternary heap (Paul 2007). The queue fits the
/// buckets to the times that it is given, which never changes the order of events.
class EventQueue {
 public:
  /// Makes room for the items below `items`, of which there may be 2^30. It never shrinks.
  void grow(std::size_t items);
  void clear();

  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  bool contains(std::uint32_t item) const { return nodes_[item].previous != absent; }

  /// The earliest event of a queue that is not empty.
  Event next() {
    if (heap_.empty() || waste_ > patience_) refill();
    return heap_.next();
  }

  /// Gives the item this time, whether it had one or not. It may be infinite, but not NaN.
  void schedule(std::uint32_t item, double time) {
    remove(item);
    ++size_;
    nodes_[item].time = time;
    file(item);
  }

  /// Does nothing if the item has no time.
  void remove(std::uint32_t item) {
    Node& node = nodes_[item];
    if (node.previous == absent) return;
    if (node.previous == in_heap) {
      heap_.remove(item);
    } else {
      unlink(node);
    }
    node.previous = absent;
    --size_;
  }

  /// The items that have come into the heap from a bucket since the last call. They are due soon, so a caller
  /// can fetch their data ahead. The span holds until the next call of next().
  std::span<const std::uint32_t> take_arrivals() { return {arrivals_.data(), std::exchange(arrived_, 0)}; }

  void prefetch(std::uint32_t item) const { __builtin_prefetch(&nodes_[item]); }

  /// Only the times are saved, since the buckets never change their order.
  void archive(Archive& archive);

 private:
  /// A bucket is several lists, so that walking it waits for several reads at once.
  static constexpr std::uint32_t lists_a_bucket = 8;
  /// A heap of more than this many events means that the buckets are too wide.
  static constexpr std::size_t crowded = 96;

  static constexpr std::uint32_t end_of_list = 0xffffffff;
  // Besides an item, Node::previous is one of these, or `first_in_list` plus the number of its list.
  static constexpr std::uint32_t absent = 0xffffffff;
  static constexpr std::uint32_t in_heap = 0xfffffffe;
  static constexpr std::uint32_t first_in_list = 0x80000000;

  struct Node {
    double time = 0;
    std::uint32_t next = end_of_list;
    std::uint32_t previous = absent;
  };

  /// In buckets since the origin. It never falls as the time rises, whatever the round-off.
  double position_of(double time) const { return (time - origin_) * buckets_a_second_; }

  void file(std::uint32_t item) {
    Node& node = nodes_[item];
    const double position = position_of(node.time);
    if (!(position >= horizon_)) {
      node.previous = in_heap;
      heap_.insert(item, node.time);
      waste_ += static_cast<std::size_t>(heap_.size() > crowded);
      return;
    }
    // Times too late to number wait in an extra bucket, which only fit_buckets() empties.
    const std::size_t bucket = position < 0x1p52 ? static_cast<std::int64_t>(position) & (ring_ - 1) : ring_;
    const auto list = static_cast<std::uint32_t>(bucket * lists_a_bucket + item % lists_a_bucket);
    node.next = std::exchange(lists_[list], item);
    node.previous = first_in_list + list;
    *(node.next == end_of_list ? &ignored_ : &nodes_[node.next].previous) = item;
  }

  void unlink(const Node& node) {
    *(node.previous < first_in_list ? &nodes_[node.previous].next : &lists_[node.previous - first_in_list]) =
        node.next;
    *(node.next == end_of_list ? &ignored_ : &nodes_[node.next].previous) = node.previous;
  }

  void refill();
  void open_next_bucket();
  void fit_buckets();

  IndexedHeap<3> heap_;
  LargeVector<Node> nodes_;
  LargeVector<std::uint32_t> lists_;  ///< the first item of each
  std::vector<std::uint32_t> arrivals_;
  std::size_t arrived_ = 0;
  std::size_t size_ = 0;

  std::size_t ring_ = 0;  ///< buckets: a power of two
  double origin_ = 0;
  double buckets_a_second_ = 0;  ///< with 0, everything goes into the heap
  double horizon_ = 1;           ///< the first bucket that is not yet in the heap

  /// Steps that well-fitted buckets would have spared. Once they outweigh a new fit, that is made.
  std::size_t waste_ = 0;
  std::size_t patience_ = 0;
  std::uint32_t ignored_ = 0;  ///< takes the write that would otherwise need a branch
};

}  // namespace talus
