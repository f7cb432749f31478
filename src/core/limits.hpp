#pragma once

#include <cstdint>
#include <limits>

namespace talus {

/// The maps count in 32 bits.
inline constexpr std::uint64_t max_rocks = std::numeric_limits<std::uint32_t>::max();

}  // namespace talus
