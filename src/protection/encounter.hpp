#pragma once

#include <cstdint>
#include <optional>

#include "contact/impact.hpp"
#include "motion/body.hpp"
#include "talus/enums.hpp"

namespace talus {

/// The record of a body hitting a tree or a loose stone, or reaching the line of a net.
struct Encounter {
  enum class Result : std::uint8_t { held, broke, passed_over, struck_rope, struck_end };

  Counterpart counterpart = Counterpart::tree;  ///< or `barrier` for a net, or `terrain` for a stone
  std::uint64_t other = 0;                      ///< the stem's id, or the net's index among the barriers
  Result result = Result::held;
  bool is_first = true;  ///< the body has not hit this stem before, or has only now reached this net
  double ago = 0;        ///< s before the end of the last arc
  double along = 0;      ///< m along a net
  Vec3 point;            ///< on a stem's bark, or on a net's line beside the centre of mass
  Vec3 normal;           ///< into the body
  State before;
  State after;  ///< equals `before` if a stem holds, as an ordinary impact then follows
};

/// The impact to list for an encounter, if it has changed the body's velocity.
inline std::optional<Impact> impact_of(const Encounter& met, const Body& body, double time) {
  const double impulse = body.mass * met.normal.dot(met.after.velocity - met.before.velocity);
  if (!(impulse > 0)) return std::nullopt;
  return Impact{time,
                0,
                met.counterpart,
                met.other,
                met.point,
                met.normal,
                impulse,
                body.kinetic_energy(met.before),
                body.kinetic_energy(met.after)};
}

}  // namespace talus
