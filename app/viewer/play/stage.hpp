#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "core/error.hpp"
#include "play/frame.hpp"

namespace talus::viewer {

/// A world that goes on from where an ensemble is.
struct Handover {
  Scenario scenario;
  std::vector<std::uint64_t> ids;  ///< that each of its rocks had in the ensemble
};

/// An engine of any mode, or a finished run, as the viewer sees it. Looking at it never changes the motion.
class Stage {
 public:
  virtual ~Stage() = default;

  const std::shared_ptr<const Scenery>& scenery() const { return scenery_; }
  /// Running it gives what the stage has shown, with all that was done to it.
  const Scenario& scenario() const { return scenario_; }
  const Warnings& warnings() const { return warnings_; }

  virtual double time() const = 0;
  /// Only a replay has one, and only a replay can go back.
  virtual std::optional<double> end() const { return std::nullopt; }
  /// Whether nothing more will move by itself.
  virtual bool is_over() const = 0;
  virtual void advance_to(double time) = 0;
  /// Goes to the next impact, of one rock or of any, and returns true; or else to `until`.
  virtual bool advance_to_impact(double until, std::optional<std::uint64_t> id) = 0;

  /// Of those among the first `limit` rocks that are in the scene.
  virtual std::vector<Pose> poses(std::size_t limit) const = 0;
  /// The contacts now, and the impacts of the last moment.
  virtual std::vector<Mark> marks() = 0;
  /// The heights that have changed since the last call.
  virtual std::vector<NewHeight> take_ground() { return {}; }

  /// An ensemble's rocks are alone and its ground is fixed, so it must become a world to be touched.
  virtual std::optional<Handover> handover() { return std::nullopt; }
  /// These three throw an InputError that says why, where they cannot be done.
  virtual void strike(std::uint64_t /*id*/, const Vec3& /*impulse*/, const Vec3& /*offset*/) {
    refuse_touch();
  }
  /// Adds a rock over that place or, in a box, a ball near it along `direction`.
  virtual void add(const Vec3& /*place*/, const Vec3& /*direction*/) { refuse_touch(); }
  virtual void lift(const Vec2& /*centre*/, double /*radius*/, double /*lift*/, double /*duration*/) {
    refuse_touch();
  }

 protected:
  /// s on the clock, for which an impact stays marked.
  static constexpr double mark_life = 0.3;

  [[noreturn]] static void refuse_touch() {
    refuse("A replay cannot be changed. To touch it, view the scenario.toml in its folder.");
  }

  std::shared_ptr<const Scenery> scenery_;
  Scenario scenario_;
  Warnings warnings_;
};

/// These take a completed scenario. Of an ensemble, at most `rocks` are shown.
std::unique_ptr<Stage> box_stage(const Scenario& scenario);
std::unique_ptr<Stage> world_stage(const Scenario& scenario);
std::unique_ptr<Stage> ensemble_stage(const Scenario& scenario, std::uint64_t rocks);
/// Of a finished ensemble or world.
std::unique_ptr<Stage> replay_stage(const std::filesystem::path& folder, std::uint64_t rocks);

}  // namespace talus::viewer
