#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

/// Numbers as people and spreadsheets write them.
namespace talus {

/// A number with a decimal point or comma, and perhaps with its thousands set apart: 2'651'200, 1 005,5,
/// 1.005,5 or 1,005.5.
struct TypedNumber {
  double value = 0;
  char decimal_mark = 0;
  char thousands_mark = 0;    ///< a point or a comma; no other mark tells anything of the rest of a file
  bool is_ambiguous = false;  ///< as in "1,005" or "1.005", whose mark is taken for a decimal one
};

std::optional<TypedNumber> parse_typed_number(std::string_view word);

/// Whether a field says that there is no value, as "null", "NA" and "#N/A" do.
bool is_missing_value(std::string_view word);

/// Reads the numbers of one file. What "1,005" means depends on the file's other numbers, which may come
/// later. So read the file in a loop: `do { ... read(word, line) ... } while (!numbers.settle());`
class TableNumbers {
 public:
  /// `may_mix` allows decimal points beside decimal commas.
  TableNumbers(std::string file, bool may_mix) : file_(std::move(file)), may_mix_(may_mix) {}

  /// Nothing if the word is no number. `column` is 0, 1 or 2. Where nothing else settles what a comma means,
  /// it marks decimals if the number would otherwise exceed `greatest`.
  std::optional<double> read(std::string_view word, std::size_t line, std::size_t column, double greatest);
  /// A spreadsheet that puts semicolons between its fields mostly sets thousands apart by points.
  void note_semicolons() { has_semicolons_ = true; }
  /// Returns false if the file must be read again. Refuses one that is ambiguous.
  bool settle();

 private:
  struct Sighting {
    std::size_t line = 0;  ///< 0 if there was none
    std::string word;

    explicit operator bool() const { return line > 0; }
  };
  /// How the file uses the point, or the comma.
  struct Mark {
    Sighting for_decimals;
    Sighting for_thousands;
    Sighting ambiguous;
    bool exceeds_greatest = false;
    bool is_read_as_thousands = false;
    std::array<bool, 3> just_above_1000{};  ///< by column, such as "1.002"
  };

  bool marks_decimals(const Mark& mark, const Mark& other, bool is_comma) const;

  std::string file_;
  bool may_mix_;
  bool has_semicolons_ = false;
  std::array<Mark, 2> marks_;              ///< the point, and the comma
  std::array<bool, 3> just_below_1000_{};  ///< by column, such as "998"
};

}  // namespace talus
