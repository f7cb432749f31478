#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "hazard/hazard_maps.hpp"

namespace talus {

/// Holds one thread's passages, and adds them to the maps tile by tile. Added rock by rock, the histograms of
/// a busy slope would travel between the cores' caches for every rock.
class PassageBuffer {
 public:
  explicit PassageBuffer(HazardMaps& maps) : maps_(&maps) {}

  void add(std::span<const Passage> passages, std::size_t release);
  /// Adds what is still held. Call it before the maps are read.
  void flush();

 private:
  /// Consecutive passages within one tile.
  struct Stretch {
    std::size_t tile;
    std::size_t first;
    std::size_t count;
    std::size_t release;
  };

  HazardMaps* maps_;
  std::vector<Passage> passages_;
  std::vector<Stretch> stretches_;
};

}  // namespace talus
