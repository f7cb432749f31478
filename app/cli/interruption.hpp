#pragma once

#include <atomic>

namespace talus {

inline constexpr int interrupted_status = 130;

/// From now on SIGINT and SIGTERM end the program at once, with that status. Returns the flag that they set
/// instead after defer_interruption().
const std::atomic<bool>* catch_interruption();

/// There is work to save, so a signal leaves the program a moment. It then ends it all the same, which a
/// run's folder can bear at any time.
void defer_interruption();

}  // namespace talus
