#include <gmock/gmock.h>

#include <algorithm>

#include "support/geotiff.hpp"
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
  EXPECT_THAT(ending.out, testing::ContainsRegex("road: rocks that arrive \\(%\\) +80 +20\n"));
  EXPECT_FLOAT_EQ(static_cast<float>(change_at("reach", 20, 14)), -0.6F);
  EXPECT_NEAR(change_at("energy_max", 20, 14), translation(10) - translation(40), 8);
  EXPECT_NEAR(change_at("speed_max", 40, 14), -std::hypot(40, 9.81 * 31 / 40), 1e-4);
  EXPECT_NEAR(change_at("frequency", 20, 14), -0.005, 1e-7);
  EXPECT_EQ(change_at("intensity_300", 20, 14), -1);
  EXPECT_EQ(change_at("extent", 40, 14), -1);
  EXPECT_EQ(change_at("extent", 70, 30), 0);
  EXPECT_EQ(change_at("reach", 90, 4), -9999);
  EXPECT_TRUE(fs::exists(folder / "comparison/reach_change.qml"));
  EXPECT_EQ(table("comparison/comparison.csv").at(1)["line.road.share"], 0.2);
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
