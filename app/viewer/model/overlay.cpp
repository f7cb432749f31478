#include "model/overlay.hpp"

#include <cpl_minixml.h>

#include <algorithm>
#include <cmath>

#include "core/units.hpp"
#include "formats/gis/gdal.hpp"
#include "formats/gis/raster.hpp"
#include "formats/text/text_file.hpp"
#include "formats/text/words.hpp"
#include "load/loaded_study.hpp"
#include "model/frame.hpp"
#include "model/ground_look.hpp"
#include "results/map_layers.hpp"
#include "scenario/messages.hpp"

namespace talus::viewer {
namespace {

namespace fs = std::filesystem;

constexpr const char* zones_name = "zones";
constexpr std::size_t most_classes = 255;

/// Two classes may have the same base, and so the same colour. The later one is then darker or lighter.
Colour told_apart(const Colour& natural, const std::vector<Overlay::Class>& earlier) {
  constexpr double least_distance = 28;
  Colour tint = natural;
  const auto is_alike = [&](const Overlay::Class& other) {
    return std::hypot(tint[0] - other.tint[0], tint[1] - other.tint[1], tint[2] - other.tint[2]) <
           least_distance;
  };
  for (const double factor : {0.78, 1.22, 0.56, 1.44, 0.34, 1.66}) {
    if (std::ranges::none_of(earlier, is_alike)) break;
    for (std::size_t i = 0; i < tint.size(); ++i)
      tint[i] = static_cast<std::uint8_t>(std::min(255.0, factor * natural[i]));
  }
  return tint;
}

Overlay zones_of(const Scenery& scenery) {
  const Grid& grid = scenery.terrain->grid();
  const std::vector<Ground>& grounds = scenery.study->scene.grounds;
  Overlay overlay{.title = "Ground",
                  .opacity = 0.9F,
                  .covers_roads = false,
                  .cells = std::vector<std::uint8_t>(grid.size())};
  std::array<std::uint8_t, 256> classes{};
  all_cells(grid).for_each([&](Cell cell) {
    const Zone zone = scenery.terrain->natural_zone_at(grid.centre(cell));
    if (classes[zone] == 0 && overlay.classes.size() < most_classes) {
      const std::string& name = grounds[zone].name;
      overlay.classes.push_back(
          {told_apart(look_of(scenery.study->scenario, name).tint, overlay.classes), name});
      classes[zone] = static_cast<std::uint8_t>(overlay.classes.size());
    }
    overlay.cells[grid.index(cell)] = classes[zone];
  });
  return overlay;
}

Colour on_path_ramp(double share) {
  const double place = share * (path_ramp.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), path_ramp.size() - 2);
  Colour tint{};
  for (std::size_t i = 0; i < tint.size(); ++i) {
    const double part =
        std::lerp(path_ramp[below][i], path_ramp[below + 1][i], place - static_cast<double>(below));
    tint[i] = static_cast<std::uint8_t>(std::lround(part));
  }
  return tint;
}

/// Lets the paths share the classes of a map in this unit. Energy takes the paths' colours, whichever version
/// of Talus wrote its style.
void offer_to_paths(const std::string& unit, Overlay& overlay) {
  const std::size_t count = overlay.classes.size();
  // A single class would say nothing of a path.
  if (count < 2 || count > Overlay::most_shared_classes) return;
  if (unit == "m/s") overlay.quantity = PathColour::speed;
  if (unit != "kJ") return;
  overlay.quantity = PathColour::energy;
  for (std::size_t i = 0; i < count; ++i) {
    overlay.classes[i].limit *= kilojoule;
    overlay.classes[i].tint = on_path_ramp(static_cast<double>(i) / static_cast<double>(count - 1));
  }
}

/// The classes are those of the map's style for QGIS, which are also the report's.
Overlay result_map(const Scenery& scenery, const std::string& name) {
  const auto known = std::ranges::find(map_layers(), name, &MapLayer::name);
  Overlay overlay{.title = known == map_layers().end() ? name : known->title, .opacity = 0.9F};
  std::vector<double> limits;
  std::vector<std::uint8_t> classes;
  const fs::path path = scenery.results / (name + ".qml");
  const auto require = [&](bool is_sound) {
    if (!is_sound) refuse("{}: this style is not as talus run wrote it. Run the study again.", path.string());
  };
  const GdalScope silence;
  const CPLXMLTreeCloser style(CPLParseXMLString(read_text(path).c_str()));
  require(style != nullptr);
  for (const CPLXMLNode* item = CPLSearchXMLNode(style.get(), "=item");
       item != nullptr && overlay.classes.size() < most_classes; item = item->psNext) {
    if (std::string_view(item->pszValue) != "item") continue;
    const auto attribute = [&](const char* key) -> std::string { return CPLGetXMLValue(item, key, ""); };
    const std::string colour = attribute("color");
    const std::optional<double> limit = parse_number(attribute("value"));
    require(limit && colour.size() == 7 &&
            colour.find_first_not_of("0123456789abcdef", 1) == std::string::npos);
    const auto part = [&](std::size_t at) {
      return static_cast<std::uint8_t>(std::stoi(colour.substr(at, 2), nullptr, 16));
    };
    const bool is_shown = attribute("alpha") != "0";
    if (is_shown) overlay.classes.push_back({{part(1), part(3), part(5)}, attribute("label"), *limit});
    limits.push_back(*limit);
    classes.push_back(is_shown ? static_cast<std::uint8_t>(overlay.classes.size()) : 0);
  }
  classes.push_back(0);
  if (known != map_layers().end()) offer_to_paths(known->unit, overlay);
  for (const float value : read_map(scenery.results / (name + ".tif"), scenery.terrain->grid())) {
    overlay.cells.push_back(
        std::isnan(value) ? 0 : classes[std::ranges::lower_bound(limits, value) - limits.begin()]);
  }
  return overlay;
}

}  // namespace

std::vector<float> read_map(const fs::path& path, const Grid& grid) {
  Warnings ignored;
  const Raster raster = read_raster(path, ignored, {.content = Content::results});
  if (raster.columns != grid.columns || raster.rows != grid.rows) {
    refuse("{}: its grid is not the terrain's. Run the study again.", path.string());
  }
  std::vector<float> values(grid.size());
  all_cells(grid).for_each([&](Cell cell) {
    const int row = raster.transform[5] < 0 ? grid.rows - 1 - cell.row : cell.row;
    values[grid.index(cell)] = static_cast<float>(raster.values[raster.index(cell.column, row)]);
  });
  return values;
}

std::vector<std::string> overlay_names(const Scenery& scenery) {
  std::vector<std::string> names;
  if (scenery.terrain == nullptr) return {no_overlay};
  if (!scenery.results.empty()) {
    for (const fs::directory_entry& file : fs::directory_iterator(scenery.results)) {
      if (file.path().extension() == ".qml" && fs::exists(fs::path(file).replace_extension(".tif"))) {
        names.push_back(file.path().stem().string());
      }
    }
  }
  std::ranges::sort(names);
  names.insert(names.begin(), {no_overlay, zones_name});
  return names;
}

std::shared_ptr<const Overlay> load_overlay(const Scenery& scenery, const std::string& name) {
  const std::vector<std::string> names = overlay_names(scenery);
  if (std::ranges::count(names, name) == 0) {
    refuse("There is no map \"{}\" here{}. {}", excerpt(name),
           scenery.results.empty() ? ", and only a folder of results has maps of its rocks" : "",
           suggest(name, names));
  }
  if (name == no_overlay) return nullptr;
  return std::make_shared<Overlay>(name == zones_name ? zones_of(scenery) : result_map(scenery, name));
}

}  // namespace talus::viewer
