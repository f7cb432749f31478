#pragma once

#include "core/error.hpp"
#include "ensemble/scene.hpp"
#include "talus/scenario.hpp"

namespace talus {

/// Reads or generates the rock that a [[rock]] table describes. `spec.mesh` is opened as it stands, so the
/// caller has resolved it against the scenario's folder.
RockType load_rock(const RockSpec& spec, Warnings& warnings);

}  // namespace talus
