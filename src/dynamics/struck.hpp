#pragma once

#include <cstdint>

namespace talus {

/// What a body has met.
enum class Struck : std::uint8_t { terrain, obstacle, tree, barrier, rock };

}  // namespace talus
