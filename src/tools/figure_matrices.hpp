#pragma once

#include <string>

#include "tools/figure_tables.hpp"
#include "tools/sweep_grid.hpp"

/// The figures of a sweep of several keys. Each that varies is a matrix, with a column for each value of the
/// last key and a row for each combination of the others. The rest are listed once.
namespace talus {

/// For a terminal.
std::string matrices_text(const SweepGrid& grid, const FigureTable& table);

/// With each value's interval beneath it.
Markup matrices_html(const SweepGrid& grid, const FigureTable& table);

}  // namespace talus
