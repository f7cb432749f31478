#pragma once

#include <string>
#include <vector>

#include "io/report/image.hpp"
#include "io/results/map_layers.hpp"

namespace talus {

/// The classes in which a map is drawn. The three maps of a quantity share theirs, so that they compare.
class ColourScale {
 public:
  ColourScale(const MapLayer& layer, const MapValues& values);

  /// A map's value in the unit that is shown; NaN where nothing is drawn.
  double shown(double value) const;
  const std::string& unit() const { return unit_; }
  /// Of a shown value, from 0. A class holds its lower limit.
  std::size_t class_of(double shown) const;
  const std::vector<Colour>& colours() const { return colours_; }
  /// As HTML.
  std::string legend() const;

 private:
  std::string label(std::size_t index) const;

  const MapLayer& layer_;
  std::string unit_;
  double greatest_ = 0;
  std::vector<double> limits_;  ///< between the classes, ascending
  std::vector<Colour> colours_;
};

}  // namespace talus
