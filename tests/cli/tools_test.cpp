#include <gmock/gmock.h>

#include <algorithm>

#include "support/geotiff.hpp"
#include "talus/tools.hpp"
#include "thrown_balls.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Tools : public test::ThrownBalls {
 protected:
  double change_at(const std::string& map, double x, double y) const {
    const test::GeoTiff raster = test::GeoTiff::read(folder / ("comparison/" + map + "_change.tif"));
    return raster.values.at(raster.index_at(x, y));
  }

  /// Tumbling rocks on a terrain that is a file.
  void write_slope() const {
    std::string dem = "ncols 12\nnrows 8\nxllcorner 0\nyllcorner 0\ncellsize 5\n";
    for (int row = 0; row < 8; ++row) dem += "30 25 20 15 10 6 3 1 0 0 0 2\n";
    folder.write("dem.asc", dem);
    folder.write(
        "slope.toml",
        "terrain.dem = 'dem.asc'\noutput.trajectories = 0\n[[release]]\npoint = [6, 20]\ncount = 12\n");
  }
};

TEST_F(Tools, CompareMapsAfterLessBefore) {
  ASSERT_TRUE(succeeds("run throw.toml -o a"));
  ASSERT_TRUE(succeeds("run throw.toml -o b --set release.1.velocity=[5,0,0]"));
  const test::Ending ending = talus("compare a b");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.out, testing::ContainsRegex("road: rocks a year +0.205 +0.2\n"));
  EXPECT_FLOAT_EQ(static_cast<float>(change_at("reach", 20, 14)), -0.6F);
  // The slow balls land in the cell. The fast ones leave it at x = 21.5, and a stride is 0.5 m.
  const double slow = mass * (100 + 2 * 9.81 * 5 + 0.1 * 36) / 2000;
  EXPECT_NEAR(change_at("energy_max", 20, 14), slow - mass * (1600 + square(9.81 * 11.75 / 40)) / 2000, 0.3);
  EXPECT_NEAR(change_at("speed_max", 40, 14), -std::hypot(40, 9.81 * 31.75 / 40), 0.012)
      << "between the cell's far edge plus the radius, and one stride more";
  EXPECT_NEAR(change_at("frequency", 24, 14), -0.005, 1e-7);
  EXPECT_EQ(change_at("intensity_300", 24, 14), -1);
  EXPECT_EQ(change_at("extent", 40, 14), -1);
  EXPECT_EQ(change_at("extent", 70, 30), 0);
  EXPECT_EQ(change_at("reach", 90, 4), -9999);
  EXPECT_TRUE(fs::exists(folder / "comparison/reach_change.qml"));
  EXPECT_NEAR(table("comparison/comparison.csv").at(1)["line.road.share"], 0.2 / 1.205, 1e-12);
  EXPECT_TRUE(test::mentions(read("comparison/report.html"),
                             {"release.1.velocity", "[5, 0, 0]", "<strong>yes</strong>"}));
}

TEST_F(Tools, CompareRefusesWhatItCannotCompareAndOutlivesTheInputs) {
  write_slope();
  ASSERT_TRUE(succeeds("run throw.toml -o a"));
  ASSERT_TRUE(succeeds("run slope.toml -o b"));
  EXPECT_TRUE(refuses("compare a b", {"not on one grid", "51 x 21", "12 x 8"}));
  EXPECT_TRUE(refuses("compare a nowhere", {"nowhere", "no such folder"}));
  EXPECT_TRUE(refuses("compare b b -o b --force", {"would be replaced"}));
  fs::remove(folder / "dem.asc");
  const test::Ending ending = talus("compare b b");
  EXPECT_EQ(ending.status, 0);
  EXPECT_THAT(ending.err, HasSubstr("no relief"));
  EXPECT_TRUE(refuses("compare b b", {"--force"}));
  EXPECT_TRUE(refuses("compare b comparison -o c", {"not the summary of a run"}));
}

TEST_F(Tools, SweepGivesARowAndAFolderForEachValue) {
  ASSERT_TRUE(succeeds("run throw.toml --sweep rock.0.radius=0.25,0.5"));
  const std::vector<test::Row> rows = table("out/sweep.csv");
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0]["rock.0.radius"], 0.25);
  EXPECT_NEAR(rows[1]["line.road.design_energy"] / rows[0]["line.road.design_energy"], 8, 1e-2);
  ASSERT_TRUE(succeeds("run throw.toml -o alone"));
  EXPECT_TRUE(same_results("alone", "out/run_0.5"));

  const fs::file_time_type written = fs::last_write_time(folder / "out/run_0.5/deposits.csv");
  ASSERT_TRUE(succeeds("run throw.toml --sweep rock.0.radius=0.25,0.5,0.4 --resume"));
  EXPECT_EQ(table("out/sweep.csv").at(1).fields, rows[1].fields);
  EXPECT_EQ(fs::last_write_time(folder / "out/run_0.5/deposits.csv"), written);

  ASSERT_TRUE(succeeds("run throw.toml -o lists --sweep 'release.1.velocity=[5,0,0], [40,0,0]'"));
  EXPECT_EQ(table("lists/run_[5,0,0]/arrivals.csv").at(0)["rocks"], 10);
}

TEST_F(Tools, SweepWarnsOfValuesThatChangeNothing) {
  EXPECT_TRUE(test::mentions(talus("run throw.toml --sweep ground.snow.drag=1,2").err,
                             {"ground.snow.drag has changed no"}));
  EXPECT_THAT(talus("run throw.toml -o heavy --sweep rock.0.density=1350,2700").err,
              testing::Not(testing::HasSubstr("has changed no")));
}

TEST_F(Tools, SweepRefusesAnyBadValueBeforeItRunsTheFirst) {
  EXPECT_TRUE(refuses("run throw.toml --sweep terrain.ground=soft,hrad", {"hrad", "hard"}));
  EXPECT_TRUE(
      refuses("run throw.toml --sweep rock.0.radius=0.5,9", {"rock.0.radius = 9", "deep in the ground"}));
  EXPECT_TRUE(refuses("run throw.toml --sweep seed=1,1", {"twice"}));
  EXPECT_TRUE(refuses("run throw.toml --sweep seed=1,,2", {"empty"}));
  EXPECT_TRUE(refuses("run throw.toml --sweep seed", {"KEY=A,B,C"}));
}

TEST_F(Tools, SeveralSweepsRunEveryCombination) {
  const test::Ending ending =
      talus("run --sweep release.0.rate=0.2,0.4 --sweep release.1.rate=0.01,0.03,0.05 throw.toml");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(read("out/sweep.csv"), testing::StartsWith("release.0.rate,release.1.rate,line.road."));
  const std::vector<test::Row> rows = table("out/sweep.csv");
  ASSERT_EQ(rows.size(), 6U);
  EXPECT_EQ(rows[1]["release.1.rate"], 0.03);
  // Every rock of both releases crosses the road.
  for (const test::Row& row : rows)
    EXPECT_NEAR(row["line.road.frequency"], row["release.0.rate"] + row["release.1.rate"], 1e-9);
  EXPECT_THAT(ending.out, HasSubstr("road: rocks a year\n"
                                    "                 release.1.rate\n"
                                    "release.0.rate   0.01   0.03   0.05\n"
                                    "0.2              0.21   0.23   0.25\n"
                                    "0.4              0.41   0.43   0.45\n"));
  EXPECT_THAT(ending.out, testing::ContainsRegex("The same in every run\n.*pond: rocks a year +1\n"));
  EXPECT_TRUE(test::mentions(read("out/report.html"),
                             {R"(colspan="3">release.1.rate<)", R"(0.4</strong></td><td class="n">0.41)"}));
  ASSERT_TRUE(succeeds("run throw.toml -o alone --set release.0.rate=0.4 --set release.1.rate=0.03"));
  EXPECT_TRUE(same_results("alone", "out/run_0.4_0.03"));
}

TEST_F(Tools, AGridOfThreeKeysHasARowForEachPairAndKeepsTextAsText) {
  const test::Ending ending = talus(
      "run throw.toml --sweep 'release.0.name==a,<b>' --sweep release.0.rate=0.2,0.4 --sweep "
      "release.1.rate=0.01,0.03");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.out, testing::ContainsRegex("\n<b> +0.2 +0.21 +0.23\n<b> +0.4 +0.41 +0.43\n"));
  EXPECT_THAT(ending.err, HasSubstr("release.0.name has changed no"));
  EXPECT_THAT(ending.err, testing::Not(HasSubstr("rate has changed no")));
  EXPECT_THAT(read("out/sweep.csv"), HasSubstr("\n'=a,0.4,0.03,"));
  EXPECT_THAT(read("out/report.html"), testing::Not(HasSubstr("<b>")));
}

TEST_F(Tools, AGridRefusesAKeyTwiceTooManyRunsAndAnyBadCombination) {
  EXPECT_TRUE(refuses("run throw.toml --sweep seed=1,2 --sweep seed=3", {"seed twice"}));
  EXPECT_TRUE(
      refuses("run throw.toml --sweep ground.soil.friction=1,2 --sweep ground.Soil.friction=3", {"twice"}));
  EXPECT_TRUE(refuses("run throw.toml --sweep release.0.velocity.0=1,2 --sweep release.0.velocity=[1,0,0]",
                      {"twice"}));
  std::string command = "run throw.toml";
  for (const std::string key : {"seed", "release.0.count", "release.1.count", "release.2.count"})
    command += " --sweep " + key + "=1,2,3,4,5,6";
  EXPECT_TRUE(refuses(command, {"6 x 6 x 6 x 6 = 1296 runs", "1000"}));
  EXPECT_TRUE(refuses("run throw.toml --sweep seed=1,2 --sweep rock.0.radius=0.5,9",
                      {"seed = 1 and rock.0.radius = 9"}));
}

TEST_F(Tools, TheLibrarySweepsAListAndAGrid) {
  const Scenario scenario = read_scenario(folder / "throw.toml");
  EXPECT_EQ(sweep("case", {{"a", scenario}, {"b", scenario}}, {.output = folder / "list"}).size(), 2U);
  EXPECT_EQ(table("list/sweep.csv").at(1).text("case"), "b");

  const auto scenario_at = [&](const std::vector<std::size_t>& at) {
    Scenario changed = scenario;
    changed.releases[0].count = 100 * (at[0] + 1);
    changed.releases[1].count = at[1] + 1;
    return changed;
  };
  EXPECT_THAT(
      sweep({{"slow", {"100", "200"}}, {"fast", {"1", "2"}}}, scenario_at, {.output = folder / "grid"}),
      testing::ElementsAre(testing::Field(&Summary::rocks, 111), testing::Field(&Summary::rocks, 112),
                           testing::Field(&Summary::rocks, 211), testing::Field(&Summary::rocks, 212)));
}

TEST_F(Tools, RerunGivesTheRockAsIfItHadBeenKept) {
  write_slope();
  ASSERT_TRUE(succeeds("run slope.toml"));
  ASSERT_TRUE(succeeds("run slope.toml -o full --set output.trajectories=all"));
  ASSERT_TRUE(succeeds("rerun out 11"));
  for (const std::string name : {"deposits.csv", "trajectories.csv", "impacts.csv"}) {
    const std::string whole = read("full/" + name);
    const std::string own = read("rock_11/" + name);
    EXPECT_EQ(own.substr(own.find('\n')), whole.substr(whole.find("\n11,"))) << name;
  }
  const std::vector<test::Row> profile = table("rock_11/profile.csv");
  const test::Row rock = table("out/deposits.csv").at(11);
  EXPECT_NEAR(profile.front()["ground"], 26.5, 1e-9);
  EXPECT_EQ(profile.back()["x"], rock["x"]);
  EXPECT_GE(profile.back()["distance"], rock["runout"]);
  const double peak =
      std::ranges::max(profile, {}, [](const test::Row& row) { return row["energy"]; })["energy"];
  EXPECT_NEAR(peak / rock["max_energy"], 0.98, 0.02);
}

TEST_F(Tools, RerunRefusesARockThatWouldNotBeTheSame) {
  write_slope();
  ASSERT_TRUE(succeeds("run slope.toml"));
  EXPECT_TRUE(refuses("rerun out 12", {"no rock 12", "0 to 11"}));
  EXPECT_TRUE(refuses("rerun out 1.5", {"not a rock's id"}));
  std::string scenario = read("out/scenario.toml");
  folder.write("out/scenario.toml", scenario.replace(scenario.find("seed = 1"), 8, "seed = 2"));
  EXPECT_TRUE(refuses("rerun out 3", {"does not end as deposits.csv says"}));
  folder.write("dem.asc", read("dem.asc") + "\n");
  EXPECT_TRUE(refuses("rerun out 3", {"dem.asc", "not as it was"}));
}

}  // namespace
}  // namespace talus
