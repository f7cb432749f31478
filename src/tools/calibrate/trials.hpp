#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "load/loaded_study.hpp"
#include "talus/study.hpp"
#include "tools/calibrate/line_measurements.hpp"
#include "tools/calibrate/misfit.hpp"

namespace talus {

/// Runs a study's releases again and again, each time with other rocks.
class Trials {
 public:
  /// It changes the study's scene. `measurements` say what to record at lines.
  Trials(LoadedStudy& study, const RunOptions& options, std::span<const LineMeasurement> measurements);

  /// The number of rocks in all runs, for reporting progress.
  void expect(std::uint64_t total) { progress_.total = total; }

  /// The mean position at which the rocks start.
  const Vec2& source() const { return source_; }
  double seconds() const { return seconds_; }
  /// The share of the last run's rocks that left the map or ran out of time.
  double cut_short() const { return cut_short_; }

  /// Whether a rock of any run so far may have met a class of ground.
  bool has_met(const std::string& ground) const;

  const Vec2& nearest_start(const Vec2& place) const;
  Deposit deposit_at(const Vec2& place) const;
  /// Runs so many rocks on the ground classes of `scenario`, which must be completed.
  Observations run(const Scenario& scenario, std::uint64_t rocks);

 private:
  void set_rocks(std::uint64_t rocks);

  Scene& scene_;
  const RunOptions& options_;
  std::span<const LineMeasurement> measurements_;
  Progress progress_;
  std::vector<double> shares_;  ///< of the rocks, for each release
  std::vector<Vec2> starts_;
  std::bitset<256> crossed_zones_;
  Vec2 source_ = Vec2::Zero();
  double seconds_ = 0;
  double cut_short_ = 0;
};

}  // namespace talus
