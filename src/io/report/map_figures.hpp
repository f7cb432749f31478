#pragma once

#include <string>

#include "io/report/report.hpp"

namespace talus {

/// The HTML of the maps. What has a data-layer, data-view or data-overlay is shown while the input of that
/// name and value is checked.
struct MapFigures {
  std::string views;  ///< a figure for the reached area, and one for the whole terrain if that is larger
  std::string view_choices;  ///< empty if there is one view
  std::string layer_choices;
  std::string legends;
  std::string atlas;  ///< every map in small, for print
};

MapFigures map_figures(const Findings& findings);

}  // namespace talus
