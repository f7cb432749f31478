#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "formats/gis/features.hpp"
#include "formats/text/units.hpp"
#include "formats/text/words.hpp"
#include "load/dem.hpp"
#include "load/outline.hpp"
#include "load/stages.hpp"
#include "protection/cover.hpp"
#include "protection/forest.hpp"
#include "scenario/messages.hpp"

namespace talus {
namespace {

constexpr double hectare = 1e4;     // m2
constexpr double most_stems = 1e5;  // a hectare
// Two columns agree within this share, which allows for a file that stores single precision.
constexpr double same_value = 1e-6;
constexpr std::size_t most_drawn_trees = 3000;
// The share of the ground that stems may cover. The densest real stands cover about a hundredth.
constexpr double most_basal_share = 0.25;

enum Field : std::uint8_t { stems_field, dbh_field, spread_field, conifers_field };

/// A name under which a file may give a field.
struct Attribute {
  std::string_view name;
  Field field;
  double unit = 1;  ///< in m or as a share, unless the heading names a unit
};

// Each field's last names are those of Rockyfor3D. A Shapefile cuts its names to ten letters.
constexpr auto attributes = std::to_array<Attribute>({
    {"stems_per_hectare", stems_field},
    {"stems_per_", stems_field},
    {"stems", stems_field},
    {"nrtrees", stems_field},
    {"dbh", dbh_field},
    {"dbh_cm", dbh_field},
    {"dbh_mm", dbh_field},
    {"dbhmean", dbh_field, 0.01},
    {"dbhmean_cm", dbh_field},
    {"dbhmean_mm", dbh_field},
    {"dbh_spread", spread_field},
    {"dbh_spread_cm", spread_field},
    {"dbh_spread_mm", spread_field},
    {"dbhstd", spread_field, 0.01},
    {"dbhstd_cm", spread_field},
    {"dbhstd_mm", spread_field},
    {"conifers", conifers_field},
    {"conifer", conifers_field},
    {"conif_percent", conifers_field, 0.01},
    {"conif_perc", conifers_field, 0.01},
});

/// Each name is a column of its own, so that two names for one field are both seen.
std::vector<Column> forest_columns() {
  std::vector<Column> columns(attributes.size());
  std::ranges::transform(attributes, columns.begin(),
                         [](const Attribute& attribute) { return Column{{std::string(attribute.name)}}; });
  return columns;
}

/// Such as "1,450" or "1.450".
bool has_doubtful_mark(std::string number) {
  std::ranges::replace(number, '.', ',');
  return could_be_thousands(number);
}

/// One column of a forest's file, in stems a hectare, in m or as a share.
class ForestColumn {
 public:
  ForestColumn(std::filesystem::path file, const FeatureSet& set, std::size_t index)
      : file_(std::move(file)),
        heading_(excerpt(set.headings[index])),
        index_(index),
        field_(attributes.at(index).field),
        unit_(attributes.at(index).unit),
        is_text_(!set.all_headings.empty()) {
    const std::string unit = lower_case(unit_in(set.headings[index]));
    if (!unit.empty()) take_unit(unit);
    if (unit != "%" && !metres_per(unit) && unit_ != 1) check_implied_unit(set);
  }

  const std::string& heading() const { return heading_; }

  std::optional<double> value(const Feature& feature) const {
    const std::optional<double> number = number_in(file_, feature, index_);
    if (!number) return std::nullopt;
    const auto place = [&] {
      return fmt::format(R"({}: {}: "{}" is {})", file_.string(), feature.label, heading_,
                         excerpt(feature.values[index_]));
    };
    if (field_ == stems_field && is_text_ && has_doubtful_mark(feature.values[index_]) &&
        1000 * *number <= most_stems)
      refuse("{}, where the mark could be for decimals or thousands. Write a whole number without one.",
             place());
    const double most = std::array{most_stems, thickest_stem, thickest_stem, 1.0}.at(field_);
    const double value = *number * unit_;
    if (value >= 0 && value <= most && (value > 0 || field_ != dbh_field)) return value;
    std::string_view ending = ".";
    if (is_length() && unit_ == 1) ending = R"( m. For centimetres, end the column's name with "_cm".)";
    if (field_ == conifers_field && unit_ == 1) ending = R"(. For percent, call the column "conif_percent".)";
    refuse("{}, and must be {} {:.6g}{}", place(), field_ == dbh_field ? "above 0 and at most" : "from 0 to",
           most / unit_, ending);
  }

 private:
  bool is_length() const { return field_ == dbh_field || field_ == spread_field; }

  /// The unit that the heading ends with, as in "dbh_cm" or "DBH [cm]".
  void take_unit(const std::string& unit) {
    const auto refuse_unit = [&](std::string_view choices) {
      refuse(R"({}: the column "{}" has an unknown unit. Use {}.)", file_.string(), heading_, choices);
    };
    if (is_length()) {
      if (!metres_per(unit)) refuse_unit(unit_symbols);
      unit_ = *metres_per(unit);
    } else if (field_ == stems_field) {
      const auto is_hectare = [](const std::string& word) { return word == "ha" || word == "hectare"; };
      if (std::ranges::none_of(split_words(unit, "/_.^-"), is_hectare))
        refuse_unit("stems a hectare, [1/ha]");
    } else if (unit == "%" || unit == "percent") {
      unit_ = 0.01;
    }
  }

  /// Centimetres and percent go unsaid in Rockyfor3D's names, so such a column may hold metres or shares by
  /// mistake. All its numbers are then too small for a real forest.
  void check_implied_unit(const FeatureSet& set) const {
    double greatest = 0;
    for (const Feature& feature : set.features)
      greatest = std::max(greatest, number_in(file_, feature, index_).value_or(0));
    if (greatest == 0 || greatest > std::array{0.0, 2.0, 0.5, 1.0}.at(field_)) return;
    const std::string_view name = attributes.at(index_).name;
    refuse(R"({}: "{}" is in {}, yet none of its values is above {}. Say which unit you mean: call it {}.)",
           file_.string(), heading_, is_length() ? "cm" : "percent", greatest,
           is_length() ? fmt::format(R"("{0}_m" or "{0}_cm")", name)
                       : R"("conifers" for shares from 0 to 1, or "conifers [%]")");
  }

  std::filesystem::path file_;
  std::string heading_;
  std::size_t index_;
  Field field_;
  double unit_;
  bool is_text_;  ///< as in a CSV file, where a person may have typed the numbers
};

/// The shoelace formula. The rings of holes run clockwise, so they count as negative.
double area_within(const std::vector<Polyline>& rings) {
  double area = 0;
  for (const Polyline& ring : rings) area += signed_area(ring);
  return area;
}

/// Reads one [[forest]]. Where a key of the scenario and an attribute of the file both give a value, the key
/// wins.
class ForestReader {
 public:
  ForestReader(const ForestSpec& spec, const Crs& crs, LoadedStudy& study)
      : spec_(spec), crs_(crs), study_(study) {}

  /// Returns the files that it read.
  std::vector<std::filesystem::path> read(std::vector<Stand>& stands, std::vector<Tree>& trees,
                                          Cover& cover) {
    Warnings warnings;
    if (!spec_.outline.file.empty()) {
      set_ = read_features({spec_.outline.file, spec_.outline.layer, {}, forest_columns()}, crs_, warnings);
    }
    if (set_) find_columns();
    const auto is_area = [](const Feature& feature) {
      return !feature.polygons.empty() || !feature.lines.empty();
    };
    const bool is_list = set_ && !spec_.stems_per_hectare && !spec_.shrub_height &&
                         std::ranges::none_of(set_->features, is_area);
    if (!is_list && has(dbh_field) && std::ranges::none_of(set_->features, is_area)) {
      refuse("{}: it lists single trees. Give a stand or shrubs a [[forest]] of their own, with an outline.",
             spec_.outline.file.string());
    }
    std::vector<std::filesystem::path> files;
    if (is_list) {
      study_.warnings.insert(study_.warnings.end(), warnings.begin(), warnings.end());
      read_list(trees);
      files = set_->files;
    } else {
      LoadedOutline outline = load_outline(spec_.outline, OutlineKind::area, grid(), crs_, study_.warnings);
      read_stands(outline, stands, cover);
      files = std::move(outline.files);
    }
    study_.forests.push_back(std::move(outline_));
    return files;
  }

 private:
  const Grid& grid() const { return study_.scene.terrain.grid(); }
  bool has(Field field) const { return has_.at(field); }
  std::optional<double> key_for(Field field) const {
    return std::array{spec_.stems_per_hectare, spec_.dbh, spec_.dbh_spread, spec_.conifers}.at(field);
  }

  void find_columns() {
    for (std::size_t i = 0; i < attributes.size(); ++i) {
      if (set_->headings[i].empty()) continue;
      const Field field = attributes.at(i).field;
      has_.at(field) = true;
      if (!key_for(field)) columns_.at(field).emplace_back(spec_.outline.file, *set_, i);
    }
  }

  std::optional<double> value(const Feature* feature, Field field) const {
    std::optional<double> found = key_for(field);
    if (feature == nullptr) return found;
    std::string_view heading;
    for (const ForestColumn& column : columns_.at(field)) {
      const std::optional<double> given = column.value(*feature);
      if (given && !found) {
        found = given;
        heading = column.heading();
      } else if (given && std::abs(*given - *found) > same_value * *found) {
        refuse(
            R"({}: {}: the columns "{}" and "{}" give the same thing, and disagree: {:.7g} against {:.7g}{}. Keep one.)",
            spec_.outline.file.string(), feature->label, heading, column.heading(), *found, *given,
            std::array{" stems a hectare", " m", " m", " as a share"}.at(field));
      }
    }
    return found;
  }

  double diameter(const Feature* feature) const {
    if (const std::optional<double> dbh = value(feature, dbh_field)) return *dbh;
    refuse(R"({}: {} has no diameter. Give the key dbh, or a column "dbh" in m, "dbh_cm" or "dbhmean".)",
           spec_.outline.file.string(), feature != nullptr ? feature->label : "the stand");
  }

  void read_list(std::vector<Tree>& trees) {
    const std::string file = spec_.outline.file.string();
    const std::size_t first = trees.size();
    std::size_t off_map = 0;
    double sum = 0;
    RandomStream kinds(study_.scene.seed, first, Draw::forest);
    for (const Feature& feature : set_->features) {
      const double dbh = diameter(&feature);
      const double conifers = value(&feature, conifers_field).value_or(1);
      for (const Vec2& point : feature.points) {
        const Tree tree{grid().to_local(point), dbh, kinds.uniform() < conifers};
        if (!grid().spans(tree.place)) {
          ++off_map;
          continue;
        }
        trees.push_back(tree);
        sum += dbh;
      }
    }
    const std::size_t count = trees.size() - first;
    if (count == 0)
      refuse("{}: all its trees lie off the map. {}", file, explain_off_map(set_->extent(), grid()));
    if (off_map > 0) {
      study_.warnings.push_back(fmt::format("{} of the {} trees in {} lie off the map, and are left out.",
                                            off_map, count + off_map,
                                            spec_.outline.file.filename().string()));
    }
    for (std::size_t i = first; i < trees.size(); i += 1 + (count - 1) / most_drawn_trees) {
      outline_.trees.push_back(trees[i].place);
    }
    note(fmt::format("{} listed trees with a mean DBH of {:.3g} m", count, sum / static_cast<double>(count)));
  }

  Stand stand_of(std::vector<Polyline> rings, const Feature* feature) const {
    const std::optional<double> stems = value(feature, stems_field);
    if (!stems) {
      refuse(
          R"({}: {} has no number of stems. Give the key stems_per_hectare, or an attribute "stems" or "nrtrees".)",
          spec_.outline.file.string(), feature != nullptr ? feature->label : "the stand");
    }
    if (*stems < 1e-6) return {std::move(rings)};
    const double dbh = diameter(feature);
    Stand stand{std::move(rings), *stems / hectare, dbh,
                value(feature, spread_field).value_or(usual_dbh_spread * dbh),
                value(feature, conifers_field).value_or(1)};
    if (stand.diameter_spread > dbh) {
      refuse("dbh_spread is {} m, more than the mean of {} m. Lower it.", stand.diameter_spread, dbh);
    }
    if (stand.density * pi * square(dbh) / 4 > most_basal_share) {
      refuse("{} stems a hectare with a DBH of {} m would cover more than {}% of the ground. Check both.",
             *stems, dbh, 100 * most_basal_share);
    }
    return stand;
  }

  void read_stands(const LoadedOutline& outline, std::vector<Stand>& stands, Cover& cover) {
    outline_.rings = outline.lines;
    const double area = area_within(outline.lines);
    if (spec_.shrub_height) {
      cover.shrubs.push_back({LineSet(outline.lines), *spec_.shrub_height, *spec_.shrub_drag});
      note(fmt::format("shrubs {} m high with a drag of {} kg/s, on {:.3g} ha", *spec_.shrub_height,
                       *spec_.shrub_drag, area / hectare));
      if (!spec_.stems_per_hectare && !spec_.dbh && !has(stems_field)) return;
    }

    const std::size_t first = stands.size();
    if (has(stems_field) || has(dbh_field) || has(spread_field) || has(conifers_field)) {
      set_->for_each_point([&](Vec2& point) { point = grid().to_local(point); });
      for (const Feature& feature : set_->features) {
        std::vector<Polygon> polygons = feature.polygons;
        for (const Polyline& line : feature.lines) {
          if (line.size() > 3 && line.front() == line.back()) polygons.push_back({line});
        }
        std::vector<Polyline> rings;
        for (Polygon& polygon : merged(polygons)) add_rings(polygon, rings);
        if (!rings.empty()) stands.push_back(stand_of(std::move(rings), &feature));
      }
    }
    if (stands.size() == first) stands.push_back(stand_of(outline.lines, nullptr));

    double stems = 0;
    double sum = 0;
    for (const Stand& stand : std::span(stands).subspan(first)) {
      const double count = stand.density * area_within(stand.rings);
      stems += count;
      sum += count * stand.diameter;
    }
    note(fmt::format("about {:.0f} stems with a mean DBH of {:.3g} m, on {:.3g} ha", stems,
                     stems > 0 ? sum / stems : 0, area / hectare));
  }

  void note(const std::string& text) {
    study_.cover_facts.emplace_back("Forest", fmt::format("{}: {}", spec_.name, text));
  }

  const ForestSpec& spec_;
  const Crs& crs_;
  LoadedStudy& study_;
  ForestOutline outline_;
  std::optional<FeatureSet> set_;
  std::array<bool, 4> has_{};                         ///< whether the file gives each field
  std::array<std::vector<ForestColumn>, 4> columns_;  ///< those of each field that has no key
};

}  // namespace

void load_forests(const Crs& crs, LoadedStudy& study, Cover& cover) {
  const Scenario& scenario = study.scenario;
  std::vector<Stand> stands;
  std::vector<Tree> trees;
  for (std::size_t i = 0; i < scenario.forests.size(); ++i) {
    const ForestSpec& spec = scenario.forests[i];
    const std::string key = fmt::format("forest.{}{}", i, spec.outline.file.empty() ? "" : ".file");
    const auto files = on_behalf_of(
        scenario.source, key, [&] { return ForestReader(spec, crs, study).read(stands, trees, cover); });
    study.add_inputs(key, files);
  }
  const auto forest = std::make_shared<const Forest>(std::move(stands), trees, scenario.seed);
  if (!forest->empty()) cover.forest = forest;
}

}  // namespace talus
