#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace talus {

/// Asks for huge pages for a long array. Read at random, it would otherwise wait for the page table as long
/// as for its data.
template <class Value>
struct HugePageAllocator {
  using value_type = Value;

  HugePageAllocator() = default;
  template <class Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  Value* allocate(std::size_t count) {
    const std::size_t unit = alignment(count);
    const std::size_t bytes = (count * sizeof(Value) + unit - 1) / unit * unit;
    void* memory = ::operator new(bytes, std::align_val_t{unit});
#ifdef __linux__
    if (unit == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);  // a hint: a refusal costs only speed
#endif
    return static_cast<Value*>(memory);
  }

  void deallocate(Value* memory, std::size_t count) {
    ::operator delete(memory, std::align_val_t{alignment(count)});
  }

  bool operator==(const HugePageAllocator&) const = default;

 private:
  static constexpr std::size_t huge_page = std::size_t{1} << 21;
  static constexpr std::size_t cache_line = 64;

  static std::size_t alignment(std::size_t count) {
    return count * sizeof(Value) >= huge_page / 4 ? huge_page : std::max(cache_line, alignof(Value));
  }
};

template <class Value>
using LargeVector = std::vector<Value, HugePageAllocator<Value>>;

}  // namespace talus
