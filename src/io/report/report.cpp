#include "io/report/report.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "embedded/report.hpp"
#include "io/report/histogram.hpp"
#include "io/report/map_figures.hpp"
#include "io/report/markup.hpp"
#include "io/report/setup_tables.hpp"

namespace talus {
namespace {

/// In the order of Fate.
constexpr std::array<const char*, fate_names.size()> fate_titles = {"Stopped", "Left the map", "Timed out",
                                                                    "Caught"};

std::string warnings(const Findings& findings) {
  std::string items;
  for (const Warnings* list : {&findings.summary.warnings, &findings.study.warnings}) {
    for (const std::string& warning : *list) items += fmt::format("<li>{}</li>", escaped(warning));
  }
  return items.empty() ? ""
                       : fmt::format(R"(<aside id="warnings"><h2>Warnings</h2><ul>{}</ul></aside>)", items);
}

std::string headline(std::string_view title, std::string_view figure, std::string_view unit,
                     std::string_view detail) {
  return fmt::format(R"(<div><dt>{}</dt><dd>{} <small>{}</small></dd><dd class="note">{}</dd></div>)", title,
                     figure, unit, detail);
}

std::string headline(std::string_view title, const Distribution& values, std::string_view unit) {
  return headline(
      fmt::format("{}, 95%", title), rounded(values.quantile(0.95)), unit,
      fmt::format("median {}<br>maximum {}", rounded(values.quantile(0.5)), rounded(values.maximum())));
}

std::string headlines(const Findings& findings) {
  const Tally& tally = findings.tally;
  const double area = static_cast<double>(findings.maps.reached_cells()) *
                      findings.study.scene.terrain.grid().cell_size.prod();
  const bool hectares = area >= 1e4;
  return headline("Rocks released", grouped(tally.all.rocks), "",
                  percent(tally.all[Fate::stopped], tally.all.rocks) + " stopped<br>on the map") +
         headline("Area reached", rounded(hectares ? area / 1e4 : area), hectares ? "ha" : "m²",
                  grouped(findings.maps.reached_cells()) + " cells") +
         headline("Runout", tally.runout, "m") + headline("Peak energy", tally.energy, "kJ") +
         headline("Peak speed", tally.speed, "m/s") + headline("Peak height", tally.height, "m");
}

std::string quantiles_table(const Tally& tally) {
  Table table({"Of each rock", "#Least", "#5%", "#25%", "#Median", "#75%", "#95%", "#99%", "#Greatest"});
  const auto add = [&](const char* title, const Distribution& values) {
    std::vector<std::string> cells = {title};
    for (const double q : {0.0, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99, 1.0})
      cells.push_back(rounded(values.quantile(q)));
    table.add_row(cells);
  };
  add("Runout (m)", tally.runout);
  add("Peak kinetic energy (kJ)", tally.energy);
  add("Peak speed (m/s)", tally.speed);
  add("Peak height above ground (m)", tally.height);
  return table.html();
}

std::string fates_bar(const Fates& fates) {
  std::string bar;
  std::string key;
  for (std::size_t i = 0; i < fate_names.size(); ++i) {
    if (fates.counts[i] == 0) continue;
    bar += fmt::format(R"(<i class="{}" style="flex-grow:{}"></i>)", fate_names[i], fates.counts[i]);
    key += fmt::format(R"(<li><i class="{}"></i>{}: {}</li>)", fate_names[i], fate_titles[i],
                       percent(fates.counts[i], fates.rocks));
  }
  return fmt::format(R"(<div class="shares">{}</div><ul class="classes inline">{}</ul>)", bar, key);
}

std::string fates_table(const Findings& findings) {
  const Tally& tally = findings.tally;
  std::vector<std::string> headings = {"", "#Rocks"};
  for (const char* title : fate_titles) headings.push_back(fmt::format("#{}", title));
  headings.insert(headings.end(), {"#Mean runout (m)", "#Max. runout (m)", "#Max. energy (kJ)"});
  Table table(headings);

  const auto add = [&](const std::string& title, const Fates& fates) {
    if (fates.rocks == 0) return;
    std::vector<std::string> cells = {title, grouped(fates.rocks)};
    for (const std::uint64_t count : fates.counts) {
      cells.push_back(count == 0
                          ? "0"
                          : fmt::format("{} <small>{}</small>", grouped(count), percent(count, fates.rocks)));
    }
    cells.insert(cells.end(), {rounded(fates.total_runout / static_cast<double>(fates.rocks)),
                               rounded(fates.max_runout), rounded(fates.max_energy)});
    table.add_row(cells);
  };
  add("<strong>All rocks</strong>", tally.all);
  for (std::size_t i = 0; tally.by_release.size() > 1 && i < tally.by_release.size(); ++i) {
    add(fmt::format("From release.{}", i), tally.by_release[i]);
  }
  for (std::size_t i = 0; tally.by_rock.size() > 1 && i < tally.by_rock.size(); ++i) {
    add("Of the kind " + escaped(findings.study.scene.rocks[i].name), tally.by_rock[i]);
  }
  return table.html();
}

std::string rock_list(const Findings& findings) {
  const Scene& scene = findings.study.scene;
  Table table({"#Id", "Rock", "#Mass (kg)", "Fate", "#End x", "#End y", "#End z", "#Time (s)", "#Runout (m)",
               "#Energy (kJ)", "#Speed (m/s)", "#Height (m)"});
  for (const Outcome& rock : findings.tally.first_rocks) {
    const Vec3 end = scene.terrain.grid().to_map(rock.end);
    table.add_row({std::to_string(rock.id), escaped(scene.rocks[rock.rock].name), rounded(rock.mass),
                   fate_titles[static_cast<std::size_t>(rock.fate)], fixed(end.x(), 1), fixed(end.y(), 1),
                   fixed(end.z(), 1), fixed(rock.time, 1), fixed(rock.runout(), 1), rounded(rock.max_energy),
                   fixed(rock.max_speed, 1), fixed(rock.max_height, 1)});
  }
  return table.html();
}

bool has_holes(const Terrain& terrain) {
  bool found = false;
  Window::of(terrain.grid()).for_each([&](Cell cell) { found = found || std::isnan(terrain.height(cell)); });
  return found;
}

std::string run_line(const Summary& summary) {
  return fmt::format(
      "Talus {} simulated {} s of motion and {} impacts in {} s. No rock went deeper into the "
      "ground than {} mm.",
      version(), rounded(summary.simulated_seconds), grouped(summary.impacts),
      rounded(summary.compute_seconds), rounded(summary.max_penetration * 1000, 2));
}

}  // namespace

std::string report_page(const Findings& findings) {
  const LoadedStudy& study = findings.study;
  const Tally& tally = findings.tally;
  MapFigures maps = map_figures(findings);
  const std::size_t listed = tally.first_rocks.size();
  return filled(embedded::report_html,
                {{"style", std::string(embedded::report_css)},
                 {"script", std::string(embedded::report_js)},
                 {"format", std::to_string(results_format)},
                 {"version", version()},
                 {"title", escaped(study.title)},
                 {"warnings", warnings(findings)},
                 {"headlines", headlines(findings)},
                 {"views", std::move(maps.views)},
                 {"view_choices", std::move(maps.view_choices)},
                 {"layer_choices", std::move(maps.layer_choices)},
                 {"legends", std::move(maps.legends)},
                 {"atlas", std::move(maps.atlas)},
                 {"holes_hidden", has_holes(study.scene.terrain) ? "" : " hidden"},
                 {"path_count", grouped(tally.paths.size())},
                 {"paths_hidden", tally.paths.empty() ? " hidden" : ""},
                 {"runout_chart", histogram(tally.runout, tally.cut_short_runout, "Runout", "m")},
                 {"cut_short_hidden", tally.cut_short_runout.count() == 0 ? " hidden" : ""},
                 {"energy_chart", histogram(tally.energy, {}, "Peak kinetic energy", "kJ")},
                 {"quantiles", quantiles_table(tally)},
                 {"fates", fates_bar(tally.all) + fates_table(findings)},
                 {"rock_list_title",
                  listed == tally.all.rocks
                      ? "Each rock"
                      : fmt::format("The first {} of {} rocks", grouped(listed), grouped(tally.all.rocks))},
                 {"rock_list", rock_list(findings)},
                 {"terrain", terrain_table(study)},
                 {"settings", settings_table(study.scene)},
                 {"releases", releases_table(study)},
                 {"rocks", rocks_table(study.scene, tally)},
                 {"grounds", grounds_table(study.scene)},
                 {"inputs", inputs_table(study)},
                 {"scenario", escaped(findings.scenario_toml)},
                 {"run", run_line(findings.summary)}});
}

}  // namespace talus
