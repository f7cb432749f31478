#pragma once

#include "scene/outcome.hpp"
#include "talus/scenario.hpp"

/// What one rock does to the traffic on a line, or to the people in an area. docs/risk.md gives the formulas.
namespace talus {

struct Harm {
  double deaths = 0;      ///< the number to be expected
  double individual = 0;  ///< the chance that it kills the most exposed person

  Harm& operator+=(const Harm& other) {
    return *this = {deaths + other.deaths, individual + other.individual};
  }
};

inline bool has_risk(const PlaceSpec& place) {
  return !place.lethality.empty();
}

/// The chance that a person who is struck with this energy, in kJ, dies.
double lethality_at(const PlaceSpec& place, double energy);

/// Of one crossing by a rock of this diameter, in m. `people` are those in the feature of an area.
Harm harm_of(const PlaceSpec& place, const Crossing& crossing, double diameter, double people);

}  // namespace talus
