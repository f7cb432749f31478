#include "tools/averted.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/text/csv_file.hpp"
#include "formats/text/number_text.hpp"
#include "formats/text/words.hpp"
#include "report/figures.hpp"
#include "report/page.hpp"

namespace talus {

Estimate change_between(const Estimate& before, const Estimate& after) {
  const double change = after.value - before.value;
  return {change, change - std::sqrt(square(after.value - after.low) + square(before.high - before.value)),
          change + std::sqrt(square(after.high - after.value) + square(before.value - before.low))};
}

Averted::Averted(const FigureTable& figures) {
  for (std::size_t i = 0; i < figures.rows.size(); ++i) {
    const Figure& before = figures.runs[0][i];
    const Figure& after = figures.runs[1][i];
    const bool is_yearly =
        before.quantity == "frequency" || before.quantity == "deaths" || before.quantity == "individual_risk";
    const bool is_protected = before.subject == "line" || before.subject == "area";
    if (!is_yearly || !is_protected || std::isnan(before.value + after.value)) continue;
    rows.push_back(
        {before, after, change_between(ShownFigure(after).estimate, ShownFigure(before).estimate)});
  }
}

std::string Averted::text() const {
  std::string text;
  for (const Row& row : rows) {
    if (row.before.quantity != "deaths") continue;
    text += fmt::format("{}: {:.2g} deaths a year are averted, of {:.2g}{}\n", excerpt(row.before.name),
                        row.averted.value, row.before.value,
                        std::isnan(row.at_least())
                            ? ""
                            : fmt::format("; only {:.2g} if the lost rocks arrive", row.at_least()));
  }
  return text;
}

Markup Averted::html() const {
  Table table({"Figure", "#Before", "#After", "#Averted", "#Share averted"});
  for (const Row& row : rows) {
    const Markup if_lost =
        std::isnan(row.at_least())
            ? Markup()
            : render("<br><small>{{0}} if the lost rocks arrive</small>", compact(row.at_least()));
    table.add_row({ShownFigure(row.before).title, at_least(row.before.value, row.before.upper),
                   at_least(row.after.value, row.after.upper), with_interval(row.averted) + if_lost,
                   row.before.value > 0 ? rounded(100 * row.averted.value / row.before.value) + "%" : ""});
  }
  return render(
      R"(<h2>What is averted</h2>{{0}}<p class="note">Beside each value is its 95% confidence interval. )"
      "A negative value is harm that the change adds.</p>",
      table.html());
}

void Averted::write_csv(const std::filesystem::path& path) const {
  CsvFile file(path,
               "kind,name,quantity,before,after,averted,averted_low,averted_high,averted_if_lost_arrive");
  for (const Row& row : rows) {
    file.add_row(row.before.subject, csv_text(row.before.name), row.before.quantity, row.before.value,
                 row.after.value, row.averted.value, row.averted.low, row.averted.high, row.at_least());
  }
  file.close();
}

}  // namespace talus
