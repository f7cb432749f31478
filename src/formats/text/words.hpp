#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace talus {

/// Changes the ASCII letters only.
std::string lower_case(std::string_view text);

/// Without the white space at either end.
std::string_view trimmed(std::string_view text);

/// Removes the first word from `text` and returns it; empty once only white space is left.
std::string_view take_word(std::string_view& text);

/// The words of a text, which white space or any of `separators` divides.
std::vector<std::string> split_words(std::string_view text, std::string_view separators = "");

/// Whether a line is a comment. It begins with "#", but not with a spreadsheet's error such as "#DIV/0!".
bool is_comment(std::string_view line);

/// The number that all of `word` spells, such as "-2", ".5", "+1." or "1E3". "nan" and "inf" are numbers
/// here, so callers check for them.
std::optional<double> parse_number(std::string_view word);

/// Like parse_number(), with a decimal comma: "1,5" is a number, and "1.5" and "1,234.5" are not.
std::optional<double> parse_decimal_comma(std::string_view word);

std::optional<double> parse_either_decimal(std::string_view word);

std::optional<std::int64_t> parse_integer(std::string_view word);

/// A column's heading in lower case, with "_" for spaces, and without a unit such as "_m" or " [m]".
std::string bare_heading(std::string_view heading);

/// A user's text for quoting in a message: shortened, and without control characters.
std::string excerpt(std::string_view text);

}  // namespace talus
