#pragma once

#include <string>
#include <vector>

#include "io/report/map_figures.hpp"
#include "io/report/page.hpp"
#include "io/report/report.hpp"

namespace talus {

/// A table of all lines, areas and nets, then a page for each. There is nothing where the study has none.
std::vector<Section> place_pages(const Findings& findings, const MapFigures& maps);

}  // namespace talus
