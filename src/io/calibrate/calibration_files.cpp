#include <fmt/format.h>

#include "io/calibrate/calibration.hpp"
#include "io/results/format.hpp"
#include "io/results/json_text.hpp"
#include "io/results/output_file.hpp"
#include "io/results/output_folder.hpp"
#include "io/results/tables.hpp"

namespace talus {
namespace {

Json json_of(const Pattern& pattern) {
  return {{"rocks", pattern.count},
          {"runout_q10", pattern.short_runout},
          {"runout_q50", pattern.median_runout},
          {"runout_q90", pattern.long_runout},
          {"spread_along", pattern.spread_along},
          {"spread_across", pattern.spread_across}};
}

Json json_of(const Verification& verification) {
  Json json = json_of(verification.mapped);
  json["misfit_as_given"] = verification.misfit_as_given;
  json["misfit_fitted"] = verification.misfit_fitted;
  return json;
}

std::string summary_of(const Calibration& calibration) {
  Json json = {{"format", results_format}, {"version", version()}, {"kind", "calibration"}};
  for (std::size_t k = 0; k < calibration.parameters.size(); ++k) {
    const Parameter& parameter = calibration.parameters[k];
    json["parameters"].push_back({{"key", parameter.name()},
                                  {"as_given", parameter.start},
                                  {"value", calibration.values[k]},
                                  {"low", parameter.value_at(calibration.search.low[k])},
                                  {"high", parameter.value_at(calibration.search.high[k])},
                                  {"searched", {parameter.low, parameter.high}}});
  }
  json["as_given"] = json_of(calibration.as_given);
  json["fitted"] = json_of(calibration.as_fitted);
  json["used"] = json_of(calibration.used);
  json["held_out"] = calibration.held_out ? json_of(*calibration.held_out) : Json();
  json["trials"] = calibration.search.trials.size();
  json["compute_seconds"] = calibration.compute_seconds;
  json["warnings"] = calibration.warnings;
  json["inputs"] = inputs_json(calibration.inputs);
  return json_text(json);
}

std::string trials_of(const Calibration& calibration) {
  std::string text = "round,misfit";
  for (const Parameter& parameter : calibration.parameters) text += "," + csv_text(parameter.name());
  for (const Trial& trial : calibration.search.trials) {
    text += fmt::format("\n{},{}", trial.round, trial.score - calibration.separation);
    for (std::size_t k = 0; k < trial.point.size(); ++k) {
      text += fmt::format(",{:.4g}", calibration.parameters[k].value_at(trial.point[k]));
    }
  }
  return text + "\n";
}

std::string row_of(std::string_view label, const Pattern& pattern) {
  return fmt::format("{:<22}{:>7}{:>9.1f}{:>9.1f}{:>9.1f}{:>9.1f}{:>9.1f}\n", label, pattern.count,
                     pattern.short_runout, pattern.median_runout, pattern.long_runout, pattern.spread_along,
                     pattern.spread_across);
}

}  // namespace

std::string describe(const Calibration& calibration) {
  std::string text =
      fmt::format("{:<36}{:>10}{:>10}   {}\n", "Value", "as given", "fitted", "fits about as well");
  for (std::size_t k = 0; k < calibration.parameters.size(); ++k) {
    const Parameter& parameter = calibration.parameters[k];
    text += fmt::format("{:<36}{:>10.4g}{:>10.4g}   {:.3g} to {:.3g}\n", parameter.name(), parameter.start,
                        calibration.values[k], parameter.value_at(calibration.search.low[k]),
                        parameter.value_at(calibration.search.high[k]));
  }
  text += fmt::format("\n{:<29}{:^27}{:^18}\n{:<22}{:>7}{:>9}{:>9}{:>9}{:>9}{:>9}\n", "", "runout (m)",
                      "spread (m)", "Deposits", "rocks", "10%", "median", "90%", "along", "across");
  text += row_of("simulated, as given", calibration.as_given) +
          row_of("simulated, fitted", calibration.as_fitted) +
          row_of("mapped, used", calibration.used.mapped);
  if (calibration.held_out) text += row_of("mapped, held out", calibration.held_out->mapped);
  const auto misfit = [&](std::string_view which, const Verification& verification) {
    text += fmt::format("Misfit to the deposits {}: {:.3g} m as given, {:.3g} m fitted.\n", which,
                        verification.misfit_as_given, verification.misfit_fitted);
  };
  text += "\n";
  misfit("used", calibration.used);
  if (calibration.held_out) misfit("held out", *calibration.held_out);
  return text;
}

void write_calibration(const Calibration& calibration, const std::filesystem::path& staging,
                       const std::filesystem::path& folder) {
  write_file(staging / result_file::scenario, sealed_scenario(format_scenario(calibration.fitted, folder)));
  write_file(staging / "trials.csv", trials_of(calibration));
  write_file(staging / result_file::summary, summary_of(calibration));
}

}  // namespace talus
