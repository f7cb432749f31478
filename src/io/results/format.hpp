#pragma once

#include <array>

#include "ensemble/outcome.hpp"

namespace talus {

/// The version of the result folder as a whole. It rises when a file, key or column changes its meaning or
/// goes away.
inline constexpr int results_format = 1;

namespace result_file {
inline constexpr const char* summary = "summary.json";
inline constexpr const char* scenario = "scenario.toml";
inline constexpr const char* deposits = "deposits.csv";
inline constexpr const char* trajectories = "trajectories.csv";
inline constexpr const char* impacts = "impacts.csv";
inline constexpr const char* geopackage = "results.gpkg";
inline constexpr const char* report = "report.html";
inline constexpr const char* rocks = "rocks";
}  // namespace result_file

/// In the order of Fate.
inline constexpr std::array<const char*, 4> fate_names = {"stopped", "left_map", "timed_out", "caught"};

constexpr const char* name_of(Fate fate) {
  return fate_names[static_cast<std::size_t>(fate)];
}

}  // namespace talus
