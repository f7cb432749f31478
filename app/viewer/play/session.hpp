#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "play/stage.hpp"

namespace talus::viewer {

/// What is to be shown.
struct Source {
  std::filesystem::path path;  ///< a scenario, or a folder of results
  std::vector<std::string> overrides;
  std::optional<std::uint64_t> rocks;  ///< of an ensemble
};

/// A click on a rock.
struct Poke {
  std::uint64_t id = 0;
  Vec3 arm;        ///< from its centre to the point, in its own axes
  Vec3 direction;  ///< of the line of sight
  double strength = 1;
};

/// A stage, with the paths and the energies that it has shown so far. All of it works on one thread. A call
/// that throws an InputError has changed nothing.
class Session {
 public:
  /// Asked between slices of the work, which take some hundredths of a second.
  using Patience = std::function<bool()>;

  explicit Session(const Source& source);

  const Stage& stage() const { return *stage_; }
  double time() const { return stage_->time(); }
  /// A replay's end, or else the scenario's duration.
  double duration() const;

  /// Stops early once `goes_on` says no. Only a replay goes back.
  void advance_to(double time, const Patience& goes_on = {});
  /// Returns whether the search is over: at an impact, or with none to come.
  bool seek_impact(std::optional<std::uint64_t> id, const Patience& goes_on);
  Frame frame(bool with_marks);

  void poke(const Poke& poke);
  void add(const Vec3& place, const Vec3& direction);
  void lift(const Vec2& centre, double radius, double lift, double duration);
  /// Makes an ensemble a world, from where its rocks are. Returns the ids that they had.
  std::vector<std::uint64_t> become_world();

  /// From time 0, with this scenario in place of the present one.
  void restart(const Scenario& scenario);
  /// From time 0, with all that the user has done; or as the file has it.
  void restart();
  void revert();
  /// Writes a scenario that repeats all up to now.
  void save(const std::filesystem::path& path) const;

 private:
  /// The end of a rock's path so far.
  struct Trail {
    PathPoint end;
    Vec3 heading;
    Vec3 seen_at;
  };

  void take(std::unique_ptr<Stage> stage);
  double next_tick() const { return static_cast<double>(ticks_) * tick_; }
  void slice(double time);
  void record();
  void extend_trail(const Pose& pose);
  void note_energy();
  void note_change() { scenario_ = std::make_shared<Scenario>(stage_->scenario()); }

  Source source_;
  std::unique_ptr<Stage> stage_;
  std::shared_ptr<const Scenario> scenario_;
  double tick_ = 0;  ///< s between looks at the paths, whatever the frames' times
  std::uint64_t ticks_ = 0;
  double stride_ = 0;  ///< s that one slice may cover

  std::map<std::uint64_t, Trail> trails_;
  std::vector<PathPoint> new_paths_;
  std::size_t path_points_ = 0;
  std::vector<EnergyMoment> energies_;
  double energy_interval_ = 0;
  std::map<std::uint64_t, double> start_heights_;
};

}  // namespace talus::viewer
