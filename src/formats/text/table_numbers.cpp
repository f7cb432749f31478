#include "formats/text/table_numbers.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "formats/text/doubtful_input.hpp"
#include "formats/text/words.hpp"

namespace talus {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// Such as "1,005" or "-12.345".
bool has_three_digits_after(std::string_view word, std::size_t mark) {
  const std::size_t sign = word.starts_with('-') || word.starts_with('+') ? 1 : 0;
  return mark > sign && mark <= sign + 3 && word.size() == mark + 4 && word[sign] != '0' &&
         word.find_first_of("eE") == std::string_view::npos;
}

/// A number whose whole part is in groups of three digits.
std::optional<TypedNumber> parse_grouped(std::string_view word) {
  constexpr auto separators =
      std::to_array<std::string_view>({".", ",", " ", "'", "’", "\u00A0", "\u202F", "\u2009"});
  const std::size_t sign = word.starts_with('-') || word.starts_with('+') ? 1 : 0;
  const std::size_t first = word.find_first_not_of(decimal_digits, sign);
  if (first == sign || first > sign + 3 || word[sign] == '0') return std::nullopt;
  std::string plain(word.substr(0, first));
  word.remove_prefix(first);
  const auto* const separator =
      std::ranges::find_if(separators, [&](auto one) { return word.starts_with(one); });
  if (separator == separators.end()) return std::nullopt;
  while (word.starts_with(*separator)) {
    word.remove_prefix(separator->size());
    if (std::min(word.find_first_not_of(decimal_digits), word.size()) != 3) return std::nullopt;
    plain += word.substr(0, 3);
    word.remove_prefix(3);
  }
  if (!word.empty() && word.find_first_of(".,") != 0) return std::nullopt;
  const std::optional<double> value = parse_either_decimal(plain + std::string(word));
  if (!value) return std::nullopt;
  return TypedNumber{*value, word.empty() ? '\0' : word[0],
                     *separator == "." || *separator == "," ? separator->front() : '\0'};
}

}  // namespace

std::optional<TypedNumber> parse_typed_number(std::string_view word) {
  const std::optional<double> value = parse_either_decimal(word);
  if (!value) return parse_grouped(word);
  const auto* const mark =
      std::ranges::find_if(word, [](char letter) { return letter == '.' || letter == ','; });
  if (mark == word.end()) return TypedNumber{*value};
  return TypedNumber{*value, *mark, 0, has_three_digits_after(word, mark - word.begin())};
}

bool is_missing_value(std::string_view word) {
  constexpr auto words =
      std::to_array<std::string_view>({"nan", "-nan", "null", "na", "n/a", "#n/a", "#nv", "none"});
  return word.size() <= 4 && std::ranges::count(words, lower_case(word)) > 0;
}

std::optional<double> TableNumbers::read(std::string_view word, std::size_t line, std::size_t column,
                                         double greatest) {
  const std::optional<TypedNumber> number = parse_typed_number(word);
  if (!number) return std::nullopt;
  const auto note = [&](Sighting& sighting) {
    if (!sighting) sighting = {line, std::string(word)};
  };
  const double size = std::abs(number->value);
  if (number->thousands_mark != 0) note(marks_[number->thousands_mark == '.' ? 0 : 1].for_thousands);
  if (number->decimal_mark == 0) {
    if (size >= 900 && size < 1000) just_below_1000_.at(column) = true;
    return number->value;
  }
  Mark& mark = marks_[number->decimal_mark == '.' ? 0 : 1];
  note(number->is_ambiguous ? mark.ambiguous : mark.for_decimals);
  if (!number->is_ambiguous) return number->value;
  if (1000 * size >= greatest) mark.exceeds_greatest = true;
  if (size < 1.1) mark.just_above_1000.at(column) = true;
  return mark.is_read_as_thousands ? std::round(1000 * number->value) : number->value;
}

// A point that nothing contradicts marks decimals. A comma needs some proof, and so does a point among
// semicolons.
bool TableNumbers::marks_decimals(const Mark& mark, const Mark& other, bool is_comma) const {
  bool crosses_1000 = false;
  for (std::size_t i = 0; i < just_below_1000_.size(); ++i)
    crosses_1000 = crosses_1000 || (just_below_1000_[i] && mark.just_above_1000[i]);
  const bool has_rival = other.for_decimals || (other.ambiguous && !other.for_thousands);
  const bool is_proven = mark.for_decimals || other.for_thousands;
  const bool is_likely = !crosses_1000 && ((!is_comma && !has_semicolons_) || mark.exceeds_greatest);
  const bool is_contradicted = mark.for_thousands || (has_rival && (is_comma || !mark.for_decimals));
  return (is_proven || is_likely) && !is_contradicted;
}

bool TableNumbers::settle() {
  const auto& [point, comma] = marks_;
  if (!may_mix_ && point.for_decimals && comma.for_decimals) {
    const Sighting& later =
        point.for_decimals.line > comma.for_decimals.line ? point.for_decimals : comma.for_decimals;
    refuse("{}:{}: at \"{}\" the file mixes points and commas in its numbers. Use decimal points only.",
           file_, later.line, excerpt(later.word));
  }
  bool is_settled = true;
  for (const bool is_comma : {true, false}) {
    Mark& mark = marks_[is_comma ? 1 : 0];
    const Mark& other = marks_[is_comma ? 0 : 1];
    if (!mark.ambiguous || mark.is_read_as_thousands) continue;
    if (mark.for_thousands && !mark.for_decimals) {
      mark.is_read_as_thousands = true;
      is_settled = false;
      continue;
    }
    if (marks_decimals(mark, other, is_comma)) continue;
    refuse_doubtful(
        "{}:{}: in \"{}\" the {} could mark decimals or thousands. Save the file with decimal points, and no "
        "separator for thousands.",
        file_, mark.ambiguous.line, excerpt(mark.ambiguous.word), is_comma ? "comma" : "point");
  }
  return is_settled;
}

}  // namespace talus
