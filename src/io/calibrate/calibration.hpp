#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/calibrate/misfit.hpp"
#include "io/calibrate/parameters.hpp"
#include "io/calibrate/request.hpp"
#include "io/calibrate/search.hpp"
#include "io/loaded_study.hpp"
#include "talus/study.hpp"

namespace talus {

/// One set of mapped deposits, and how far each scenario's are from it.
struct Verification {
  Pattern mapped;
  double misfit_as_given = 0;  ///< m: the energy distance
  double misfit_fitted = 0;
};

struct Calibration {
  std::vector<Parameter> parameters;
  std::vector<double> values;
  SearchResult search;
  double separation = 0;  ///< what a trial's score has more than its misfit
  Scenario fitted;

  Pattern as_given;
  Pattern as_fitted;
  Verification used;
  std::optional<Verification> held_out;
  std::vector<InputFile> inputs;
  Warnings warnings;
  double compute_seconds = 0;
};

/// Fits values of the ground to mapped deposits, and writes scenario.toml, summary.json and trials.csv. Bad
/// input throws an InputError before any trial.
Calibration calibrate(const Scenario& scenario, const CalibrationRequest& request, const RunOptions& options);

/// The values and the fit as tables, for a person to read.
std::string describe(const Calibration& calibration);

/// Into `staging`, with paths that hold for `folder`.
void write_calibration(const Calibration& calibration, const std::filesystem::path& staging,
                       const std::filesystem::path& folder);

}  // namespace talus
