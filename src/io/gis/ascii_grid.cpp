#include "io/gis/ascii_grid.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

#include "core/math.hpp"
#include "io/text/text_file.hpp"
#include "io/text/words.hpp"

namespace talus {
namespace {

constexpr std::array<std::string_view, 10> header_keys = {
    "ncols",     "nrows",    "xllcorner", "xllcenter", "yllcorner",
    "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

class AsciiGridReader {
 public:
  AsciiGridReader(const std::filesystem::path& path, std::string_view text)
      : name_(path.string()), text_(text), lines_(text) {}

  Raster read() {
    read_header();
    Raster raster{.columns = count("ncols"), .rows = count("nrows")};
    check_raster_size(name_, raster.columns, raster.rows);
    const double width = cell_size("dx");
    const double height = cell_size("dy");
    raster.transform = {
        corner("xll", width), width, 0, corner("yll", height) + raster.rows * height, 0, -height};
    read_values(raster);
    return raster;
  }

 private:
  double number(std::string_view word) {
    const bool comma = word.find(',') != std::string_view::npos;
    const std::optional<double> value = comma ? parse_decimal_comma(word) : parse_number(word);
    if (!value) {
      refuse(
          "{}:{}: \"{}\" is not a number. Write numbers between spaces, with no separator for thousands, and "
          "the NODATA_value for a hole.",
          name_, lines_.number(), excerpt(word));
    }
    if (comma) {
      if (comma_line_ == 0) comma_line_ = lines_.number();
      const std::size_t at = word.find(',');
      commas_are_decimal_ = commas_are_decimal_ || word.size() - at != 4 || at > 2 || std::abs(*value) < 1;
    }
    return *value;
  }

  /// Leaves the first line of values as the current one.
  void read_header() {
    while ((more_ = lines_.next())) {
      std::string_view rest = lines_.line();
      std::string key = lower_case(take_word(rest));
      if (key.empty()) continue;
      if (key.ends_with("centre")) key.replace(key.size() - 2, 2, "er");
      if (key == "nodata") key = "nodata_value";
      if (std::ranges::count(header_keys, key) == 0) {
        if (header_.size() >= 5 || parse_number(key) || parse_decimal_comma(key)) return;
        refuse("{}:{}: \"{}\" does not belong in the header of an ESRI ASCII grid. {}", name_,
               lines_.number(), excerpt(trimmed(lines_.line())), header_cure);
      }
      if (!header_.emplace(key, number(trimmed(rest))).second) {
        refuse("{}:{}: the header gives {} twice. Keep one.", name_, lines_.number(), key);
      }
    }
  }

  double entry(const std::string& key) const {
    const auto found = header_.find(key);
    if (found == header_.end()) refuse("{}: the header has no {}. {}", name_, key, header_cure);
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

  double cell_size(const std::string& axis) const {
    const std::string key = one_of("cellsize", axis);
    if (entry(key) <= 0) refuse("{}: {} must be greater than 0, not {}.", name_, key, entry(key));
    return entry(key);
  }

  double corner(const std::string& axis, double cell) const {
    const std::string key = one_of(axis + "corner", axis + "center");
    return key.ends_with("center") ? entry(key) - cell / 2 : entry(key);
  }

  void read_values(Raster& raster) {
    const auto columns = static_cast<std::size_t>(raster.columns);
    const std::size_t expected = columns * raster.rows;
    const double no_data = header_.contains("nodata_value") ? header_.at("nodata_value") : no_value;
    raster.values.reserve(std::min(expected, text_.size() / 2));
    // A row may be wrapped over several lines. But if one line holds a whole row, or as many values as there
    // are rows, a line of another length means that values have slid sideways.
    bool rows_are_lines = false;
    std::pair<std::size_t, std::size_t> odd_line{};
    std::size_t line_count = 0;
    for (; more_; more_ = lines_.next()) {
      std::string_view rest = lines_.line();
      std::size_t on_line = 0;
      for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest), ++on_line) {
        const double value = number(word);
        raster.values.push_back(value == no_data ? no_value : value);
      }
      if (on_line == 0) continue;
      ++line_count;
      rows_are_lines = rows_are_lines || on_line == columns;
      if (on_line != columns && odd_line.first == 0) odd_line = {lines_.number(), on_line};
    }
    if (raster.values.size() != expected) {
      refuse(
          "{}: the header promises {} columns and {} rows, which is {} values, but the file holds {}. Export "
          "it "
          "again, or correct ncols and nrows.",
          name_, columns, raster.rows, expected, raster.values.size());
    }
    const bool one_line_a_row = line_count == static_cast<std::size_t>(raster.rows);
    const bool swapped = line_count == columns && odd_line.second == static_cast<std::size_t>(raster.rows);
    if (odd_line.first != 0 && (rows_are_lines || one_line_a_row || swapped)) {
      refuse("{}:{}: this row has {} values, but ncols is {}. Mend the row, or correct ncols and nrows.",
             name_, odd_line.first, odd_line.second, columns);
    }
    check_decimal_marks();
  }

  void check_decimal_marks() const {
    if (comma_line_ == 0 || commas_are_decimal_) return;
    refuse(
        "{}:{}: a comma here could mark decimals or thousands. Save the grid with decimal points and no "
        "separator "
        "for thousands.",
        name_, comma_line_);
  }

  static constexpr std::string_view header_cure =
      "The file must begin with a line for each of ncols, nrows, xllcorner, yllcorner and cellsize.";

  std::string name_;
  std::string_view text_;
  Lines lines_;
  bool more_ = false;
  std::map<std::string, double> header_;
  std::size_t comma_line_ = 0;
  bool commas_are_decimal_ = false;  // some number with a comma cannot be a height in thousands
};

/// The old form of a projection file can give the heights' unit.
std::string height_unit(const std::filesystem::path& prj) {
  const std::string text = lower_case(read_text(prj));
  const std::size_t at = text.find("zunits");
  if (at == std::string::npos) return "";
  std::string_view rest = std::string_view(text).substr(at + 6);
  return take_word(rest) == "feet" ? "feet" : "";
}

}  // namespace

bool is_ascii_grid(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(256, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  std::erase(start, '\0');  // of UTF-16
  start = lower_case(start);
  const auto has = [&](std::string_view word) { return start.find(word) != std::string::npos; };
  return (has("ncols") && has("xll")) || (extension_of(path) == ".asc" && !has("north:"));
}

Raster read_ascii_grid(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  Raster raster = AsciiGridReader(path, text).read();
  raster.files = {path};
  if (const auto prj = find_prj(path)) {
    raster.crs = Crs::from_prj(*prj);
    raster.unit = height_unit(*prj);
    raster.files.push_back(*prj);
  }
  return raster;
}

}  // namespace talus
