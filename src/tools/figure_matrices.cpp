#include "tools/figure_matrices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "embedded/tools.hpp"
#include "formats/text/words.hpp"
#include "report/figures.hpp"
#include "report/page.hpp"

namespace talus {
namespace {

constexpr const char* steady_heading = "The same in every run";

/// One figure's cells, without the line of headings. `label_cell` takes a text, and `value_cell` a Figure.
auto matrix_of(const SweepGrid& grid, const FigureTable& table, std::size_t figure, const auto& label_cell,
               const auto& value_cell) {
  std::vector<std::vector<decltype(value_cell(Figure()))>> lines;
  for (std::size_t run = 0; run < grid.runs(); ++run) {
    if (grid.positions(run).back() == 0) {
      const std::vector<std::string> labels = grid.labels(run);
      lines.emplace_back();
      for (std::size_t key = 0; key + 1 < labels.size(); ++key)
        lines.back().push_back(label_cell(labels[key]));
    }
    lines.back().push_back(value_cell(table.runs[run][figure]));
  }
  return lines;
}

std::string matrix_text(const SweepGrid& grid, const FigureTable& table, std::size_t figure) {
  std::vector<std::string> headings = grid.subjects();
  headings.pop_back();
  const std::size_t row_keys = headings.size();
  const SweptKey& last = grid.keys().back();
  headings.insert(headings.end(), last.labels.begin(), last.labels.end());
  std::ranges::transform(headings, headings.begin(), excerpt);
  auto lines = matrix_of(grid, table, figure, excerpt, plain_value);
  lines.insert(lines.begin(), headings);
  // The last key stands over its values.
  std::size_t indent = 0;
  for (std::size_t key = 0; key < row_keys; ++key) {
    const auto width = [&](const std::vector<std::string>& line) { return line[key].size(); };
    indent += width(std::ranges::max(lines, {}, width)) + column_gap.size();
  }
  return fmt::format("{:{}}{}\n{}", "", indent, excerpt(last.subject), aligned(lines, row_keys));
}

Markup matrix_html(const SweepGrid& grid, const FigureTable& table, std::size_t figure) {
  const auto listed = [](std::span<const std::string> texts) {
    std::vector<Slots> items;
    for (const std::string& text : texts) items.push_back({{"text", text}});
    return items;
  };
  const auto label_cell = [](const std::string& label) {
    return render("<td><strong>{{0}}</strong></td>", label);
  };
  const auto value_cell = [](const Figure& value) {
    return render(R"(<td class="n">{{0}}</td>)", value_above_interval(value));
  };
  Markup rows;
  for (const std::vector<Markup>& line : matrix_of(grid, table, figure, label_cell, value_cell)) {
    Markup cells;
    for (const Markup& cell : line) cells += cell;
    rows += render("<tr>{{0}}</tr>\n", cells);
  }
  const std::vector<std::string> subjects = grid.subjects();
  const SweptKey& last = grid.keys().back();
  return render(embedded::figure_matrix_html,
                {{"title", ShownFigure(table.rows[figure]).title_with_unit()},
                 {"row_keys", listed(std::span(subjects).first(subjects.size() - 1))},
                 {"column_key", last.subject},
                 {"count", last.labels.size()},
                 {"columns", listed(last.labels)},
                 {"rows", rows}});
}

}  // namespace

std::string matrices_text(const SweepGrid& grid, const FigureTable& table) {
  std::string text;
  std::vector<std::vector<std::string>> steady;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    if (table.varies(i)) {
      text += fmt::format("{}\n{}\n", plain_title(table.rows[i]), matrix_text(grid, table, i));
    } else {
      steady.push_back({plain_title(table.rows[i]), plain_value(table.runs.front()[i])});
    }
  }
  return steady.empty() ? text : fmt::format("{}{}\n{}", text, steady_heading, aligned(steady));
}

Markup matrices_html(const SweepGrid& grid, const FigureTable& table) {
  Markup matrices;
  Table steady({steady_heading, "#Value"});
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    if (table.varies(i)) {
      matrices += matrix_html(grid, table, i);
    } else {
      steady.add_row({ShownFigure(table.rows[i]).title_with_unit(), plain_value(table.runs.front()[i])});
    }
  }
  // Two narrow matrices fit side by side.
  constexpr std::size_t most_narrow_columns = 5;
  const bool is_narrow =
      2 * (grid.keys().size() - 1) + grid.keys().back().labels.size() <= most_narrow_columns;
  return (is_narrow ? render(R"(<div class="pair">{{0}}</div>)", matrices) : matrices) + steady.html();
}

}  // namespace talus
