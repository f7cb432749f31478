#include "formats/gis/ascii_grid.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <utility>

#include "core/math.hpp"
#include "formats/text/fields.hpp"
#include "formats/text/table_numbers.hpp"
#include "formats/text/text_file.hpp"
#include "formats/text/words.hpp"

namespace talus {
namespace {

/// The header key that a word names, with GRASS's keys translated to ESRI's. Empty for any other word.
std::string header_key(std::string_view word) {
  static const std::map<std::string, std::string> aliases = {
      {"xllcentre", "xllcenter"}, {"yllcentre", "yllcenter"}, {"nodata", "nodata_value"},
      {"null", "nodata_value"},   {"cols", "ncols"},          {"rows", "nrows"},
      {"west", "xllcorner"},      {"south", "yllcorner"}};
  constexpr std::array<std::string_view, 14> keys = {
      "ncols", "nrows", "xllcorner",    "xllcenter", "yllcorner", "yllcenter", "cellsize",
      "dx",    "dy",    "nodata_value", "north",     "east",      "type",      "multiplier"};
  std::string key = lower_case(word);
  if (key.ends_with(':')) key.pop_back();
  if (aliases.contains(key)) return aliases.at(key);
  return std::ranges::count(keys, key) > 0 ? key : "";
}

class AsciiGridReader {
 public:
  /// `bytes` is an upper bound on the length of the text.
  AsciiGridReader(const std::filesystem::path& path, FileLines& lines, std::uintmax_t bytes,
                  TableNumbers& numbers)
      : name_(path.string()), lines_(&lines), bytes_(bytes), numbers_(&numbers) {}

  Raster read(const RasterQuery& query) {
    read_header();
    columns_ = count("ncols");
    rows_ = count("nrows");
    const double width = cell_size("dx", "east", "xllcorner", columns_);
    const double height = cell_size("dy", "north", "yllcorner", rows_);
    Raster raster{.columns = columns_, .rows = rows_};
    raster.transform = {corner("xll", width), width, 0, corner("yll", height) + rows_ * height, 0, -height};
    if (!query.header_only) read_values(raster, crop(raster, query.window, name_), query);
    return raster;
  }

 private:
  /// Moves to the next line. Semicolons, which a spreadsheet puts between the values, become spaces.
  bool next_line() {
    if (!lines_->next()) return more_ = false;
    line_ = lines_->line();
    const char separator = line_.find(';') != std::string_view::npos ? ';' : '\t';
    if (line_.find(separator) == std::string_view::npos) return more_ = true;
    if (separator == ';') numbers_->note_semicolons();
    with_spaces_.clear();
    for (std::string& field : split_fields(line_, separator).value_or(std::vector{std::string(line_)})) {
      // The spaces in "1 005,5" set thousands apart.
      if (field.find(' ') != std::string::npos && parse_typed_number(field)) std::erase(field, ' ');
      with_spaces_ += field + ' ';
    }
    line_ = with_spaces_;
    return more_ = true;
  }

  double number(std::string_view word, bool is_value) {
    // Programs write the header with decimal points even where the values have commas.
    std::optional<double> value = is_value ? std::nullopt : parse_number(word);
    // No place is 100 km high, but a coordinate in the header may well be that large.
    if (!value) value = numbers_->read(word, lines_->number(), is_value ? 0 : 1, is_value ? 1e5 : infinity);
    if (value) return *value;
    if (is_value && (word == no_data_word_ || (word == "*" && header_.contains("north")))) return no_value;
    refuse("{}:{}: \"{}\" is not a number. Write numbers between spaces, and the NODATA_value for a hole.",
           name_, lines_->number(), excerpt(word));
  }

  /// Skips any title, reads the header, and stops at the first line of values.
  void read_header() {
    while (next_line()) {
      std::string_view rest = line_;
      const std::string_view word = take_word(rest);
      if (word.empty()) continue;
      if (word == no_data_word_) return;
      const std::string key = header_key(word);
      rest = trimmed(rest);
      if (header_.empty() && !parse_typed_number(key.empty() ? word : rest)) continue;
      if (key.empty()) {
        if (header_.size() >= 5 || parse_typed_number(word)) return;
        refuse("{}:{}: \"{}\" does not belong in the header of an ESRI ASCII grid. {}", name_,
               lines_->number(), excerpt(trimmed(line_)), header_advice);
      }
      const bool is_word = key == "nodata_value" && (rest == "*" || is_missing_value(rest));
      if (is_word) no_data_word_ = rest;
      if (key != "type" && !header_.emplace(key, is_word ? no_value : number(rest, false)).second)
        refuse("{}:{}: the header gives {} twice. Keep one.", name_, lines_->number(), key);
    }
  }

  double entry(const std::string& key) const {
    const auto found = header_.find(key);
    if (found == header_.end()) refuse("{}: the header has no {}. {}", name_, key, header_advice);
    if (!std::isfinite(found->second)) refuse("{}: {} must be a finite number.", name_, key);
    return found->second;
  }

  int count(const std::string& key) const {
    const double value = entry(key);
    if (value < 1 || value > max_cells || value != std::floor(value)) {
      refuse("{}: {} must be a whole number from 1 to {:.0f}, not {}.", name_, key, max_cells, value);
    }
    return static_cast<int>(value);
  }

  std::string one_of(const std::string& usual, const std::string& other) const {
    if (!header_.contains(other)) return usual;
    if (header_.contains(usual)) refuse("{}: the header has both {} and {}. Keep one.", name_, usual, other);
    return other;
  }

  double cell_size(const std::string& axis, const std::string& far_side, const std::string& near_side,
                   int cells) const {
    const bool by_sides = header_.contains(far_side);
    const std::string key = by_sides ? "the size of a cell" : one_of("cellsize", axis);
    const double size = by_sides ? (entry(far_side) - entry(near_side)) / cells : entry(key);
    if (size < 1e-12) refuse("{}: {} must be greater than 0, not {}.", name_, key, size);
    return size;
  }

  double corner(const std::string& axis, double cell) const {
    const std::string key = one_of(axis + "corner", axis + "center");
    return key.ends_with("center") ? entry(key) - cell / 2 : entry(key);
  }

  /// Checks every value, and keeps those within `raster`, which begins at the column and row `first`.
  void read_values(Raster& raster, std::array<int, 2> first, const RasterQuery& query) {
    const auto columns = static_cast<std::size_t>(columns_);
    const std::size_t expected = columns * rows_;
    const double no_data =
        query.unless_kept(header_.contains("nodata_value") ? header_.at("nodata_value") : no_value);
    if (header_.contains("multiplier")) raster.scale = entry("multiplier");
    // Each value takes at least two bytes. No memory is set aside for more values than the file can hold.
    const bool can_be_whole = expected <= bytes_ / 2 + 1;
    if (can_be_whole) raster.values.reserve(raster.index(0, raster.rows));
    std::size_t found = 0;
    for (std::int64_t column = 0, row = 0; more_; next_line()) {
      const std::size_t before = found;
      for (std::string_view word = take_word(line_); !word.empty(); word = take_word(line_), ++found) {
        const double value = number(word, true);
        if (can_be_whole && column >= first[0] && column < first[0] + raster.columns && row >= first[1] &&
            row < first[1] + raster.rows) {
          raster.values.push_back(value == no_data ? no_value : value * raster.scale);
        }
        if (++column < columns_) continue;
        column = 0;
        ++row;
      }
      if (found > before) note_line(found - before);
    }
    if (found != expected || !can_be_whole) {
      refuse(
          "{}: the header promises {} columns and {} rows, which is {} values, but the file holds {}. "
          "Export it again, or correct ncols and nrows.",
          name_, columns, rows_, expected, found);
    }
    check_rows();
  }

  void note_line(std::size_t values) {
    ++line_count_;
    if (std::cmp_equal(values, columns_)) {
      rows_are_lines_ = true;
    } else if (odd_line_ == 0) {
      odd_line_ = lines_->number();
      values_on_odd_line_ = values;
    }
  }

  /// A row may be wrapped over several lines. But if the file seems to have one row to a line, a line of
  /// another length means that values have shifted, or that ncols and nrows are swapped.
  void check_rows() const {
    const bool swapped = std::cmp_equal(line_count_, columns_) && std::cmp_equal(values_on_odd_line_, rows_);
    if (odd_line_ != 0 && (rows_are_lines_ || std::cmp_equal(line_count_, rows_) || swapped)) {
      refuse("{}:{}: this row has {} values, but ncols is {}. Mend the row, or correct ncols and nrows.",
             name_, odd_line_, values_on_odd_line_, columns_);
    }
  }

  static constexpr std::string_view header_advice =
      "The file must begin with a line for each of ncols, nrows, xllcorner, yllcorner and cellsize. A list "
      "of points must be named .xyz.";

  std::string name_;
  FileLines* lines_;
  std::uintmax_t bytes_;
  TableNumbers* numbers_;
  std::string no_data_word_;
  bool more_ = false;
  std::string_view line_;
  std::string with_spaces_;
  std::map<std::string, double> header_;
  int columns_ = 0;
  int rows_ = 0;

  std::size_t line_count_ = 0;
  bool rows_are_lines_ = false;
  std::size_t odd_line_ = 0;  ///< the first line that does not hold exactly one row
  std::size_t values_on_odd_line_ = 0;
};

}  // namespace

bool is_ascii_grid(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  if (extension_of(path) == ".asc") return true;
  std::string start(1024, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  std::erase(start, '\0');  // so that the keys are found in UTF-16 too
  std::ranges::replace(start, ';', ' ');
  std::ranges::replace(start, '\r', '\n');
  std::size_t keys = 0;
  for (Lines lines(start); lines.next();) {
    std::string_view rest = lines.line();
    keys += header_key(take_word(rest)).empty() ? 0 : 1;
  }
  return keys >= 4 && extension_of(path) != ".hdr";
}

Raster read_ascii_grid(const std::filesystem::path& path, const RasterQuery& query) {
  TableNumbers numbers(path.string(), /*may_mix=*/true);
  Raster raster;
  do {
    FileLines lines(path);
    raster = AsciiGridReader(path, lines, length_of_file(path), numbers).read(query);
  } while (!query.header_only && !numbers.settle());
  raster.files = {path};
  return raster;
}

Raster parse_ascii_grid(const std::filesystem::path& path, std::string_view text, const RasterQuery& query) {
  TableNumbers numbers(path.string(), /*may_mix=*/true);
  Raster raster;
  do {
    FileLines lines{Lines(text)};
    raster = AsciiGridReader(path, lines, text.size(), numbers).read(query);
  } while (!numbers.settle());
  return raster;
}

std::string ascii_grid_header(const Raster& raster, int nodata) {
  const Vec2 corner = raster.to_map(0, raster.rows);
  const double width = raster.transform[1];
  const double height = -raster.transform[5];
  return fmt::format(
      "ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\n{}\nNODATA_value {}\n", raster.columns, raster.rows,
      corner.x(), corner.y(),
      width == height ? fmt::format("cellsize {}", width) : fmt::format("dx {}\ndy {}", width, height),
      nodata);
}

}  // namespace talus
