#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "program.hpp"
#include "support/geotiff.hpp"

namespace talus {
namespace {

using test::GeoTiff;
using test::Row;

/// A slope of 40 x 20 cells, each `cell` wide in the map's unit, that falls to the east.
GeoTiff rough_slope(double cell, int epsg) {
  GeoTiff dem{.columns = 40, .rows = 20, .transform = {0, cell, 0, 20 * cell, 0, -cell}, .epsg = epsg};
  for (int row = 0; row < dem.rows; ++row) {
    for (int column = 0; column < dem.columns; ++column)
      dem.values.push_back(500 + std::max(1.5 * (18 - column), 0.0) + (column * row % 5) / 8.0);
  }
  return dem;
}

using Files = test::Program;

TEST_F(Files, TilesAndPointsGiveTheBytesOfTheWholeRaster) {
  GeoTiff dem = rough_slope(2, 0);
  dem.write(folder / "dem.tif");
  std::string points = "X;Y;H\xF6he\r\n";
  for (int y = 1; y < 40; y += 2) {
    for (int x = 1; x < 80; x += 2)
      points += fmt::format("{};{};{}\r\n", x, y, dem.values[dem.index_at(x, y)]);
  }
  std::ranges::replace(points, '.', ',');
  folder.write("points.CSV", points);
  GeoTiff south = dem;
  dem.rows = 8;
  south.rows = 12;
  south.transform[3] = 24;
  south.values.erase(south.values.begin(), south.values.begin() + 320);
  dem.write(folder / "north.tif");
  south.write(folder / "south.tif");

  const std::string run = "run --release 7,21 -n 20 --dem ";
  ASSERT_TRUE(succeeds(run + "dem.tif -o clean"));
  ASSERT_TRUE(succeeds(run + "points.CSV -o points"));
  ASSERT_TRUE(succeeds(run + R"(x --set 'terrain.dem=["north.tif", "s*.tif"]' -o tiles)"));
  ASSERT_TRUE(succeeds("run tiles/scenario.toml -o again"));
  for (const char* other : {"points", "tiles", "again"})
    EXPECT_TRUE(same_results("clean", other, {"summary.json"}));
}

// Every kind of place that a scenario can name lies in the rocks' way.
TEST_F(Files, AMapInFeetGivesTheResultsOfOneInMetres) {
  constexpr double foot = 0.3048;
  for (const double unit : {1.0, foot}) {
    // Lengths of 5 ft, so that both maps have few digits.
    const double step = unit == 1 ? 1.524 : 5;
    const auto at = [&](double x, double y) { return fmt::format("[{}, {}]", x * step, y * step); };
    rough_slope(step, 0).write(folder / "dem.tif");
    folder.write("cliff.csv", fmt::format("WKT\n\"POLYGON (({0} {2}, {1} {2}, {1} {3}, {0} {2}))\"\n",
                                          2 * step, 5 * step, 7 * step, 13 * step));
    folder.write("wall.obj", "v 0 0 0\nv 0 3 0\nv 0 3 20\nv 0 0 20\nf 1 2 3 4\n");
    folder.write("study.toml",
                 fmt::format(R"(release = [{{ file = "cliff.csv", count = 15 }}, {{ point = {}, count = 15 }}]
forest = [{{ points = [{}, {}, {}], stems_per_hectare = 2000, dbh = 0.2 }}]
line = [{{ points = [{}, {}], segment = 5 }}]
barrier = [{{ points = [{}, {}], height = 2, capacity = 50 }}, {{ kind = "dam", points = [{}, {}], height = 1 }}]
obstacle = [{{ mesh = "wall.obj", position = [{}, {}, 499] }}]
[terrain]
dem = "dem.tif"
units = "{}"
height_units = "m"
zones = "cliff.csv"
zones_ground = "hard"
)",
                             at(3, 10), at(7, 2), at(12, 10), at(7, 18), at(13, 1), at(13, 19), at(16, 11),
                             at(16, 18), at(24, 3), at(24, 17), 15 * step, 7 * step, unit == 1 ? "m" : "ft"));
    ASSERT_TRUE(succeeds(unit == 1 ? "run study.toml -o metres" : "run study.toml -o feet"));
  }
  const std::set<std::string> on_the_map = {"x", "y", "x0", "y0", "x1", "y1"};
  for (const auto& file : std::filesystem::directory_iterator(folder / "metres")) {
    const std::string name = file.path().filename();
    if (name.ends_with(".tif")) {
      const GeoTiff map = GeoTiff::read(folder / "feet" / name);
      EXPECT_EQ(map.values, GeoTiff::read(file).values) << name;
      EXPECT_EQ(map.transform, rough_slope(5, 0).transform);
    }
    if (!name.ends_with(".csv")) continue;
    const std::vector<Row> metres = table("metres/" + name);
    const std::vector<Row> feet = table("feet/" + name);
    ASSERT_EQ(metres.size(), feet.size()) << name;
    for (std::size_t i = 0; i < metres.size(); ++i) {
      for (const auto& [column, text] : metres[i].fields) {
        if (on_the_map.contains(column)) {
          ASSERT_NEAR(feet[i][column] * foot, metres[i][column], 1e-9) << name << ", " << column;
        } else {
          ASSERT_EQ(feet[i].text(column), text) << name << ", " << column;
        }
      }
    }
  }
}

TEST_F(Files, KeysThatMakeNoSenseAreRefused) {
  rough_slope(2, 32632).write(folder / "dem.tif");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"window=9,0,1,9", "west below east"}, {"window=0,0,nan,9", "finite"}, {"units=yards", "us-ft"},
      {"height_units=x", "us-ft"},           {"up=w", R"("x", "y")"},        {"up=y", "only to a mesh"},
      {"cell=0", "greater than 0"},          {"fill_holes=-1", "from 0"},    {"nodata=inf", "finite"}};
  for (const auto& [setting, phrase] : cases) {
    EXPECT_TRUE(refuses("check --dem dem.tif --release 7,21 --set terrain." + setting,
                        {setting.substr(0, setting.find('=')), phrase}));
  }
  // 4.5113 degrees east on the equator is the zone's easting 0.
  folder.write("swapped.csv", "lon,lat\n0.0002,4.5116\n");
  EXPECT_TRUE(refuses("check --dem dem.tif --release swapped.csv", {"off the map", "x 1 to 79", "swapped"}));
}

class Usage : public test::Program {
 protected:
  /// The first word of each line below a heading of --help.
  static std::vector<std::string> listed(const std::string& help, const std::string& heading) {
    std::istringstream lines(help.substr(help.find(heading) + heading.size() + 1));
    std::vector<std::string> words;
    for (std::string line; std::getline(lines, line) && !line.empty();) {
      if (line.at(2) != ' ') words.push_back(line.substr(2, line.find(' ', 2) - 2));
    }
    return words;
  }

  std::string shell(const std::string& command) const {
    folder.write("script", command);
    const int status =
        std::system(fmt::format("cd {} && bash script >said 2>&1", test::shell_word(folder.path())).c_str());
    return read("said") + (status == 0 ? "" : "failed");
  }

  /// What bash offers for the last word.
  std::string offered(const std::string& line) const {
    return shell(fmt::format(
        R"(source completion; compopt() {{ echo "$2"; }}; COMP_WORDS=({}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
_talus talus "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; printf '%s ' "${{COMPREPLY[@]}}")",
        line));
  }
};

TEST_F(Usage, EveryCommandHasExamplesAndEveryFlagIsInTheManPageAndTheCompletions) {
  folder.write("completion", talus("--completion bash").out);
  const std::string zsh = talus("--completion zsh").out;
  const std::string fish = talus("--completion fish").out;
  std::string page = talus("--man").out;
  std::erase(page, '\\');
  const std::vector<std::string> commands = listed(talus("--help").out, "Subcommands:");
  ASSERT_GE(commands.size(), 4U);
  for (const std::string& command : commands) {
    const std::string help = talus(command + " --help").out;
    const std::string flags = offered("talus " + command + " -");
    const std::size_t section = page.find(".SS \"talus " + command);
    ASSERT_NE(section, std::string::npos) << command;
    EXPECT_TRUE(test::mentions(help, {"Example", "\n  talus " + command}));
    EXPECT_TRUE(test::mentions(offered("talus ''"), {command + " "}));
    const std::string options = help.substr(0, help.find("Example"));
    for (std::size_t at = 0; (at = options.find("--", at + 1)) != std::string::npos;) {
      if (options[at - 1] != ',' && options.compare(at - 3, 3, "\n  ") != 0) continue;
      const std::string flag = options.substr(at, options.find_first_of(" ,\n", at) - at);
      EXPECT_TRUE(test::mentions(flags, {flag + " "}));
      EXPECT_TRUE(test::mentions(page.substr(section, page.find("\n.S", section) - section), {flag + "fR"}));
      EXPECT_TRUE(test::mentions(zsh, {"*" + flag + "["}));
      EXPECT_TRUE(test::mentions(fish, {"-l " + flag.substr(2) + " "}));
    }
  }
  EXPECT_EQ(offered("talus run --thr"), "--threads ");
  EXPECT_EQ(offered("talus run --threads ''"), " ");
  EXPECT_EQ(offered("talus run --dem ''"), "default\n ");
  EXPECT_EQ(offered("talus run -o ''"), "dirnames\n ");
  EXPECT_TRUE(refuses("--completion csh", {"bash, zsh or fish"}));
}

}  // namespace
}  // namespace talus
