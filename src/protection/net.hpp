#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "collision/line_set.hpp"
#include "collision/proximity_watch.hpp"
#include "protection/encounter.hpp"
#include "terrain/terrain.hpp"

namespace talus {

/// m. A net bulges by more than this as it brakes a rock, so two that are closer cannot work in turn.
inline constexpr double least_net_spacing = 2;

/// Where one body is on its way past a net.
struct NetPassage {
  enum class Phase : std::uint8_t {
    clear,  ///< it has not reached the net's line
    over,   ///< it is above the top rope, and may yet strike it
    past,   ///< the net has no more effect on it, until it has left the line
  };

  ProximityWatch watch;
  Phase phase = Phase::clear;
};

/// Where a body last broke through a net.
struct Breach {
  Vec2 point = Vec2::Zero();
  Vec2 normal = Vec2::Zero();
  double energy = 0;  ///< J that the nets took there

  void serialize(auto& archive) { archive(point, normal, energy); }
};

/// The energy that each net has taken from the rocks of one event. Its brakes stay spent for the others.
class NetLoads {
 public:
  /// J, by the net's index among the barriers.
  double on(std::size_t barrier) const { return barrier < loads_.size() ? loads_[barrier] : 0; }
  void add(const Encounter& met, const Body& body) {
    if (met.counterpart != Counterpart::barrier) return;
    if (met.other >= loads_.size()) loads_.resize(met.other + 1);
    loads_[met.other] += body.kinetic_energy(met.before) - body.kinetic_energy(met.after);
  }

  void serialize(auto& archive) { archive(loads_); }

 private:
  std::vector<double> loads_;
};

/// A rockfall net: a vertical curtain along lines. It acts on a rock that is wholly below its top and between
/// its ends, at the instant when any part of the rock reaches it.
struct Net {
  std::size_t barrier = 0;  ///< its index among the scenario's barriers
  LineSet lines;
  double height = 0;    ///< m, vertically above the ground
  double capacity = 0;  ///< J

  /// A body that starts on the line is not stopped there.
  NetPassage start(const Body& body, const State& state) const;
  /// Appends what the body meets in the first `length` seconds of an arc. It stops where the net holds the
  /// body, and returns that time, or else `length`.
  double follow(const Terrain& terrain, const Body& body, const Arc& arc, double length, NetPassage& passage,
                std::vector<Encounter>& found) const;
  /// Takes up to the capacity, less the `load` (J) that it has already, from a body that it holds. If that
  /// has energy left, the net breaks. Nets in one place take no more together than the strongest of them.
  void absorb(const Body& body, double load, State& state, Encounter& encounter, Breach& breach) const;
};

}  // namespace talus
