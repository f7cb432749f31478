#pragma once

#include <optional>
#include <vector>

#include "hazard/statistics/arrivals.hpp"

/// What an engineer reads off the arrivals at a place. Energies are in kJ, and NaN is no value.
namespace talus {

/// One candidate for the design values: the quantiles of one release, or what is reached once in a period.
struct DesignCase {
  std::optional<std::size_t> release;
  double period = no_value;  ///< years, where there is no release
  std::uint64_t rocks = 0;
  Estimate energy;
  Estimate height;
};

/// A case for each release that has arrived and, with rates, for each return period.
std::vector<DesignCase> design_cases(const ArrivalTally& tally, const Arrivals& arrivals);

struct ArrivalFigures {
  Estimate share;  ///< of the rocks that fall; with rates, the frequency over their sum
  Estimate frequency;
  Estimate design_energy;  ///< the greatest of all cases, so that no further release can lower it
  Estimate design_height;
  Estimate deaths;           ///< a year
  Estimate individual_risk;  ///< a year
  double required_energy = no_value;
  double required_height = no_value;
  double fence_class = no_value;  ///< none where no fence is strong enough
  double freeboard = no_value;    ///< m: a barrier's height less the design height
};

/// Of a place, or of one of its segments.
ArrivalFigures figures_of(const ArrivalTally& tally, const Place& place, const Arrivals& arrivals);

struct PlaceFigures : ArrivalFigures {
  PlaceFigures(const ArrivalTally& tally, const Place& place);

  /// If rocks were lost that could still reach the place, its figures are lower bounds, and these are the
  /// upper ones. Otherwise they have no values.
  ArrivalFigures upper;
};

/// The periods of the intensity maps and the design values: those of [hazard] and of the releases, in order.
std::vector<double> return_periods_of(const Scenario& scenario);

}  // namespace talus
