#include "formats/text/words.hpp"

#include <algorithm>
#include <charconv>
#include <memory>

namespace talus {
namespace {

bool is_space(char letter) {
  return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

template <class Number>
std::optional<Number> parse_all(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  Number number{};
  const char* const last = std::to_address(word.end());
  const auto [end, error] = std::from_chars(std::to_address(word.begin()), last, number);
  if (error != std::errc() || end != last) return std::nullopt;
  return number;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  std::size_t length = 0;
  while (length < text.size() && !is_space(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

std::vector<std::string> split_words(std::string_view text, std::string_view separators) {
  std::string spaced(text);
  for (const char separator : separators) std::ranges::replace(spaced, separator, ' ');
  std::vector<std::string> words;
  words.reserve(4);  // enough for most lists of points, which have millions of rows
  for (std::string_view rest = spaced; !trimmed(rest).empty();) words.emplace_back(take_word(rest));
  return words;
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with('#') || line.starts_with("#N/A") || line.starts_with("#NV")) return false;
  const std::size_t end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1);
  return end == 1 || end == std::string_view::npos || (line[end] != '!' && line[end] != '?');
}

std::optional<double> parse_number(std::string_view word) {
  return parse_all<double>(word);
}

std::optional<double> parse_decimal_comma(std::string_view word) {
  if (word.find('.') != std::string_view::npos) return std::nullopt;
  std::string with_point(word);
  std::ranges::replace(with_point, ',', '.');
  return parse_number(with_point);
}

std::optional<double> parse_either_decimal(std::string_view word) {
  const std::optional<double> value = parse_number(word);
  return value ? value : parse_decimal_comma(word);
}

std::optional<std::int64_t> parse_integer(std::string_view word) {
  return parse_all<std::int64_t>(word);
}

std::string bare_heading(std::string_view heading) {
  std::string bare = lower_case(trimmed(heading.substr(0, heading.find_first_of("(["))));
  std::ranges::replace(bare, ' ', '_');
  if (bare.ends_with("_m")) bare.resize(bare.size() - 2);
  return bare;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::size_t length = std::min(text.size(), longest);
  const auto continues_a_letter = [&](std::size_t at) {
    return (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80;
  };
  while (length > 0 && length < text.size() && continues_a_letter(length)) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
  return length < text.size() ? shown + "..." : shown;
}

}  // namespace talus
