#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>

#include "ensemble/hazard_maps.hpp"
#include "ensemble/outcome.hpp"
#include "ensemble/scene.hpp"

namespace talus {

/// The maps count in 32 bits.
inline constexpr std::uint64_t max_rocks = std::numeric_limits<std::uint32_t>::max();

/// Takes every outcome once, in the order of the ids and from one thread at a time. An exception that it
/// throws ends the run.
using OutcomeSink = std::function<void(std::span<const Outcome>)>;

struct EnsembleResult {
  HazardMaps maps;
  double compute_seconds = 0;  ///< wall time, less the sink's share
};

/// Throws an InputError if a release with a given elevation puts a rock in the ground.
void check_releases(const Scene& scene);

/// Runs each rock alone. `threads` = 0 uses every core; the results do not depend on it.
EnsembleResult run_ensemble(const Scene& scene, int threads, const OutcomeSink& sink);

}  // namespace talus
