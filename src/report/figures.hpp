#pragma once

#include <string>

#include "formats/markup/markup.hpp"
#include "hazard/statistics/distribution.hpp"
#include "talus/study.hpp"

namespace talus {

/// One of a summary's key figures as a person reads it.
struct ShownFigure {
  explicit ShownFigure(const Figure& figure);

  /// Such as "road: design energy (kJ)".
  std::string title_with_unit() const { return unit.empty() ? title : title + " (" + unit + ")"; }

  std::string title;  ///< such as "road: design energy"
  std::string unit;
  Estimate estimate;  ///< in that unit
  double upper = no_value;
};

/// At most 99.9, unless it is 100. A barrier that lets any rock pass must not seem to stop them all.
double not_rounded_up(double percentage);

/// Such as "12 to 15" or "at least 12"; empty without either end.
std::string interval_text(const Estimate& estimate);
/// The value, followed by that text in small type.
Markup with_interval(const Estimate& estimate);

/// A value that is a lower bound if there is an `upper` one above it, such as "≥ 5".
std::string at_least(double value, double upper, int digits = 3);
/// Such as "up to 46 with the lost rocks"; empty unless the value is a lower bound.
std::string bound_text(double value, double upper, int digits = 3);

/// Such as "once in 140 years", or "3 times a year".
std::string how_often(double frequency);

}  // namespace talus
