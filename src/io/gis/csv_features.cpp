#include "io/gis/csv_features.hpp"

#include <cpl_string.h>
#include <ogr_geometry.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/gis/gdal.hpp"
#include "io/text/text_file.hpp"
#include "io/text/words.hpp"

namespace talus {
namespace {

using Fields = std::vector<std::string>;

Fields split(std::string_view line, std::string_view separator) {
  const int flags = separator == " " ? CSLT_HONOURSTRINGS : CSLT_HONOURSTRINGS | CSLT_ALLOWEMPTYTOKENS;
  const CPLStringList tokens(
      CSLTokenizeString2(std::string(line).c_str(), std::string(separator).c_str(), flags));
  Fields fields(tokens.size());
  for (int i = 0; i < tokens.size(); ++i) fields[i] = trimmed(tokens[i]);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

std::optional<double> coordinate(std::string_view field) {
  const std::optional<double> value = parse_number(field);
  return value ? value : parse_decimal_comma(field);
}

/// The first column whose heading, less a unit such as "_m" or " [m]", is among `names`, the earlier names
/// first.
std::optional<std::size_t> column_named(const Fields& headings,
                                        std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find_if(headings, [&](const std::string& heading) {
      std::string bare = lower_case(trimmed(heading.substr(0, heading.find_first_of("(["))));
      if (bare.ends_with("_m")) bare.resize(bare.size() - 2);
      return bare == name;
    });
    if (found != headings.end()) return found - headings.begin();
  }
  return std::nullopt;
}

struct Layout {
  std::string_view separator;
  Fields headings;  ///< none in a bare list of coordinates
  std::size_t width = 0;
  std::optional<std::size_t> x;
  std::optional<std::size_t> y;
  std::optional<std::size_t> wkt;
  bool in_degrees = false;
};

/// What a line says of the table, if it is the headings or the first of a bare list.
std::optional<Layout> layout_from(std::string_view line) {
  for (const std::string_view separator : {";", "\t", ",", "|", " "}) {
    const Fields fields = split(line, separator);
    const std::size_t width = fields.size();
    Layout layout{separator, fields, width};
    layout.wkt = column_named(fields, {"wkt", "wkt_geom", "geometry", "geom"});
    layout.x = column_named(fields, {"x", "easting", "east", "e", "point_x", "xcoord", "x_coord"});
    layout.y = column_named(fields, {"y", "northing", "north", "n", "point_y", "ycoord", "y_coord"});
    if (layout.wkt && width == 1) layout.separator = "\n";
    if (layout.wkt || (layout.x && layout.y)) return layout;
    layout.x = column_named(fields, {"longitude", "lon", "long", "lng"});
    layout.y = column_named(fields, {"latitude", "lat"});
    layout.in_degrees = true;
    if (layout.x && layout.y) return layout;
    const auto is_number = [](const std::string& field) { return coordinate(field).has_value(); };
    if ((width == 2 || width == 3) && std::ranges::all_of(fields, is_number))
      return Layout{separator, {}, width, 0, 1};
  }
  return std::nullopt;
}

void add_shape(const Layout& layout, const Fields& fields, const std::string& place, Feature& feature) {
  if (layout.wkt) {
    const GdalScope gdal;
    OGRGeometry* geometry = nullptr;
    if (OGRGeometryFactory::createFromWkt(fields[*layout.wkt].c_str(), nullptr, &geometry) != OGRERR_NONE) {
      refuse("{}: \"{}\" is not WKT. Write a shape such as \"LINESTRING (0 0, 10 5)\", in quotes.", place,
             excerpt(fields[*layout.wkt]));
    }
    add_geometry(*OGRGeometryUniquePtr(geometry), feature);
    return;
  }
  const auto number = [&](std::size_t column) {
    const std::optional<double> value = coordinate(fields[column]);
    if (!value || !std::isfinite(*value)) {
      refuse(
          "{}: \"{}\" is not a coordinate. Write a plain number, with no unit and no separator for "
          "thousands.",
          place, excerpt(fields[column]));
    }
    return *value;
  };
  const double x = number(*layout.x);
  feature.points.emplace_back(x, number(*layout.y));
}

/// Whether a row begins with a label such as "#12".
bool is_numbered(std::string_view row, const Layout& layout) {
  const bool has_label = layout.wkt ? *layout.wkt > 0 : std::min(*layout.x, *layout.y) > 0;
  return has_label && trimmed(row).find_first_of("0123456789") == 1;
}

/// Moves on to the headings, past any title.
Layout find_layout(Lines& lines, const std::filesystem::path& path) {
  bool passed_text = false;
  while (lines.next()) {
    const std::optional<Layout> layout = layout_from(lines.line());
    // Text above a bare list may be headings that we do not know, and then the columns are anything.
    if (layout && !(layout->headings.empty() && passed_text)) return *layout;
    const std::string_view line = trimmed(lines.line());
    passed_text = passed_text || (!line.empty() && !line.starts_with('#'));
  }
  refuse("{}: it has no columns of coordinates. Head them x and y, or WKT for lines and polygons.",
         path.string());
}

}  // namespace

bool is_csv(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

FeatureSet read_csv_features(const FeatureQuery& query) {
  const std::string text = read_text(query.path);
  Lines lines(text);
  const Layout layout = find_layout(lines, query.path);
  const bool valued = !query.attribute.empty();
  const std::size_t attribute = valued ? find_attribute(query, layout.headings) : 0;

  FeatureSet set{.files = {query.path}};
  if (layout.in_degrees) {
    set.crs = Crs::longitude_latitude();
  } else if (const auto prj = find_prj(query.path)) {
    set.crs = Crs::from_prj(*prj);
    set.files.push_back(*prj);
  }
  for (bool more = layout.headings.empty() || lines.next(); more; more = lines.next()) {
    const std::string place = fmt::format("{}:{}", query.path.string(), lines.number());
    Feature feature{.label = fmt::format("line {}", lines.number())};
    std::string row(lines.line());
    if (is_comment(row) && !is_numbered(row, layout)) continue;
    // A field in quotes may run over several lines.
    for (Lines ahead = lines; std::ranges::count(row, '"') % 2 == 1; lines = ahead) {
      if (!ahead.next()) refuse("{}: a quotation mark is not closed. Close or remove it.", place);
      row += fmt::format(" {}", ahead.line());
    }
    Fields fields = split(row, layout.separator);
    if (fields.empty()) continue;
    if (fields.size() > layout.width) {
      refuse(
          "{}: this row has {} fields, and the first has {}. Where numbers have decimal commas, put "
          "semicolons between them.",
          place, fields.size(), layout.width);
    }
    fields.resize(layout.width);
    if (valued) feature.value = fields[attribute];
    add_shape(layout, fields, place, feature);
    set.features.push_back(std::move(feature));
  }
  return set;
}

}  // namespace talus
