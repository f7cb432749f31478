#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "formats/markup/markup.hpp"
#include "talus/study.hpp"

namespace talus {

/// The figures of several runs, side by side.
struct FigureTable {
  FigureTable(std::vector<std::string> its_labels, std::span<const Summary> summaries);

  /// For a terminal.
  std::string text() const;
  /// With each value's interval beneath it.
  Markup html(const std::string& subject) const;
  /// A row for each run, and three columns for each figure.
  void write_csv(const std::filesystem::path& path, const std::string& subject) const;
  /// The same, where each run has a label for each of several subjects.
  void write_csv(const std::filesystem::path& path, std::span<const std::string> subjects,
                 std::span<const std::vector<std::string>> labels_of_runs) const;
  /// Whether the runs differ in the figure of that row.
  bool varies(std::size_t row) const;

  std::vector<std::string> labels;
  std::vector<Figure> rows;               ///< every figure that any run has, without its values
  std::vector<std::vector<Figure>> runs;  ///< each has a figure for every row, with NaN where it has no value
};

/// Whether two figures have the same value, or both have none.
bool have_same_value(const Figure& first, const Figure& second);

/// A figure's title with its unit, and its value in that unit, for a terminal.
std::string plain_title(Figure figure);
std::string plain_value(const Figure& figure);
/// For a cell of a page.
Markup value_above_interval(const Figure& figure);

inline constexpr std::string_view column_gap = "   ";

/// Lines of cells as a table for a terminal. The first `text_columns` are flush left, and the rest flush
/// right.
std::string aligned(const std::vector<std::vector<std::string>>& lines, std::size_t text_columns = 1);

/// A line for each measuring line, area and net, for a terminal.
std::string describe_places(std::span<const Figure> figures);

}  // namespace talus
