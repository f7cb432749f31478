#pragma once

#include "formats/markup/markup.hpp"
#include "hazard/statistics/places.hpp"

/// The charts of the rocks that arrive at one place.
namespace talus {

/// In the order of BarrierResult.
inline constexpr std::array<const char*, barrier_result_names.size()> barrier_result_titles = {
    "Caught", "Passed over", "Broke through", "Struck the top rope", "Passed an end"};

/// Such as "95%".
std::string as_percent(double quantile);

Markup arrival_quantiles(const Arrivals& arrivals);
Markup arrival_histograms(const Place& place);
/// Charts along a place, in which each curve is level over each segment.
Markup profiles_along(const Place& place, const HazardSpec& hazard);

}  // namespace talus
