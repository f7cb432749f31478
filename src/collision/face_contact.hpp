#pragma once

#include <array>
#include <cstdint>

#include "collision/contact.hpp"
#include "motion/arc.hpp"
#include "motion/gap.hpp"
#include "terrain/patch.hpp"

/// The narrow phase for one corner of a body, or a ball, against one triangle of the terrain.
namespace talus {

/// The space above and below a triangle, along its normal.
struct FacePrism {
  FacePrism() = default;
  FacePrism(const Patch& patch, const Patch::Face& face);

  Plane plane;
  std::array<Plane, 3> sides;
  std::array<double, 3> overlaps{};  ///< m by which each side lies beyond its edge
};

TimeBound sweep_corner(const Motion& motion, std::uint32_t corner, const FacePrism& face,
                       const Horizon& ahead);

void collide_corner(const Body& body, const State& state, std::uint32_t corner, const FacePrism& face,
                    const Terrain& terrain, Contacts& contacts);

}  // namespace talus
