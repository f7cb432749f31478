#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/math.hpp"
#include "formats/mesh/formats.hpp"
#include "formats/text/fields.hpp"
#include "formats/text/table_numbers.hpp"
#include "formats/text/text_file.hpp"
#include "formats/text/units.hpp"
#include "formats/text/words.hpp"

namespace talus {
namespace {

using Fields = std::vector<std::string>;

/// A line with an open quotation is one field, and so a title or an error.
Fields split_at(std::string_view line, char separator) {
  std::optional<Fields> fields = split_fields(line, separator);
  return fields ? std::move(*fields) : Fields{std::string(line)};
}

bool is_spaced_numbers(std::string_view text) {
  return !parse_typed_number(text) && parse_either_decimal(take_word(text)) &&
         parse_either_decimal(take_word(text));
}

/// Splits a line at semicolons, else at tabs, else at spaces, else at commas. In the first three cases a
/// comma is a decimal mark.
Fields split(std::string_view line) {
  if (line.find(';') != std::string_view::npos) return split_at(line, ';');
  if (line.find('\t') != std::string_view::npos) {
    Fields cells = split_at(line, '\t');
    const auto is_plain = [](std::string_view cell) { return !cell.empty() && !cell.ends_with(','); };
    if (cells.size() >= 3 && std::ranges::all_of(cells, is_plain) && !is_spaced_numbers(cells.front()))
      return cells;
  }
  Fields words = split_words(line);
  const auto holds_fields = [](std::string_view word) {
    return word.ends_with(',') || word.starts_with(',') || std::ranges::count(word, ',') > 1;
  };
  if (words.size() < 3 || std::ranges::any_of(words, holds_fields) ||
      line.find("\",") != std::string_view::npos)
    return split_at(line, ',');
  for (std::string& word : words) {
    if (word.starts_with('"') && word.ends_with('"')) std::erase(word, '"');
  }
  return words;
}

/// What a header line says. Its headings may look like "//X", "x (m)" or "Easting".
struct CloudHeader {
  std::array<std::size_t, 3> columns{0, 1, 2};
  std::array<std::string, 3> units;
  std::size_t width = 0;   ///< the number of headings, or 0 if unknown
  bool is_spaced = false;  ///< only spaces separate the headings, so one of two words counts as two
  bool names_z = true;
  std::optional<std::size_t> class_column;
};

std::optional<CloudHeader> header_in(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("#/ "), line.size()));
  std::vector<std::string> names;
  std::vector<std::string> units;
  const bool has_commas =
      line.find(',') != std::string_view::npos && line.find(';') == std::string_view::npos;
  for (const std::string_view field : has_commas ? split_at(line, ',') : split(line)) {
    const std::string_view unit = unit_in(field);
    if (field.starts_with('(') || field.starts_with('[')) {
      if (!units.empty()) units.back() = unit;
      continue;
    }
    const bool ends_in_unit = !unit.empty() && field.ends_with(unit) && field.size() > unit.size();
    const std::string_view name = field.substr(0, field.size() - (ends_in_unit ? unit.size() + 1 : 0));
    names.push_back(bare_heading(name.substr(0, name.find(' '))));
    units.emplace_back(unit);
  }
  CloudHeader header{.width = names.size(),
                     .is_spaced = line.find_first_of(",;\t") == std::string_view::npos};
  auto& columns = header.columns;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::vector<std::string>& known = coordinate_headings()[axis];
    const auto name = std::ranges::find_first_of(known, names);
    if (name == known.end() && axis < 2) return std::nullopt;
    // Of three columns, the one that is left holds the heights, whatever the user has called it.
    header.names_z = name != known.end() || names.size() == 3;
    const std::size_t unnamed =
        header.names_z ? 3 - columns[0] - columns[1] : std::max(columns[0], columns[1]) + 1;
    columns[axis] = name != known.end() ? std::ranges::find(names, *name) - names.begin() : unnamed;
    if (columns[axis] < units.size()) header.units[axis] = units[columns[axis]];
  }
  const auto classes = std::ranges::find_if(names, names_scan_classes);
  if (classes != names.end()) header.class_column = classes - names.begin();
  return header;
}

/// A class as LAS numbers it, from that number or from its name.
std::uint8_t scan_class(std::string_view field) {
  const std::optional<double> code = parse_either_decimal(field);
  if (code) return *code >= 0 && *code < 256 ? static_cast<std::uint8_t>(*code) : 0;
  const std::string name = lower_case(field);
  if (name.starts_with("ground")) return 2;
  for (const auto& [word, number] :
       {std::pair("veg", 5), {"building", 6}, {"noise", 7}, {"water", 9}, {"road", 11}}) {
    if (name.find(word) != std::string::npos) return static_cast<std::uint8_t>(number);
  }
  return 1;
}

class CloudReader {
 public:
  CloudReader(const std::filesystem::path& path, bool may_lack_heights, TableNumbers& numbers)
      : name_(path.string()), numbers_(&numbers), may_lack_heights_(may_lack_heights) {}

  void read_line(std::string_view line, std::size_t number) {
    const Fields fields = split(line);
    if (fields.empty()) return;
    const bool is_remark = is_comment(line) || line.starts_with("//");
    if (points_.empty() && !is_data(fields)) {
      const std::optional<CloudHeader> header = header_in(line);
      // A comment may just be a sentence about x, y and z. So it counts as a header only if it starts with
      // one of them, and it does not fix the number of columns.
      if (header && (!is_remark || std::ranges::min(header->columns) == 0)) {
        header_ = *header;
        has_header_ = true;
        if (is_remark) header_.width = 0;
      } else if (has_header_) {
        take_units(fields);
      }
    }
    if (is_remark) return;
    // Leica's PTS gives the number of points before each scan.
    const std::optional<std::int64_t> count = fields.size() == 1 ? parse_integer(fields[0]) : std::nullopt;
    if (count) {
      declared_ = declared_.value_or(0) + static_cast<double>(*count);
    } else if (!points_.empty() || is_data(fields)) {
      if (points_.empty() && line.find(';') != std::string_view::npos) numbers_->note_semicolons();
      read_point(fields, number);
    }
  }

  MeshFile finish() {
    if (declared_ && *declared_ != static_cast<double>(points_.size())) {
      refuse("{}: it declares {} points but holds {}. Copy or export the file again.", name_, *declared_,
             points_.size());
    }
    const auto is_row_number = [](const Vec3& point, const Vec3& next) {
      return point.x() == std::floor(point.x()) && next.x() > point.x();
    };
    if (!has_header_ && width_ > 3 &&
        std::equal(points_.begin(), points_.end() - 1, points_.begin() + 1, is_row_number)) {
      refuse(
          "{}: its first column counts the rows. Add a header that names the columns, such as \"id x y z\".",
          name_);
    }
    const auto& [x, y, z] = header_.units;
    if (metres_per(x) != metres_per(y)) refuse("{}: its x and y have different units. Convert one.", name_);
    return {.mesh = {std::move(points_), {}},
            .unit = metres_per(x),
            .height_unit = z,
            .classes = std::move(classes_)};
  }

 private:
  /// Whether a line holds a point. Lines before the first one that does are titles or headers.
  bool is_data(const Fields& fields) const {
    const auto is_number = [&](std::size_t column) {
      return column < fields.size() && parse_typed_number(fields[column]);
    };
    if (has_header_ && header_.columns[0] < fields.size() &&
        fields[header_.columns[0]].find_first_of("0123456789") == 0)
      return true;
    return is_number(header_.columns[0]) || (is_number(header_.columns[1]) && is_number(header_.columns[2]));
  }

  /// A row under the headings may give their units.
  void take_units(const Fields& fields) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t column = header_.columns[axis];
      if (column >= fields.size() || !is_unit_field(fields[column])) continue;
      const std::string unit(unit_in(with_unit_field("x", fields[column])));
      std::string& known = header_.units[axis];
      if (!known.empty() && metres_per(known) != metres_per(unit))
        refuse(R"({}: its heading gives the unit "{}", and the row below it "{}". Keep one.)", name_,
               excerpt(known), excerpt(unit));
      known = unit;
    }
  }

  double coordinate(const Fields& fields, std::size_t axis, std::size_t line) {
    const std::string& word = fields[header_.columns[axis]];
    if (axis == 2 && may_lack_heights_ && is_missing_value(word)) return no_value;
    // No place is 100 km high.
    const std::optional<double> value = numbers_->read(word, line, axis, axis == 2 ? 1e5 : infinity);
    if (value && std::isfinite(*value)) return *value;
    if (word.empty())
      refuse("{}:{}: a number is missing. Complete the line, or export the file again.", name_, line);
    refuse("{}:{}: \"{}\" is not a finite number. Correct it, or export the file again.", name_, line,
           excerpt(word));
  }

  void check_first_row(std::size_t values, std::size_t line) {
    if (!header_.names_z)
      refuse("{}: no column is called z. Give that name to the one with the heights.", name_);
    const bool may_be_shifted = values > header_.width || (values < header_.width && header_.is_spaced &&
                                                           std::ranges::min(header_.columns) > 0);
    if (header_.width > 0 && may_be_shifted) {
      refuse("{}:{}: the line has {} values, and the header {} names. Give each column a name of one word.",
             name_, line, values, header_.width);
    }
    width_ = std::max(values, std::ranges::max(header_.columns) + 1);
  }

  void read_point(const Fields& fields, std::size_t line) {
    if (points_.empty()) check_first_row(fields.size(), line);
    if (fields.size() != width_) {
      refuse(
          "{}:{}: the line has {} values where {} are expected. Give every point its x, y and z, and the "
          "same further columns.",
          name_, line, fields.size(), width_);
    }
    Vec3& point = points_.emplace_back();
    for (int axis = 0; axis < 3; ++axis) point[axis] = coordinate(fields, axis, line);
    if (header_.class_column && *header_.class_column < width_)
      classes_.push_back(scan_class(fields[*header_.class_column]));
    if (points_.size() > max_vertices) check_mesh_size(name_, points_.size(), 0);
  }

  std::string name_;
  TableNumbers* numbers_;
  bool may_lack_heights_;
  CloudHeader header_;
  bool has_header_ = false;
  std::size_t width_ = 0;
  std::optional<double> declared_;
  std::vector<Vec3> points_;
  std::vector<std::uint8_t> classes_;
};

}  // namespace

MeshFile read_point_cloud(const std::filesystem::path& path, bool may_lack_heights) {
  for (TableNumbers numbers(path.string(), /*may_mix=*/false);;) {
    CloudReader reader(path, may_lack_heights, numbers);
    for (FileLines lines(path); lines.next();) reader.read_line(trimmed(lines.line()), lines.number());
    if (numbers.settle()) return reader.finish();
  }
}

}  // namespace talus
