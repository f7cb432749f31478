#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "hazard/statistics/statistics.hpp"

/// The rows of arrivals.csv, segments.csv and design.csv. The layers of the GeoPackage have the same.
namespace talus {

/// Each column's name and value. NaN is no value.
using NamedRow = std::vector<std::pair<std::string, std::variant<double, std::string>>>;

/// A release's name, or else its key.
std::string release_title(const Scenario& scenario, std::size_t index);

/// Calls `visit(place, whole)` for each place, and then for each feature. For a place, both are the same.
void for_each_place(const ArrivalTally& tally, const auto& visit) {
  for (const Place& place : tally.places()) visit(place, place);
  for (const Place& whole : tally.places()) {
    for (const Place& feature : whole.features) visit(feature, whole);
  }
}

NamedRow place_row(const Statistics& statistics, const Place& place, const Place& whole);
NamedRow segment_row(const ArrivalTally& tally, const Place& place, const PlaceSegment& segment);
NamedRow design_row(const ArrivalTally& tally, const Place& place, const Place& whole, const DesignCase& one);

}  // namespace talus
