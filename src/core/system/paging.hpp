#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>

/// Long arrays lie in temporary files that are mapped into memory. The system loads their pages as they are
/// touched, and a thread hands them back whenever there are too many. That never changes what they hold.
namespace talus {

/// Bytes: the machine's memory.
std::size_t physical_memory();

/// While it lives, about so many bytes of all long arrays are in memory. It holds for the whole process.
/// Of several that live at once, the least holds.
class PagingLimit {
 public:
  static constexpr std::size_t usual = 256'000'000;

  explicit PagingLimit(std::size_t bytes);
  PagingLimit(const PagingLimit&) = delete;
  PagingLimit& operator=(const PagingLimit&) = delete;
  ~PagingLimit();

 private:
  std::size_t bytes_;
};

/// A file's bytes, to be read only. They count as a long array. The file must not be empty.
std::shared_ptr<void> map_file(const std::filesystem::path& path);

/// Hands the pages back now if there are too many. A walk down a column of a large grid must call this now
/// and then, since it loads them faster than the thread can hand them back.
void keep_to_paging_limit();

/// An array counts as long from half of the limit. A shorter one comes from the heap.
bool is_long_array(std::size_t bytes);
void* allocate_paged(std::size_t bytes);
void free_paged(void* memory, std::size_t bytes) noexcept;

}  // namespace talus
