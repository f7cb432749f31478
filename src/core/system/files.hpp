#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace talus {

bool may_read(const std::filesystem::path& file);
bool may_write_in(const std::filesystem::path& folder);

/// Throws the std::runtime_error that reports a failed write.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, std::string_view cause);

/// Some file systems report a full disk only now. Without it, a power cut could also leave an empty file.
void flush_to_disk(const std::filesystem::path& path);

/// Calls `write`, which must make the file `draft`, and then renames that to `path`. So `path` changes whole
/// or not at all, and a process that has the earlier file open keeps it.
void replace_by_draft(const std::filesystem::path& path, const std::filesystem::path& draft,
                      const std::function<void()>& write);

/// Keeps other processes out of a folder. The lock ends with the process, however that ends.
class FolderLock {
 public:
  FolderLock() = default;
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  /// False if another process holds the lock. On a file system that has no locks, it always succeeds.
  bool take(const std::filesystem::path& folder);

 private:
  int descriptor_ = -1;
};

}  // namespace talus
