#pragma once

#include "formats/binary/block_file.hpp"
#include "hazard/hazard_maps.hpp"
#include "scene/outcome.hpp"
#include "scene/scene.hpp"

/// The two binary files of a shard. docs/long_runs.md gives their fields, which every later version must
/// read.
namespace talus {

namespace shard_file {
inline constexpr const char* maps = "shard.maps";
inline constexpr const char* outcomes = "shard.outcomes";
}  // namespace shard_file

void write_outcome(BlockWriter& file, Outcome outcome);
Outcome read_outcome(BlockReader& file);

/// What follows the header of shard.maps.
void write_maps(BlockWriter& file, const HazardMaps& maps, double compute_seconds);
/// Adds those to `maps`, which are of the same scene. Returns the seconds of computing.
double add_maps(BlockReader& file, const Scene& scene, HazardMaps& maps);

}  // namespace talus
