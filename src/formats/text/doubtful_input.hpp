#pragma once

#include <utility>

#include "core/error.hpp"

/// Release 0.1.0 took some files that are now refused as doubtful. Its stored results and shards must still
/// open, and their inputs cannot be mended, since they are held to their checksums.
namespace talus {

/// While one that `is_active` lives, this thread passes over such doubts.
class StoredRunScope {
 public:
  explicit StoredRunScope(bool is_active) : was_active_(std::exchange(active(), active() || is_active)) {}
  StoredRunScope(const StoredRunScope&) = delete;
  StoredRunScope& operator=(const StoredRunScope&) = delete;
  ~StoredRunScope() { active() = was_active_; }

  static bool is_active() { return active(); }

 private:
  static bool& active() {
    thread_local bool is_active = false;
    return is_active;
  }

  bool was_active_;
};

/// Like refuse(), but it returns within a StoredRunScope.
template <class... Args>
void refuse_doubtful(fmt::format_string<Args...> text, Args&&... args) {
  if (!StoredRunScope::is_active()) refuse(text, std::forward<Args>(args)...);
}

}  // namespace talus
