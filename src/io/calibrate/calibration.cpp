#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ensemble/ensemble.hpp"
#include "io/calibrate/fit.hpp"
#include "io/gis/dem.hpp"
#include "io/gis/features.hpp"
#include "io/results/output_folder.hpp"
#include "io/run_reports.hpp"
#include "io/scenario/complete.hpp"
#include "io/scenario/load_cover.hpp"
#include "io/text/words.hpp"
#include "scene/launcher.hpp"

namespace talus {
namespace {

constexpr std::size_t fewest_deposits = 5;
constexpr std::size_t most_deposits = 5000;
constexpr std::uint64_t fewest_rocks = 20;
constexpr std::uint64_t most_rocks = 10000;
constexpr std::uint64_t sampled_starts = 2000;
// The first round only looks for the right region, with a part of the rocks. The two checks take more.
constexpr std::uint64_t first_round_divisor = 3;
constexpr std::uint64_t check_factor = 4;
// What the surrogate foresees is about as exact as this many trials together.
constexpr std::uint64_t pooled_trials = 5;
// m. It matters only where all deposits lie in one place.
constexpr double least_chance = 1e-6;

// Shares of a parameter's range, of the mapped deposits' separation, and of the rocks.
constexpr double at_bound = 0.03;
constexpr double barely_fixed = 0.4;
constexpr double poor_misfit = 0.25;
constexpr double many_cut_short = 0.05;

/// Runs a study's releases again and again, each time with other rocks.
class Trials {
 public:
  Trials(LoadedStudy& study, const RunOptions& options, std::uint64_t total)
      : scene_(study.scene), options_(options), progress_{.total = total} {
    scene_.trajectories = 0;
    scene_.gauges.clear();
    scene_.intensities.clear();
    // Real deposits come by the releases' rates, where these have them.
    const auto falls = [](const Release& release) {
      return static_cast<double>(release.count) *
             static_cast<double>(std::max<std::uint64_t>(release.weight, 1));
    };
    double all = 0;
    for (const Release& release : scene_.releases) all += falls(release);
    for (Release& release : scene_.releases) {
      shares_.push_back(falls(release) / all);
      // A few rocks must stand for all of a release's points, not for its first ones.
      release.place = [place = release.place](std::uint64_t, RandomStream& random) {
        return place(random.bits() >> 24U, random);
      };
    }
    set_rocks(sampled_starts);
    const Launcher launcher(scene_);
    for (std::uint64_t id = 0; id < scene_.rock_count(); ++id) starts_.push_back(launcher.draw(id).place);
    for (const Vec2& start : starts_) source_ += start / static_cast<double>(starts_.size());
    std::ranges::sort(starts_, {}, [](const Vec2& start) { return std::pair(start.x(), start.y()); });
    starts_.erase(std::ranges::unique(starts_).begin(), starts_.end());
  }

  const Vec2& source() const { return source_; }
  double seconds() const { return seconds_; }
  /// The share of the last run's rocks that left the map or ran out of time.
  double cut_short() const { return cut_short_; }

  Deposit deposit_at(const Vec2& place) const {
    double least = infinity;
    for (const Vec2& start : starts_) {
      least = std::min(least, square(start.x() - place.x()) + square(start.y() - place.y()));
    }
    return {place, std::sqrt(least)};
  }

  std::vector<Deposit> run(const Scenario& scenario, std::uint64_t rocks) {
    ++scene_.seed;
    for (Ground& ground : scene_.grounds) ground = find_ground(scenario, ground.name);
    lay_stones(scenario, scene_);
    set_rocks(rocks);
    std::vector<Deposit> deposits;
    cut_short_ = 0;
    seconds_ += run_ensemble(scene_, options_.threads, [&](std::span<const Outcome> outcomes) {
                  for (const Outcome& outcome : outcomes) {
                    deposits.push_back(deposit_at(outcome.end.head<2>()));
                    cut_short_ += outcome.fate == Fate::left_map || outcome.fate == Fate::timed_out ? 1 : 0;
                  }
                }).compute_seconds;
    cut_short_ /= static_cast<double>(deposits.size());
    progress_.done += rocks;
    if (options_.on_progress) options_.on_progress(progress_);
    return deposits;
  }

 private:
  /// Each release keeps its share on average, however small that is.
  void set_rocks(std::uint64_t rocks) {
    double due = RandomStream(scene_.seed, 2, Draw::calibration).uniform();
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      due += shares_[i] * static_cast<double>(rocks);
      scene_.releases[i].count = static_cast<std::uint64_t>(due);
      due -= std::floor(due);
    }
  }

  Scene& scene_;
  const RunOptions& options_;
  Progress progress_;
  std::vector<double> shares_;
  std::vector<Vec2> starts_;
  Vec2 source_ = Vec2::Zero();
  double seconds_ = 0;
  double cut_short_ = 0;
};

void check_spec(const Scenario& scenario, const CalibrationSpec& spec) {
  if (scenario.simulation.mode != Mode::ensemble) {
    refuse(
        R"(talus calibrate needs mode = "ensemble". Fit the ground there, and copy it to the other scenario.)");
  }
  if (std::isnan(spec.hold_out) || spec.hold_out < 0 || spec.hold_out > 0.9) {
    refuse("--hold-out is a share from 0 to 0.9, not {}.", spec.hold_out);
  }
  if (spec.trial_rocks < fewest_rocks || spec.trial_rocks > most_rocks) {
    refuse("--trial-rocks must be from {} to {}, not {}.", fewest_rocks, most_rocks, spec.trial_rocks);
  }
}

/// In the local frame, and in a seeded random order.
std::vector<Vec2> read_deposits(const CalibrationSpec& spec, LoadedStudy& study) {
  const std::string file = spec.deposits.string();
  const Grid& grid = study.scene.terrain.grid();
  const std::string& wkt = study.georeference.crs_wkt;
  std::optional<FeatureSet> set =
      read_features({spec.deposits, spec.layer}, wkt.empty() ? Crs() : Crs::named(wkt), study.warnings);
  if (!set)
    refuse("{}: it holds no vectors. Give the deposits as points: CSV, GeoPackage or Shapefile.", file);
  std::vector<Vec2> places;
  std::size_t off_map = 0;
  for (const Feature& feature : set->features) {
    if (!feature.lines.empty() || !feature.polygons.empty()) {
      refuse("{}: {} is a line or a polygon. Give one point for each rock.", file, feature.label);
    }
    for (const Vec2& point : feature.points) {
      const Vec2 place = grid.to_local(point);
      // A simulated rock that left the map lies on its edge, but for round-off.
      const bool is_on_map = (grid.centre(grid.cell_at(place)) - place).norm() <= grid.cell_size.norm() / 2;
      if (is_on_map) places.push_back(place);
      off_map += is_on_map ? 0 : 1;
    }
  }
  if (places.empty() && off_map > 0)
    refuse("{}: all of it lies off the map. {}", file, explain_off_map(set->extent(), grid));
  if (off_map > 0) {
    study.warnings.push_back(fmt::format("{} of the {} deposits lie off the map, and are left out.", off_map,
                                         off_map + places.size()));
  }
  for (const auto& path : set->files) study.inputs.push_back(input_file("deposits", path));

  RandomStream random(study.scene.seed, 1, Draw::calibration);
  for (std::size_t i = places.size(); i > 1; --i) std::swap(places[i - 1], places[random.bits() % i]);
  if (places.size() > most_deposits) {
    study.warnings.push_back(
        fmt::format("{} of the {} deposits are used, at random.", most_deposits, places.size()));
    places.resize(most_deposits);
  }
  return places;
}

std::size_t count_held_out(const CalibrationSpec& spec, std::size_t deposits) {
  const auto share = static_cast<std::size_t>(std::lround(spec.hold_out * static_cast<double>(deposits)));
  const std::size_t held = spec.hold_out == 0 ? 0 : std::max<std::size_t>(share, 2);
  if (deposits < held + fewest_deposits) {
    refuse(
        "{}: it has {} deposits on the map, and a fit needs {} besides the {} that are held out. Map more, "
        "or lower --hold-out.",
        spec.deposits.string(), deposits, fewest_deposits, held);
  }
  return held;
}

std::uint64_t rocks_in_round(const CalibrationSpec& spec, int round) {
  return round == 0 ? spec.trial_rocks / first_round_divisor : spec.trial_rocks;
}

/// To four digits, which is finer than any fit.
std::vector<double> values_at(std::span<const Parameter> parameters, const Shares& point) {
  std::vector<double> values;
  for (const Parameter& parameter : parameters) {
    const double rounded =
        *parse_number(fmt::format("{:.4g}", parameter.value_at(point[std::ssize(values)])));
    values.push_back(std::clamp(rounded, parameter.low, parameter.high));
  }
  return values;
}

Warnings doubts_about(const Fit& result, double cut_short) {
  Warnings doubts;
  for (std::size_t k = 0; k < result.parameters.size(); ++k) {
    const Parameter& parameter = result.parameters[k];
    const auto index = static_cast<Eigen::Index>(k);
    const double share = result.search.best[index];
    if (result.search.high[index] - result.search.low[index] > barely_fixed) {
      doubts.push_back(
          fmt::format("The deposits hardly fix {}: much of its range fits as well. Set it from other "
                      "knowledge, and fit the rest.",
                      parameter.name()));
    } else if (share > 1 - at_bound || (share < at_bound && parameter.low > 0)) {
      doubts.push_back(
          fmt::format("{} ends at the edge of its range, {} to {}. Widen that, or fit another value.",
                      parameter.name(), parameter.low, parameter.high));
    }
  }
  if (result.used.misfit_fitted > poor_misfit * result.separation) {
    doubts.push_back(
        fmt::format("Even the fitted ground misses the deposits, by a misfit of {:.3g} m. Check the "
                    "releases, the rocks' sizes "
                    "and the terrain, or fit other values.",
                    result.used.misfit_fitted));
  }
  if (cut_short > many_cut_short) {
    doubts.push_back(
        fmt::format("On the fitted ground {:.0f}% of the rocks leave the map or run out of time. They count "
                    "where they were last.",
                    100 * cut_short));
  }
  return doubts;
}

}  // namespace

Calibration calibrate(const Scenario& scenario, const CalibrationSpec& spec, const RunOptions& options) {
  check_spec(scenario, spec);
  check_output_folder(options.output, options.force);
  LoadedStudy study = load_study(scenario);
  Fit result{.parameters = choose_parameters(spec.fit, study.scenario, study.scene)};
  const std::vector<Vec2> places = read_deposits(spec, study);
  const std::size_t held = count_held_out(spec, places.size());
  OutputFolder folder(options.output, options.force, Mode::ensemble, {}, study.inputs);
  const auto warn = [&](const Warnings& warnings) {
    result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
    announce(warnings, options.on_warning);
  };
  warn(study.warnings);

  const std::size_t dimensions = result.parameters.size();
  std::uint64_t total = 2 * check_factor * spec.trial_rocks;
  for (int round = 0; round < search_rounds(dimensions); ++round) {
    total += trials_in_round(round, dimensions) * rocks_in_round(spec, round);
  }
  const std::vector<Ground> grounds = study.scene.grounds;
  Trials trials(study, options, total);
  std::vector<Deposit> mapped;
  Vec2 downhill = Vec2::Zero();
  for (const Vec2& place : places) {
    mapped.push_back(trials.deposit_at(place));
    downhill += place - trials.source();
  }
  downhill = downhill.isZero(0) ? Vec2(1, 0) : downhill.normalized();
  const std::span<const Deposit> used = std::span(mapped).subspan(held);

  const std::vector<Deposit> as_given = trials.run(study.scenario, check_factor * spec.trial_rocks);
  result.separation = mean_separation(used);
  const auto run_trial = [&](const Shares& point, int round) {
    const std::uint64_t rocks = rocks_in_round(spec, round);
    const std::vector<Deposit> deposits = trials.run(
        with_values(study.scenario, grounds, result.parameters, values_at(result.parameters, point)), rocks);
    return Trial{round, point, rocks, sketch_of(deposits, downhill),
                 energy_score(deposits, used) - result.separation};
  };
  const auto chance = [&](double misfit) {
    return least_chance +
           misfit_by_chance(misfit, result.separation, pooled_trials * spec.trial_rocks, used.size());
  };
  result.search = run_search({dimensions, study.scenario.seed, sketch_of(used, downhill), run_trial, chance});
  result.values = values_at(result.parameters, result.search.best);
  result.fitted = with_values(study.scenario, grounds, result.parameters, result.values);
  const std::vector<Deposit> fitted = trials.run(result.fitted, check_factor * spec.trial_rocks);

  const auto verify = [&](std::span<const Deposit> deposits) {
    const double separation = mean_separation(deposits);
    return Verification{pattern_of(deposits, downhill), energy_score(as_given, deposits) - separation,
                        energy_score(fitted, deposits) - separation};
  };
  result.as_given = pattern_of(as_given, downhill);
  result.as_fitted = pattern_of(fitted, downhill);
  result.used = verify(used);
  if (held > 0) result.held_out = verify(std::span(mapped).first(held));
  result.inputs = study.inputs;
  result.compute_seconds = trials.seconds();
  warn(doubts_about(result, trials.cut_short()));
  write_fit(result, folder.staging(), options.output);
  warn(folder.publish());
  return calibration_of(result);
}

}  // namespace talus
