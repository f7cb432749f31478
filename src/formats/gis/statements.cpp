#include "formats/gis/statements.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "formats/text/doubtful_input.hpp"
#include "formats/text/text_file.hpp"
#include "formats/text/units.hpp"
#include "formats/text/words.hpp"

namespace talus {
namespace {

constexpr std::string_view height_advice = "Say which is right with `height_units` below [terrain].";

/// The metres in a unit such as "ft", "m a.s.l." or "0.01 m".
std::optional<double> metres_in_statement(const std::filesystem::path& path, const Statement& statement) {
  const std::string unit = lower_case(trimmed(statement.height_unit));
  constexpr auto no_units =
      std::to_array<std::string_view>({"", "unknown", "unspecified", "none", "no", "1", "-"});
  if (std::ranges::count(no_units, unit) > 0) return std::nullopt;
  if (const std::optional<double> metres = metres_per(unit)) return metres;
  const std::vector<std::string> words = split_words(unit, ".,()[]_");
  std::string_view rest = unit;
  const std::optional<double> factor = parse_number(take_word(rest));
  if (factor && std::isnormal(*factor) && *factor > 0 && metres_per(rest)) return *factor * *metres_per(rest);
  constexpr auto local_metres = std::to_array<std::string_view>(
      {"masl", "mamsl", "müm", "msnm", "moh", "mètre", "mètres", "metri", "metros"});
  if (std::ranges::count(local_metres, unit) > 0) return 1;
  if (!words.empty() && metres_per(words.front())) return metres_per(words.front());
  refuse_doubtful(
      R"({}: {} gives the heights in "{}", which is no known unit of length. If they are heights, set )"
      "`height_units` below [terrain].",
      path.string(), statement.source, excerpt(statement.height_unit));
  return std::nullopt;
}

/// gdalwarp converts heights to metres, and leaves the band the name that it had from the former CRS.
void refuse_if_stale(const std::filesystem::path& path, const Statement& band) {
  const bool is_from_crs = band.height_unit == "US survey foot" || band.height_unit == "foot";
  if (!is_from_crs || !band.crs.known() || band.crs.metres_per_unit() != 1 ||
      band.crs.metres_per_height_unit())
    return;
  refuse_doubtful(
      R"({}: its CRS is in metres, and {} gives the heights in "{}". gdalwarp leaves that name on heights )"
      "that it has converted to metres. {}",
      path.string(), band.source, band.height_unit, height_advice);
}

}  // namespace

bool is_same_unit(double one, double other) {
  return std::abs(one / other - 1) < 1e-5;
}

Statement statement_of_prj(const std::filesystem::path& prj) {
  Statement statement{prj.filename().string(), Crs::from_prj(prj)};
  const std::string text = lower_case(read_text(prj));
  for (Lines lines(text); lines.next();) {
    std::string_view rest = lines.line();
    if (take_word(rest) != "zunits") continue;
    // A number is that of the units in a metre.
    const std::optional<double> number = parse_number(trimmed(rest));
    statement.height_unit = number ? fmt::format("{} m", 1 / *number) : std::string(trimmed(rest));
  }
  return statement;
}

Crs first_crs(const Statements& statements) {
  const auto first = std::ranges::find_if(statements, &Crs::known, &Statement::crs);
  return first != statements.end() ? first->crs : Crs();
}

Crs agreed_crs(const std::filesystem::path& path, const Statements& statements, const Vec2& place) {
  constexpr double same_spot = 2;  // m
  const Statement* first = nullptr;
  for (const Statement& statement : statements) {
    if (!statement.crs.known()) continue;
    if (first == nullptr || first->crs.is_local()) first = &statement;
    if (statement.crs.is_local() || !statement.crs.differs_from(first->crs)) continue;
    // Two texts for one CRS often differ in their names.
    const Vec2 moved = Reprojection(statement.crs, first->crs, /*may_be_rough=*/true)(place);
    if ((moved - place).norm() * (first->crs.in_degrees() ? 1e5 : 1) < same_spot) continue;
    refuse_doubtful(
        "{}: {} gives the CRS {}, and {} gives {}. Remove the wrong one, or for a terrain set `crs`.",
        path.string(), first->source, first->crs.name(), statement.source, statement.crs.name());
  }
  return first != nullptr ? first->crs : Crs();
}

std::optional<double> agreed_height_unit(const std::filesystem::path& path, const Statements& statements) {
  std::optional<double> agreed;
  std::string agreed_by;
  const auto add = [&](const std::optional<double>& unit, const std::string& source) {
    if (!unit) return;
    if (!agreed) std::tie(agreed, agreed_by) = std::tuple(unit, source);
    if (is_same_unit(*unit, *agreed)) return;
    refuse_doubtful("{}: {} gives the heights a unit of {:.4g} m, and {} one of {:.4g} m. {}", path.string(),
                    agreed_by, *agreed, source, *unit, height_advice);
  };
  for (const Statement& statement : statements) {
    refuse_if_stale(path, statement);
    add(statement.crs.metres_per_height_unit(), fmt::format("the CRS {}", statement.crs.name()));
    add(metres_in_statement(path, statement), statement.source);
  }
  return agreed;
}

}  // namespace talus
