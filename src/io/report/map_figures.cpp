#include "io/report/map_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "core/math.hpp"
#include "io/report/colour_scale.hpp"
#include "io/report/map_frame.hpp"
#include "io/report/markup.hpp"
#include "io/report/relief.hpp"

namespace talus {
namespace {

/// Three significant digits and an exponent in 16 bits, as report.js reads them. 0 is no value, and 1 is 0.
std::uint16_t value_code(double value) {
  constexpr int least_exponent = -20;
  if (std::isnan(value)) return 0;
  if (value < 1e-12) return 1;
  const double bounded = std::min(value, 1e30);
  const int exponent = static_cast<int>(std::floor(std::log10(bounded))) - 2;
  const auto digits = static_cast<int>(std::lround(bounded / std::pow(10.0, exponent)));
  return static_cast<std::uint16_t>((exponent - least_exponent) * 900 + digits - 100);
}

std::string_view hidden_unless(bool shown) {
  return shown ? "" : " hidden";
}

/// One window of the terrain, with every map over it.
class View {
 public:
  View(const Findings& findings, std::string_view name, const Window& window)
      : findings_(findings),
        name_(name),
        frame_(findings.study.scene.terrain.grid(), window),
        // On a narrow screen or in print a block is still a pixel, so no thin path is dropped.
        blocks_(frame_.blocks(1.25)) {}

  std::string figure(const std::vector<ColourScale>& scales, bool shown) const {
    const Terrain& terrain = findings_.study.scene.terrain;
    const Contours lines = contours(terrain, frame_);
    std::string content =
        fmt::format(R"(<g id="{}-relief"><rect class="hole" width="{:.2f}" height="{:.2f}"/>{}</g>)", name_,
                    frame_.size().x(), frame_.size().y(), shaded_relief(terrain, frame_));
    for (std::size_t i = 0; i < scales.size(); ++i) content += layer(map_layers()[i], scales[i], i == 0);
    content += fmt::format(R"(<g data-overlay="contours"><g id="{}-contours" class="contours">{}</g></g>)",
                           name_, lines.svg);
    content += fmt::format(R"(<path data-overlay="paths" class="paths" hidden d="{}"/>)"
                           R"(<g data-overlay="releases"><g id="{}-releases">{}</g></g>)",
                           paths(), name_, releases());

    const Vec2 block = frame_.size_of_block(blocks_);
    const std::string placement =
        fmt::format(R"(data-west="{}" data-north="{}" data-scale="{}" data-width="{}" data-height="{}" )"
                    R"(data-block-width="{}" data-block-height="{}" data-columns="{}")",
                    frame_.north_west().x(), frame_.north_west().y(), frame_.pixels_per_metre(),
                    frame_.size().x(), frame_.size().y(), block.x(), block.y(), blocks_.columns());
    return fmt::format(
        "<figure data-view=\"{}\" {}{}>{}<figcaption>{}</figcaption></figure>\n", name_, placement,
        hidden_unless(shown),
        frame_.figure(content, fmt::format(R"(<g id="{}-furniture">{}</g>)", name_, frame_.furniture())),
        caption(lines.interval));
  }

  /// The figure of one map, made of references to the parts of the large one.
  std::string copy(const MapLayer& layer) const {
    const auto use = [this](std::string_view part) {
      return fmt::format(R"(<use href="#{}-{}"/>)", name_, part);
    };
    return frame_.figure(use("relief") + use(layer.name) + use("contours") + use("releases"),
                         use("furniture"));
  }

 private:
  std::string layer(const MapLayer& layer, const ColourScale& scale, bool shown) const {
    std::vector<double> greatest(blocks_.size(), no_value);
    findings_.maps.reached().for_each([&](Cell cell) {
      double& block = greatest[blocks_.index(cell)];
      block = std::fmax(block, scale.shown(findings_.maps.at(layer, cell)));
    });

    Image image{blocks_.columns(), blocks_.rows(), scale.colours(),
                std::vector<std::uint8_t>(greatest.size())};
    // All high bytes, then all low ones: that deflates better.
    std::vector<std::uint8_t> codes(2 * greatest.size());
    for (std::size_t i = 0; i < greatest.size(); ++i) {
      if (std::isnan(greatest[i])) continue;
      image.pixels[i] = static_cast<std::uint8_t>(1 + scale.class_of(greatest[i]));
      const std::uint16_t code = value_code(greatest[i]);
      codes[i] = static_cast<std::uint8_t>(code / 256);
      codes[greatest.size() + i] = static_cast<std::uint8_t>(code % 256);
    }
    return fmt::format(R"(<g data-layer="{0}" data-unit="{1}" data-values="{2}"{3}>)"
                       R"(<g id="{4}-{0}" class="layer">{5}</g></g>)",
                       layer.name, scale.unit(), packed(codes), hidden_unless(shown), name_,
                       frame_.image(blocks_, image));
  }

  std::string paths() const {
    std::string data;
    for (std::vector<Vec2> path : findings_.tally.paths) {
      for (Vec2& point : path) point = frame_.to_pixels(point);
      data += path_through(path);
    }
    return data;
  }

  /// A few places are large dots; many are small ones, or they would hide the map.
  std::string releases() const {
    constexpr double spacing = 6;  // pixels
    std::set<std::pair<double, double>> dots;
    std::string data;
    for (const Vec2& start : findings_.tally.starts) {
      const Vec2 at = frame_.to_pixels(start);
      if (dots.emplace(std::floor(at.x() / spacing), std::floor(at.y() / spacing)).second) {
        data += fmt::format("M{:.1f} {:.1f}h0", at.x(), at.y());
      }
    }
    return fmt::format(R"(<path class="release rim {0}" d="{1}"/><path class="release {0}" d="{1}"/>)",
                       dots.size() > 12 ? "many" : "few", data);
  }

  std::string caption(double contour_interval) const {
    const std::string& crs = findings_.study.georeference.crs_name;
    std::string text = crs.empty()
                           ? "Coordinates in metres, with no CRS."
                           : fmt::format("Coordinates in {}; the arrow points to grid north.", escaped(crs));
    if (contour_interval > 0) text += fmt::format(" Contours every {} m.", rounded(contour_interval));
    if (blocks_.side > 1) {
      text += fmt::format(" Each pixel shows the greatest value of {0} × {0} cells.", blocks_.side);
    }
    return text;
  }

  const Findings& findings_;
  std::string_view name_;
  MapFrame frame_;
  Blocks blocks_;
};

std::string choice(std::string_view group, std::string_view value, std::string_view label, bool checked) {
  return fmt::format(R"(<label><input type="radio" name="{}" value="{}"{}><span>{}</span></label>)", group,
                     value, checked ? " checked" : "", label);
}

/// A row for each group of maps: a title such as "Speed, median" is the row "Speed" and the button "median".
std::string layer_choices() {
  std::string html;
  std::string_view open_group;
  for (const MapLayer& layer : map_layers()) {
    const std::string_view title = layer.title;
    const std::size_t comma = title.find(", ");
    const std::string_view group = comma == std::string_view::npos ? "Rocks" : title.substr(0, comma);
    if (group != open_group) {
      html += fmt::format(R"({}<fieldset class="buttons"><legend>{}</legend>)",
                          open_group.empty() ? "" : "</fieldset>", group);
      open_group = group;
    }
    html +=
        choice("layer", layer.name, comma == std::string_view::npos ? layer.name : title.substr(comma + 2),
               &layer == &map_layers().front());
  }
  return html + "</fieldset>";
}

}  // namespace

MapFigures map_figures(const Findings& findings) {
  const Grid& grid = findings.study.scene.terrain.grid();
  const Window whole = Window::of(grid);
  const Window near = surroundings(findings.maps.reached(), grid);
  const bool cropped =
      findings.maps.reached_cells() > 0 &&
      MapFrame(grid, near).pixels_per_metre() > 1.15 * MapFrame(grid, whole).pixels_per_metre();

  std::vector<ColourScale> scales;
  for (const MapLayer& layer : map_layers()) scales.emplace_back(layer, findings.maps);

  const View first = cropped ? View(findings, "reached", near) : View(findings, "whole", whole);
  MapFigures figures{.views = first.figure(scales, true), .layer_choices = layer_choices()};
  if (cropped) {
    figures.views += View(findings, "whole", whole).figure(scales, false);
    figures.view_choices = fmt::format(R"(<fieldset class="buttons"><legend>Extent</legend>{}{}</fieldset>)",
                                       choice("view", "reached", "reached area", true),
                                       choice("view", "whole", "whole terrain", false));
  }

  for (std::size_t i = 0; i < scales.size(); ++i) {
    const MapLayer& layer = map_layers()[i];
    const std::string heading = fmt::format("<h3>{} <small>({})</small></h3>", layer.title, scales[i].unit());
    const std::string legend = scales[i].legend();
    figures.legends +=
        fmt::format("<div data-layer=\"{}\"{}>{}{}<p class=\"note\">{} <code>{}</code></p></div>\n",
                    layer.name, hidden_unless(i == 0), heading, legend, layer.meaning, layer.file_name());
    figures.atlas += fmt::format("<figure>{}{}{}</figure>\n", heading, first.copy(layer), legend);
  }
  return figures;
}

}  // namespace talus
