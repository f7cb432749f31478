#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "talus/error.hpp"
#include "talus/scenario.hpp"

namespace talus {

struct BoxSummary {
  std::uint64_t balls = 0;
  std::uint64_t collisions = 0;  ///< between balls, each once
  std::uint64_t wall_collisions = 0;
  double compressibility = 0;  ///< PV/NkT over the whole run
  double energy_start = 0;     ///< J, with gravity's
  double energy_end = 0;
  double max_overlap = 0;  ///< m
};

/// One of the numbers that answer a study's questions. docs/results.md lists them. NaN is no value.
struct Figure {
  std::string subject;   ///< "line", "area", "net", "dam", "ditch", or "rocks" for all of them
  std::string name;      ///< of the place; "houses/Mill" for a feature of its file
  std::string quantity;  ///< such as "design_energy"
  double value = 0;
  double low = 0;  ///< the ends of its 95% confidence interval
  double high = 0;
  std::uint64_t rocks = 0;  ///< how many it rests on
  /// Where lost rocks could still have reached the place, `value` is a lower bound and this the upper one.
  double upper = std::numeric_limits<double>::quiet_NaN();
};

/// The totals of a run, as in summary.json. A box has only the seconds, the warnings and `box`.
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
  /// The ids of rocks whose numbers failed. They count as timed out, where they were last known.
  std::vector<std::uint64_t> failed;
  std::vector<Figure> figures;
  std::vector<std::string> warnings;
  std::optional<BoxSummary> box;
  /// Says that the ground was assumed, for a person to read. Empty if the scenario names all of it.
  std::string ground_notice;
  std::uint64_t broken = 0;     ///< the released rocks that broke
  std::uint64_t fragments = 0;  ///< their pieces that broke no further
  double fines_mass = 0;        ///< kg that became too small to be followed
  std::uint64_t events = 0;     ///< how often a world was run, if that is the sample
};

struct Progress {
  std::uint64_t done = 0;  ///< rocks, or for a box a share of its duration
  std::uint64_t total = 0;
  std::optional<double> time;  ///< s: how far a box has come
};

using WarningHandler = std::function<void(const std::string&)>;

/// One of `count` equal parts of an ensemble, which merge() joins.
struct Shard {
  std::uint64_t index = 0;  ///< from 0
  std::uint64_t count = 0;  ///< 0 for a run that is not split
};

struct RunOptions {
  std::filesystem::path output = "out";  ///< the folder for the results
  int threads = 0;                       ///< 0 uses every core; the results do not depend on it
  bool force = false;                    ///< whether earlier results in the folder may be replaced
  bool resume = false;  ///< whether to go on with the run that was begun in the folder, if there is one
  Shard shard;
  std::optional<double> checkpoint_interval;  ///< s of wall time; 10 to 40, by what saving costs
  /// Once this is set, by any thread or a signal handler, run() saves its work and throws Interrupted.
  const std::atomic<bool>* stop = nullptr;
  /// Called once the inputs are read, then as the run goes on, from one thread at a time. An exception that
  /// it throws leaves run(), and the work is kept up to the last checkpoint.
  std::function<void(const Progress&)> on_progress;
  /// Hears each of the summary's warnings as soon as it is known.
  WarningHandler on_warning;
  /// GB that a run of falling rocks keeps of its terrain and maps; the rest waits on the disk. It is half of
  /// the machine's memory, and the results do not depend on it.
  std::optional<double> memory;
  /// Hears the share of the maps, from 0 to 1, that has been written once the rocks have ended. It is called
  /// as `on_progress` is.
  std::function<void(double)> on_writing;
};

/// Reads every input and runs nothing. Returns what it understood, as text for a person to read. Throws an
/// InputError for any input that run() would refuse.
std::string check(const Scenario& scenario, const WarningHandler& on_warning = {});

/// The same, and draws what it understood on one page of HTML. It replaces no file but an earlier such page.
/// With an empty `page` it draws nothing.
std::string check(const Scenario& scenario, const WarningHandler& on_warning,
                  const std::filesystem::path& page);

/// Runs the scenario and writes all its results. Bad input throws an InputError before anything is written.
Summary run(const Scenario& scenario, const RunOptions& options = {});

/// Joins the folders of all shards of a run into the results that one process gives. The inputs are found
/// through the shards' own scenario.toml or, where they have moved, through `scenario`.
Summary merge(const std::vector<std::filesystem::path>& shards, const RunOptions& options = {},
              const std::optional<Scenario>& scenario = {});

/// Such as "0.2.0".
std::string version();

}  // namespace talus
