#include "tools/figure_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/text/csv_file.hpp"
#include "formats/text/number_text.hpp"
#include "formats/text/words.hpp"
#include "report/figures.hpp"
#include "report/page.hpp"

namespace talus {
namespace {

/// The figure that measures the same as `wanted`, if there is one.
const Figure* find_like(const Figure& wanted, std::span<const Figure> figures) {
  const auto found = std::ranges::find_if(figures, [&](const Figure& figure) {
    return figure.subject == wanted.subject && figure.name == wanted.name &&
           figure.quantity == wanted.quantity;
  });
  return found == figures.end() ? nullptr : &*found;
}

std::string plain_number(double value) {
  if (std::isnan(value)) return "-";
  return std::abs(value) >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

}  // namespace

std::string describe_places(std::span<const Figure> figures) {
  std::string text;
  for (const Figure& figure : figures) {
    if (figure.subject == "rocks") continue;
    const ShownFigure shown({.quantity = figure.quantity, .value = figure.value, .upper = figure.upper});
    const auto with_unit = [&](double value) { return plain_number(value) + (shown.unit == "%" ? "%" : ""); };
    const std::string value =
        figure.upper > figure.value
            ? fmt::format("{} to {}", with_unit(shown.estimate.value), with_unit(shown.upper))
            : with_unit(shown.estimate.value);
    if (figure.quantity == "share") {
      text += fmt::format("\n{}: {}{} arrived ({})", excerpt(figure.name),
                          figure.upper > figure.value ? "at least " : "", figure.rocks, value);
    } else if (std::isnan(figure.value) || (figure.rocks == 0 && std::isnan(figure.upper))) {
      continue;
    } else if (figure.quantity == "frequency") {
      text += fmt::format(", {} a year", value);
    } else if (figure.quantity == "caught") {
      text += fmt::format(", {} caught", value);
    } else {
      text += fmt::format(", {} {}{}{}", shown.title, value, shown.unit.empty() ? "" : " ", shown.unit);
    }
  }
  return text.empty() ? "" : text.substr(1) + "\n";
}

FigureTable::FigureTable(std::vector<std::string> its_labels, std::span<const Summary> summaries)
    : labels(std::move(its_labels)) {
  for (const Summary& summary : summaries) {
    for (const Figure& figure : summary.figures) {
      if (find_like(figure, rows) != nullptr) continue;
      rows.push_back({figure.subject, figure.name, figure.quantity, no_value, no_value, no_value});
    }
  }
  std::ranges::stable_partition(rows, [](const Figure& figure) { return figure.subject != "rocks"; });
  for (const Summary& summary : summaries) {
    std::vector<Figure>& run = runs.emplace_back();
    for (const Figure& row : rows) {
      const Figure* found = find_like(row, summary.figures);
      run.push_back(found != nullptr ? *found : row);
    }
  }
}

std::string FigureTable::text() const {
  std::vector<std::vector<std::string>> lines = {{""}};
  for (const std::string& label : labels) lines.front().push_back(excerpt(label));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<std::string>& line = lines.emplace_back(1, plain_title(rows[i]));
    for (const auto& run : runs) line.push_back(plain_value(run[i]));
  }
  return aligned(lines);
}

Markup FigureTable::html(const std::string& subject) const {
  std::vector<std::string> headings = {subject};
  for (const std::string& label : labels) headings.push_back("#" + label);
  Table table(headings);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<Markup> cells = {ShownFigure(rows[i]).title_with_unit()};
    for (const auto& run : runs) cells.push_back(value_above_interval(run[i]));
    table.add_row(cells);
  }
  return table.html();
}

void FigureTable::write_csv(const std::filesystem::path& path, const std::string& subject) const {
  std::vector<std::vector<std::string>> labels_of_runs(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) labels_of_runs[i] = {labels[i]};
  write_csv(path, {&subject, 1}, labels_of_runs);
}

void FigureTable::write_csv(const std::filesystem::path& path, std::span<const std::string> subjects,
                            std::span<const std::vector<std::string>> labels_of_runs) const {
  std::string header = csv_text(subjects.front());
  for (const std::string& subject : subjects.subspan(1)) header += "," + csv_text(subject);
  for (const Figure& row : rows) {
    const std::string place = row.name.empty() ? "" : fmt::format("{}.{}.", row.subject, row.name);
    for (const char* end : {"", "_low", "_high"}) header += "," + csv_text(place + row.quantity + end);
  }
  CsvFile file(path, header);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::vector<double> numbers;
    for (const Figure& figure : runs[i])
      numbers.insert(numbers.end(), {figure.value, figure.low, figure.high});
    std::vector<std::string> fields = labels_of_runs[i];
    for (std::string& field : fields) {
      if (!parse_number(field)) field = csv_text(field);
    }
    file.add_row(fields, numbers);
  }
  file.close();
}

bool FigureTable::varies(std::size_t row) const {
  return !std::ranges::all_of(
      runs, [&](const std::vector<Figure>& run) { return have_same_value(run[row], runs.front()[row]); });
}

bool have_same_value(const Figure& first, const Figure& second) {
  return first.value == second.value || (std::isnan(first.value) && std::isnan(second.value));
}

std::string plain_title(Figure figure) {
  figure.name = excerpt(figure.name);
  return ShownFigure(figure).title_with_unit();
}

std::string plain_value(const Figure& figure) {
  return plain_number(ShownFigure(figure).estimate.value);
}

Markup value_above_interval(const Figure& figure) {
  const Estimate estimate = ShownFigure(figure).estimate;
  return render("{{0}}<br><small>{{1}}</small>", rounded(estimate.value), interval_text(estimate));
}

std::string aligned(const std::vector<std::vector<std::string>>& lines, std::size_t text_columns) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  std::string text;
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (i > 0) text += column_gap;
      text += i < text_columns ? fmt::format("{:<{}}", line[i], widths[i])
                               : fmt::format("{:>{}}", line[i], widths[i]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace talus
