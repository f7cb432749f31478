#pragma once

#include <map>
#include <string>

#include "geometry/mesh.hpp"
#include "io/loaded_study.hpp"

namespace talus {

/// As load_study(), but a rock whose `mesh` is one of these names takes that closed, outward-facing mesh in
/// place of a file.
LoadedStudy load_study(const Scenario& scenario, const std::map<std::string, Mesh>& meshes);

}  // namespace talus
