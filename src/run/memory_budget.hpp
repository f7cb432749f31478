#pragma once

#include <algorithm>
#include <cstddef>

#include "core/error.hpp"
#include "core/system/paging.hpp"
#include "talus/study.hpp"

namespace talus {

/// Bytes that the parts of a run may keep in memory.
struct MemoryBudget {
  explicit MemoryBudget(const RunOptions& options) {
    constexpr double most = 1e6;  // GB
    const bool is_sound = !options.memory || (*options.memory > 0 && *options.memory <= most);
    if (!is_sound) refuse("`memory` is in GB, and must be above 0 and at most {:.0f}.", most);
    const std::size_t all =
        options.memory ? static_cast<std::size_t>(*options.memory * 1e9) : physical_memory() / 2;
    // Unless the user has chosen, the terrain gets no more than it usually needs.
    terrain = options.memory ? all / 4 : std::min(all / 4, PagingLimit::usual);
    maps = all / 2;
    outcomes = std::min<std::size_t>(all / 16, 32'000'000);
  }

  std::size_t terrain = 0;
  std::size_t maps = 0;
  std::size_t outcomes = 0;  ///< those that wait for a rock with a lower id
};

}  // namespace talus
