#include "core/system/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace talus {

bool may_read(const std::filesystem::path& file) {
  return access(file.c_str(), R_OK) == 0;
}

bool may_write_in(const std::filesystem::path& folder) {
  return access(folder.c_str(), W_OK | X_OK) == 0;
}

void fail_to_write(const std::filesystem::path& path, std::string_view cause) {
  throw std::runtime_error(
      fmt::format("{}: cannot be written: {}. Check the free space on that disk.", path.string(), cause));
}

void flush_to_disk(const std::filesystem::path& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool flushed = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
  const int error = errno;
  if (file >= 0) ::close(file);
  if (!flushed) fail_to_write(path, std::generic_category().message(error));
}

void replace_by_draft(const std::filesystem::path& path, const std::filesystem::path& draft,
                      const std::function<void()>& write) {
  try {
    write();
    flush_to_disk(draft);
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw;
  }
  std::filesystem::rename(draft, path);
  flush_to_disk(path.parent_path());
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

bool FolderLock::take(const std::filesystem::path& folder) {
  descriptor_ = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace talus
