#pragma once

#include "dynamics/footing.hpp"
#include "maps/hazard_maps.hpp"
#include "scene/outcome.hpp"

namespace talus {

/// Counts a tree in a rock's outcome and on the maps, or notes a net in the outcome.
void count_encounter(double time, const Encounter& encounter, const Body& body, const Terrain& terrain,
                     Outcome& outcome, HazardMaps& maps);

}  // namespace talus
