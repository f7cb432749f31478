#pragma once

#include <memory>

#include "dynamics/collider.hpp"

namespace talus {

struct Obstacles;

/// Keeps one body's way past the obstacles, which must outlive it.
std::unique_ptr<Collider> make_obstacle_sweep(const Obstacles& obstacles);

}  // namespace talus
