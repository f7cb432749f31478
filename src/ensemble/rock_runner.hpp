#pragma once

#include <atomic>
#include <cstdint>

#include "fall/fall.hpp"
#include "hazard/hazard_maps.hpp"
#include "hazard/passage_buffer.hpp"
#include "hazard/recording.hpp"
#include "hazard/swath.hpp"
#include "scene/launcher.hpp"
#include "scene/outcome.hpp"
#include "scene/scene.hpp"

namespace talus {

/// Runs one rock after another and records each. A thread has one.
class RockRunner : private FallObserver {
 public:
  /// Thrown once `stop` is set. The rock under way has then left no trace in the maps.
  struct Dropped {};

  RockRunner(const Scene& scene, const Launcher& launcher, HazardMaps& maps,
             const std::atomic<bool>* stop = nullptr)
      : stop_(stop),
        scene_(&scene),
        launcher_(&launcher),
        maps_(&maps),
        passages_(maps),
        fall_(surroundings_of(scene)),
        tracer_(scene, scene.terrain),
        swath_(scene.terrain.grid()),
        kept_(scene, scene.trajectories) {}

  Outcome run(std::uint64_t id);
  /// Makes sure that the maps hold every rock that was run.
  void finish() { passages_.flush(); }

 private:
  void on_arc(double time, const Arc& arc, double length, const State& end) override;
  void on_impact(const Impact& impact) override;
  void on_encounter(double time, const Encounter& encounter) override;
  void add_sample(double time, const State& state);
  void add_to_maps(std::span<const Stride> path, std::size_t release);

  const std::atomic<bool>* stop_;
  const Scene* scene_;
  const Launcher* launcher_;
  HazardMaps* maps_;
  PassageBuffer passages_;
  Fall fall_;
  RockTracer tracer_;
  Swath swath_;
  RockSample kept_;
  bool is_kept_ = false;
  const Body* body_ = nullptr;
  Outcome outcome_;
};

}  // namespace talus
