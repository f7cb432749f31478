#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "talus/error.hpp"
#include "talus/scenario.hpp"

namespace talus {

/// The totals of a run, as in summary.json.
struct Summary {
  std::uint64_t rocks = 0;
  std::uint64_t stopped = 0;
  std::uint64_t left_map = 0;
  std::uint64_t timed_out = 0;
  std::uint64_t caught = 0;
  std::uint64_t impacts = 0;
  double simulated_seconds = 0;
  double compute_seconds = 0;
  double max_penetration = 0;  ///< m
  std::vector<std::string> warnings;
};

struct Progress {
  std::uint64_t done = 0;  ///< rocks
  std::uint64_t total = 0;
};

using WarningHandler = std::function<void(const std::string&)>;

struct RunOptions {
  std::filesystem::path output = "out";  ///< the folder for the results
  int threads = 0;                       ///< 0 uses every core; the results do not depend on it
  bool force = false;                    ///< whether earlier results in the folder may be replaced
  /// Called with 0 done once the inputs are read, then as rocks finish, from one thread at a time. To stop
  /// the run, throw from it: the exception leaves run(), and the output folder stays as it was.
  std::function<void(const Progress&)> on_progress;
  /// Hears each of the summary's warnings as soon as it is known.
  WarningHandler on_warning;
};

/// Reads every input and runs nothing. Returns what it understood, as text for a person to read. Throws an
/// InputError for any input that run() would refuse.
std::string check(const Scenario& scenario, const WarningHandler& on_warning = {});

/// Runs the scenario and writes all its results. Bad input throws an InputError before anything is written.
Summary run(const Scenario& scenario, const RunOptions& options = {});

/// Such as "0.1.0".
std::string version();

}  // namespace talus
