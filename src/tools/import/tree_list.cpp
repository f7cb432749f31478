#include "tools/import/translation.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "core/error.hpp"
#include "core/vector.hpp"
#include "formats/text/fields.hpp"
#include "formats/text/table_numbers.hpp"
#include "formats/text/text_file.hpp"
#include "formats/text/words.hpp"

namespace talus {
namespace {

constexpr double thickest_dbh = 400;  // cm
constexpr double sapling_dbh = 2;

/// x, y and the DBH in cm, or nothing if the line is no tree.
std::optional<std::array<double, 3>> tree_in(std::string line) {
  // Where semicolons separate the numbers, these may have their thousands set apart.
  const std::vector<std::string> fields = split_fields(line, ';').value_or(std::vector<std::string>());
  for (const std::string& field : fields) {
    const std::optional<TypedNumber> number = parse_typed_number(field);
    if (fields.size() > 1 && number && !parse_either_decimal(field))
      line.replace(line.find(field), field.size(), fmt::format("{}", number->value));
  }
  const bool has_semicolons = fields.size() > 1;
  std::ranges::replace(line, ';', ' ');
  std::erase(line, '"');
  // Without semicolons, commas are decimal marks only if the line has no points and spaces separate the
  // numbers.
  const bool has_decimal_commas =
      has_semicolons || (line.find('.') == std::string::npos && split_words(line).size() > 1);
  std::vector<double> numbers;
  for (const std::string& word : split_words(line, has_decimal_commas ? "" : ",")) {
    const std::optional<TypedNumber> number = parse_typed_number(word);
    if (!number) break;
    numbers.push_back(number->value);
  }
  // A remark may follow the three numbers. With a fourth number it would be unclear which three are meant.
  if (numbers.size() != 3 || !Vec3(numbers.data()).allFinite()) return std::nullopt;
  return std::array{numbers[0], numbers[1], numbers[2]};
}

}  // namespace

std::vector<std::array<double, 3>> read_tree_list(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  std::vector<std::array<double, 3>> trees;
  double thickest = 0;
  for (Lines lines(text); lines.next();) {
    const std::string_view line = trimmed(lines.line());
    if (line.find_first_not_of(",; \t") == std::string_view::npos || is_comment(line)) continue;
    const auto tree = tree_in(std::string(line));
    const bool is_title = trees.empty() && !tree && line.find_first_of("0123456789+-") != 0;
    if (is_title) continue;
    if (!tree || (*tree)[2] <= 0 || (*tree)[2] > thickest_dbh) {
      refuse("{}:{}: \"{}\" is not a tree. Write its x, its y and its DBH in cm, above 0 and at most {}.",
             path.string(), lines.number(), excerpt(line), thickest_dbh);
    }
    trees.push_back(*tree);
    thickest = std::max(thickest, (*tree)[2]);
  }
  if (trees.empty()) refuse("{}: it holds no tree. Export it again, or remove it.", path.string());
  if (thickest < sapling_dbh)
    refuse("{}: no DBH exceeds {}. Give them in cm, not in m.", path.string(), thickest);
  return trees;
}

}  // namespace talus
