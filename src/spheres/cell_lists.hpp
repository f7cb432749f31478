#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "spheres/balls.hpp"
#include "spheres/next_hit.hpp"

namespace talus::spheres {

/// The ids of the balls in each of many numbered cells. How many a cell holds is a toss-up that no CPU
/// predicts, so it has two slots, which are read and changed without a branch. The rare further balls are
/// chained to the second.
class CellLists {
  struct Slots {
    Id first = 0;  ///< plus `crowded` if there is a chain
    Id second = both_vacant;
  };

 public:
  /// Collects the balls of some cells, in a buffer with room for all balls and the padding.
  class Catch {
   public:
    Catch(const CellLists& lists, Id* buffer)
        : cells_(lists.cells_.data()), next_(lists.next_.data()), begin_(buffer), end_(buffer) {}

    /// The cell numbered `row` + `column`.
    void take(std::size_t row, std::size_t column) {
      static_assert(std::endian::native == std::endian::little);
      const auto slots = std::bit_cast<std::int64_t>((cells_ + row)[column]);
      std::memcpy(end_, &slots, sizeof(slots));
      flags_ |= static_cast<Id>(slots);
      end_ += 2 + (slots >> 62U);
    }
    bool empty() const { return end_ == begin_; }
    std::span<const Id> padded_with(Id padding) {
      if (flags_ >= crowded) follow_chains();
      for (std::size_t k = 0; k < candidate_padding; ++k) end_[k] = padding;
      return {begin_, end_};
    }

   private:
    void follow_chains() {
      for (Id& first : std::span(begin_, end_)) {
        if (first < crowded) continue;
        first -= crowded;
        for (Id id = next_[(&first)[1]]; id != no_ball; id = next_[id]) *end_++ = id;
      }
    }

    const Slots* cells_;
    const Id* next_;
    Id* begin_;
    Id* end_;
    Id flags_ = 0;
  };

  /// Empty cells, for ids below `balls`.
  void reset(std::size_t cells, std::size_t balls) {
    if (cells > cells_.capacity()) cells_ = LargeVector<Slots>();  // never both arrays at once
    cells_.assign(cells, {});
    next_.resize(balls);
  }
  /// Makes room for one more id.
  void grow() { next_.push_back(no_ball); }
  std::size_t balls() const { return next_.size(); }

  void insert(Id id, std::size_t cell) {
    Slots& slots = cells_[cell];
    if (slots.second >= both_vacant) {
      slots = {id, slots.second == both_vacant ? one_vacant : slots.first};
      return;
    }
    next_[id] = slots.first >= crowded ? next_[slots.second] : no_ball;
    next_[slots.second] = id;
    slots.first |= crowded;
  }

  void remove(Id id, std::size_t cell) {
    Slots& slots = cells_[cell];
    if (slots.first < crowded) {
      slots = {(slots.first == id ? slots.second : slots.first) & ~crowded,
               slots.second == one_vacant ? both_vacant : one_vacant};
      return;
    }
    // All of the cell's balls as one chain, for a moment.
    Id head = slots.first - crowded;
    next_[head] = slots.second;
    Id* link = &head;
    while (*link != id) link = &next_[*link];
    *link = next_[id];
    slots = {next_[next_[head]] == no_ball ? head : head + crowded, next_[head]};
  }

 private:
  // The top two bits of a second slot, as a signed number, are minus the number of vacant slots.
  static constexpr Id one_vacant = 0xC0000000;
  static constexpr Id both_vacant = 0x80000000;
  static constexpr Id crowded = 0x80000000;
  static_assert(max_balls <= Id{1} << 30U);

  LargeVector<Slots> cells_;
  LargeVector<Id> next_;  ///< by ball; it means something only in a chain
};

}  // namespace talus::spheres
