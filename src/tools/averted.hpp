#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hazard/statistics/distribution.hpp"
#include "tools/figure_tables.hpp"

namespace talus {

/// After less before. The runs count as independent, which errs on the safe side where they share a seed.
Estimate change_between(const Estimate& before, const Estimate& after);

/// What a measure averts: the yearly strikes, deaths and risk at each line and area before it, less those
/// after.
struct Averted {
  struct Row {
    Figure before;
    Figure after;
    Estimate averted;

    /// Lost rocks may yet arrive after the measure, and then it averts only this. NaN if none were lost.
    double at_least() const { return before.value - after.upper; }
  };

  /// Of two runs, the one without the measure first.
  explicit Averted(const FigureTable& figures);

  /// For a terminal.
  std::string text() const;
  Markup html() const;
  void write_csv(const std::filesystem::path& path) const;

  std::vector<Row> rows;
};

}  // namespace talus
