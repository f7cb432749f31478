#include "core/system/paging.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <map>
#include <mutex>
#include <new>
#include <set>
#include <system_error>
#include <thread>

#include "core/system/files.hpp"
#include "core/system/process.hpp"

namespace talus {
namespace {

constexpr std::size_t shortest_paged = 65536;        // bytes
constexpr std::size_t later_libraries = 32'000'000;  // bytes
constexpr std::chrono::milliseconds time_between_looks{2};

std::atomic<std::size_t> paging_limit = PagingLimit::usual;

/// Bytes of all files that this process has in memory, with its libraries.
std::size_t resident_file_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

/// The file has no name, so it goes when it is unmapped, however the process ends.
void* map_temporary_file(std::size_t bytes) {
  // /tmp is often in memory itself, and /var/tmp is meant for large files.
  const std::string chosen = environment_variable("TMPDIR").value_or("");
  const std::string folder = chosen.empty() ? "/var/tmp" : chosen;
  std::string name = folder + "/talus-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  // Space is set aside now, since a full disk would later end the process with a signal.
  const int error = descriptor < 0 || unlink(name.c_str()) != 0
                        ? errno
                        : posix_fallocate(descriptor, 0, static_cast<off_t>(bytes));
  void* const memory =
      error == 0 ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0) : nullptr;
  if (descriptor >= 0) close(descriptor);
  if (error != 0) {
    fail_to_write(folder,
                  fmt::format("{}. A large map needs {:.2g} GB more there, or in the folder that the "
                              "environment variable TMPDIR names",
                              std::generic_category().message(error), static_cast<double>(bytes) / 1e9));
  }
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

/// The mapped files. Its thread runs only while there are any.
class Pager {
 public:
  void add(void* memory, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    // With huge pages, a walk along one column would load the whole array between two looks.
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    arrays_[memory] = bytes;
    if (watcher_.joinable()) return;
    files_at_first_ = other_files_ = resident_file_bytes();
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
  }

  bool remove(void* memory) {
    std::jthread ending;  // joined only once the lock is free
    const std::scoped_lock lock(mutex_);
    const auto array = arrays_.extract(memory);
    if (!array) return false;
    munmap(memory, array.mapped());
    if (arrays_.empty()) ending = std::move(watcher_);
    return true;
  }

  void add_limit(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    limits_.insert(bytes);
    paging_limit = *limits_.begin();
  }

  void remove_limit(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    limits_.erase(limits_.find(bytes));
    paging_limit = limits_.empty() ? PagingLimit::usual : *limits_.begin();
  }

  void look() {
    const std::scoped_lock lock(mutex_);
    if (arrays_.empty() || resident_file_bytes() <= other_files_ + paging_limit) return;
    for (const auto& [memory, bytes] : arrays_) madvise(memory, bytes, MADV_DONTNEED);
    // What is left is libraries, but also pages that a quick reader has touched again meanwhile.
    other_files_ = std::min(resident_file_bytes(), files_at_first_ + later_libraries);
  }

 private:
  void watch(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::this_thread::sleep_for(time_between_looks);
      look();
    }
  }

  std::size_t files_at_first_ = 0;  ///< bytes in memory before the first array
  std::size_t other_files_ = 0;     ///< the same for all but the arrays, when it was last known
  std::mutex mutex_;
  std::map<void*, std::size_t> arrays_;
  std::multiset<std::size_t> limits_;
  std::jthread watcher_;
};

/// It is never destroyed, since arrays may live until the very end of the program.
Pager& pager() {
  static Pager& only = *new Pager;
  return only;
}

}  // namespace

std::size_t physical_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

PagingLimit::PagingLimit(std::size_t bytes) : bytes_(bytes) {
  pager().add_limit(bytes);
}

PagingLimit::~PagingLimit() {
  pager().remove_limit(bytes_);
}

std::shared_ptr<void> map_file(const std::filesystem::path& path) {
  const std::size_t bytes = std::filesystem::file_size(path);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* const memory = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, descriptor, 0);
  const int error = errno;
  if (descriptor >= 0) close(descriptor);
  if (memory == MAP_FAILED) throw std::system_error(error, std::generic_category(), path.string());
  pager().add(memory, bytes);
  return {memory, [](void* mapped) { pager().remove(mapped); }};
}

void keep_to_paging_limit() {
  pager().look();
}

bool is_long_array(std::size_t bytes) {
  return bytes >= std::max(shortest_paged, paging_limit / 2);
}

void* allocate_paged(std::size_t bytes) {
  if (!is_long_array(bytes)) return ::operator new(bytes);
  void* const memory = map_temporary_file(bytes);
  pager().add(memory, bytes);
  return memory;
}

void free_paged(void* memory, std::size_t bytes) noexcept {
  if (bytes < shortest_paged || !pager().remove(memory)) ::operator delete(memory);
}

}  // namespace talus
