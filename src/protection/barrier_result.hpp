#pragma once

#include <array>
#include <cstdint>

namespace talus {

/// What became of a rock at a net, a dam or a ditch. It goes on after any of these but the first.
enum class BarrierResult : std::uint8_t { caught, passed_over, broke_through, struck_rope, struck_end };

/// As results and shards spell them.
inline constexpr std::array barrier_result_names = {"caught", "passed_over", "broke_through", "struck_rope",
                                                    "struck_end"};

}  // namespace talus
