#pragma once

#include "formats/binary/block_file.hpp"
#include "hazard/hazard_maps.hpp"
#include "run/identity.hpp"
#include "scene/outcome.hpp"
#include "scene/scene.hpp"

/// Reads the shards of format 1, and the identity of its unfinished runs. That format has no names: numbers
/// follow one another in a fixed order, little-endian, and a list or a text starts with its length in 8
/// bytes.
namespace talus::format_1 {

RunHeader read_header(BlockReader& file);

/// Reads what follows the header of shard.maps, and adds it to `maps`. Returns the seconds of computing.
double add_maps(BlockReader& file, const Grid& grid, HazardMaps& maps);

Outcome read_outcome(BlockReader& file);

/// Format 1 does not say whether a rock stopped within an area. This finds that from where its centre ended.
void mark_stops(const Scene& scene, Outcome& outcome);

}  // namespace talus::format_1
