#include "command_line/viewer_options.hpp"

#include <CLI/CLI.hpp>
#include <cmath>
#include <ranges>

#include "core/error.hpp"
#include "core/math.hpp"
#include "formats/text/words.hpp"

namespace talus::viewer {
namespace {

/// Each check below throws what should have been written, and the flag's name and value are put before that.
void expect(bool is_valid, const std::string& wanted) {
  if (!is_valid) throw InputError(wanted);
}

/// Not CLI::Range, which lets "nan" pass and reads "010" as an octal number.
auto number_between(double low, double high) {
  return [=](std::string_view text) {
    const double number = parse_number(trimmed(text)).value_or(no_value);
    expect(number >= low && number <= high, fmt::format("a number from {} to {}", low, high));
    return number;
  };
}

template <class Integer>
auto integer_between(Integer low, Integer high) {
  return [=](std::string_view text) {
    const std::int64_t number = parse_integer(trimmed(text)).value_or(-1);
    expect(number >= low && number <= high, fmt::format("a whole number from {} to {}", low, high));
    return static_cast<Integer>(number);
  };
}

/// Empty unless every part is a finite number.
std::vector<double> split_numbers(std::string_view text, char separator) {
  std::vector<double> numbers;
  for (const auto part : std::views::split(text, separator)) {
    numbers.push_back(parse_number(trimmed({part.begin(), part.end()})).value_or(no_value));
    if (!std::isfinite(numbers.back())) return {};
  }
  return numbers;
}

Vec2 parse_size(std::string_view text) {
  const std::vector<double> sides = split_numbers(lower_case(text), 'x');
  const auto fits = [](double side) { return side >= 16 && side <= 8192 && side == std::round(side); };
  expect(sides.size() == 2 && fits(sides[0]) && fits(sides[1]),
         "WxH in pixels, each from 16 to 8192, such as 1920x1080");
  return Vec2(sides.data());
}

std::vector<double> parse_camera(std::string_view text) {
  std::vector<double> camera = split_numbers(text, ',');
  expect((camera.size() == 2 || (camera.size() == 3 && camera[2] > 0)) && std::abs(camera[1]) <= 90,
         "the azimuth, an elevation from -90 to 90 and perhaps a distance above 0, such as 120,30,400");
  return camera;
}

Vec3 parse_point(std::string_view text) {
  const std::vector<double> point = split_numbers(text, ',');
  expect(point.size() == 3, "X,Y,Z, such as 651200,167300,1450");
  return Vec3(point.data());
}

PathColour parse_path_colour(std::string_view text) {
  if (text == "none") return PathColour::none;
  expect(text == "energy" || text == "speed", "energy, speed or none");
  return text == "energy" ? PathColour::energy : PathColour::speed;
}

void add_flags(CLI::App& command, Options& options) {
  const auto add = [&](const char* name, const char* form, const std::string& help, auto& target,
                       auto parse) {
    const auto take = [name, &target, parse](const std::string& text) {
      try {
        target = parse(text);
      } catch (const InputError& wanted) {
        refuse("{} {}: write {}.", name, excerpt(text), wanted.what());
      }
    };
    command.add_option(name, CLI::callback_t(), help)->type_name(form)->take_all()->each(take);
  };
  const bool is_render = command.get_name() == "render";
  command.add_option("INPUT", options.source.path, "A scenario, or a folder of results")
      ->type_name("")
      ->required(is_render);
  if (is_render) {
    command
        .add_option("-o,--output", options.output,
                    "A picture (.png) or a film (.mp4, .mkv, .mov, .webm, .gif)")
        ->type_name("FILE")
        ->required()
        ->take_last();
    add("--until", "T", "The second at which a film ends (when all is at rest)", options.until,
        number_between(0, 1e7));
    add("--fps", "N", "A film's frames a second (30)", options.fps, number_between(1, 240));
  }
  command.add_option("--set", options.source.overrides, "Change one key of the scenario; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add("--time", "T", "The second that is shown, or shown first", options.time, number_between(0, 1e7));
  add("--speed", "FACTOR", "Simulated seconds in one second (1)", options.speed, number_between(1e-30, 1e7));
  add("--size", "WxH", "In pixels (1280x720)", options.size, parse_size);
  add("--camera", "AZIMUTH,ELEVATION[,DISTANCE]",
      "Where the camera stands: degrees from north, degrees up, and m", options.camera, parse_camera);
  add("--look-at", "X,Y,Z", "The point in the middle of the picture", options.look_at, parse_point);
  add("--follow", "ID", "Keep this rock in the middle", options.follow,
      integer_between<std::int64_t>(0, 1'000'000'000'000));
  command.add_option("--map", options.map, "Drape a result such as energy_q95, or zones, or none")
      ->type_name("NAME")
      ->take_last();
  add("--paths", "energy|speed|none", "What colours the paths", options.paths, parse_path_colour);
  add("--boxes", "LEVEL", "Draw this level of the rocks' OBB trees, from 0", options.box_level,
      integer_between(0, 20));
  command.add_flag("--contacts", options.contacts, "Draw contact points and their normals");
  add("--rocks", "N", "How many rocks of an ensemble are shown (200, and 1000 in a replay)",
      options.source.rocks, integer_between(1, 100'000));
  command.add_flag("--no-trees", options.hides_trees, "Hide the trees; the rocks still strike them");
  command.add_flag("--no-labels", options.hides_labels, "Hide the names of lines, areas and barriers");
  command.add_flag("--bare", options.is_bare, "Leave out the title, the legends, the labels and the panel");
  if (!is_render) command.add_flag("--paused", options.is_paused, "Start paused");
}

}  // namespace

void add_viewer_commands(CLI::App& app, Options& options) {
  CLI::App& view = *app.add_subcommand("view", "Watch and touch a scenario, or replay a folder of results");
  add_flags(view, options);
  view.footer("Examples:\n  talus view\n  talus view study.toml\n  talus view out --map reach");

  CLI::App& render = *app.add_subcommand("render", "Write a picture or a film, with no display");
  add_flags(render, options);
  render.footer(
      "Examples:\n  talus render out --map energy_q95 -o map.png\n"
      "  talus render study.toml --follow 7 --until 12 -o fall.mp4");
}

}  // namespace talus::viewer
