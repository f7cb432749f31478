#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"
#include "talus/scenario.hpp"

namespace talus::bench {

/// A real terrain and a point high on it.
struct Site {
  std::string_view name;
  double x;
  double y;

  std::filesystem::path dem() const;
};

const Site& site_called(std::string_view name);

/// The real terrains and rocks belong to others, so they lie outside the project: in TALUS_DATA, or beside
/// it.
std::filesystem::path data_folder();

/// Says so in the output if the file is not there.
bool is_missing(const std::filesystem::path& file);

/// The defaults of `talus run`, with no rock kept in full.
Scenario scenario_at(const Site& site, std::uint64_t rocks);

inline constexpr const char* bench_rock = "rocks/bench64.obj";
inline constexpr double common_step = 0.002;  ///< s

/// What every engine can run: one convex rock, and constant restitution and friction.
Scenario common_scenario(const Site& site, std::uint64_t rocks);

Scene load_scene(const Scenario& scenario);

/// The ceil(n / 2)-th smallest.
double median(std::vector<double> values);

}  // namespace talus::bench
