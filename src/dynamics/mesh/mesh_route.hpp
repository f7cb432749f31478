#pragma once

#include <memory>

#include "dynamics/pair_route.hpp"

namespace talus {

/// The route between two rocks of any shape, concave or not. Only the first may be a ball.
std::unique_ptr<PairRoute> make_mesh_route();

}  // namespace talus
