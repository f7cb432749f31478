#include "tools/calibrate/trials.hpp"

#include <algorithm>
#include <cmath>

#include "ensemble/ensemble.hpp"
#include "load/stages.hpp"
#include "scenario/complete.hpp"
#include "scene/launcher.hpp"
#include "terrain/earthworks.hpp"

namespace talus {

Trials::Trials(LoadedStudy& study, const RunOptions& options, std::span<const LineMeasurement> measurements)
    : scene_(study.scene), options_(options), measurements_(measurements) {
  scene_.trajectories = 0;
  if (measurements.empty()) scene_.measuring_lines.clear();
  scene_.earthwork_lines.clear();
  scene_.intensities.clear();
  // Real deposits come from the releases in proportion to their rates, so the simulated ones must too.
  const auto falls = [](const Release& release) {
    return release.rate > 0 ? release.rate : static_cast<double>(release.count);
  };
  double all = 0;
  for (const Release& release : scene_.releases) all += falls(release);
  for (Release& release : scene_.releases) {
    shares_.push_back(falls(release) / all);
    // A trial has few rocks, so each takes a random one of the release's points and not the next in turn.
    release.place = [place = release.place](std::uint64_t, RandomStream& random) {
      return place(random.bits() >> 24U, random);
    };
  }
  constexpr std::uint64_t sampled_starts = 2000;
  set_rocks(sampled_starts);
  const Launcher launcher(scene_);
  for (std::uint64_t id = 0; id < scene_.rock_count(); ++id) starts_.push_back(launcher.draw(id).place);
  for (const Vec2& start : starts_) source_ += start / static_cast<double>(starts_.size());
  std::ranges::sort(starts_, {}, [](const Vec2& start) { return std::pair(start.x(), start.y()); });
  starts_.erase(std::ranges::unique(starts_).begin(), starts_.end());
}

// Rocks may meet any obstacle and any earthwork, since the maps do not tell.
bool Trials::has_met(const std::string& ground) const {
  const Ground* found = find_class(scene_.grounds, ground);
  if (found == nullptr || find_class(scene_.obstacle_grounds, ground) != nullptr) return true;
  const auto zone = static_cast<Zone>(found - scene_.grounds.data());
  const Earthworks* earthworks = scene_.terrain.earthworks();
  return crossed_zones_[zone] ||
         (earthworks != nullptr && std::ranges::count(earthworks->works(), zone, &Earthwork::zone) > 0);
}

const Vec2& Trials::nearest_start(const Vec2& place) const {
  return *std::ranges::min_element(starts_, {}, [&](const Vec2& start) {
    return square(start.x() - place.x()) + square(start.y() - place.y());
  });
}

Deposit Trials::deposit_at(const Vec2& place) const {
  return {place, (place - nearest_start(place)).norm()};
}

Observations Trials::run(const Scenario& scenario, std::uint64_t rocks) {
  ++scene_.seed;
  for (std::vector<Ground>* grounds : {&scene_.grounds, &scene_.obstacle_grounds}) {
    for (Ground& ground : *grounds) ground = find_ground(scenario, ground.name);
  }
  lay_stones(scenario, scene_);
  set_rocks(rocks);
  Observations simulated{.at_lines = std::vector<std::vector<double>>(measurements_.size())};
  cut_short_ = 0;
  const EnsembleResult result =
      run_ensemble(scene_, options_.threads, [&](std::span<const Outcome> outcomes) {
        for (const Outcome& outcome : outcomes) {
          simulated.deposits.push_back(deposit_at(outcome.end.head<2>()));
          for (std::size_t i = 0; i < measurements_.size(); ++i) {
            if (const auto value = measurements_[i].value_of(outcome, scene_.terrain))
              simulated.at_lines[i].push_back(*value);
          }
          cut_short_ += is_cut_short(outcome.fate) ? 1 : 0;
        }
      });
  seconds_ += result.compute_seconds;
  const Terrain& terrain = scene_.terrain;
  result.maps.for_each_cell([&](Cell cell, const CellRecord& /*record*/) {
    crossed_zones_.set(terrain.natural_zone_at(terrain.grid().centre(cell)));
  });
  cut_short_ /= static_cast<double>(simulated.deposits.size());
  // Rocks that only just reach a line have no speed or height left, and this continues that trend.
  for (std::vector<double>& values : simulated.at_lines) {
    if (values.empty()) values.push_back(0);
  }
  progress_.done += rocks;
  if (options_.on_progress) options_.on_progress(progress_);
  return simulated;
}

/// Divides the rocks by systematic sampling, so that even a tiny release gets its share on average.
void Trials::set_rocks(std::uint64_t rocks) {
  double due = RandomStream(scene_.seed, 2, Draw::calibration).uniform();
  for (std::size_t i = 0; i < shares_.size(); ++i) {
    due += shares_[i] * static_cast<double>(rocks);
    scene_.releases[i].count = static_cast<std::uint64_t>(due);
    due -= std::floor(due);
  }
}

}  // namespace talus
