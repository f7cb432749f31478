#include <algorithm>
#include <cmath>

#include "program.hpp"

namespace talus::test {
namespace {

constexpr const char* slope = R"([terrain]
generate = "plane"
size = [120, 60]
cell = 5
slope = 36
ground = "hard"
[[rock]]
shape = "eota"
volume = 0.5
[[release]]
point = [5, 30]
velocity = [4, 0, 0]
count = 30
[output]
trajectories = "all"
interval = 5
)";
constexpr const char* stand = "[[forest]]\npoints = [[20, 0], [70, 0], [70, 60], [20, 60]]\n";
constexpr const char* barrier = "[[barrier]]\npoints = [[80, -10], [80, 70]]\n";

class Protection : public Program {
 protected:
  void write_study(const std::string& more) const { folder.write("study.toml", slope + more); }

  testing::AssertionResult refuses_study(const std::string& more, const Phrases& phrases) const {
    write_study(more);
    return refuses("run study.toml", phrases);
  }
  std::string checked(const std::string& more) const {
    write_study(more);
    const Ending ending = talus("check study.toml");
    return ending.out + ending.err;
  }
  std::ptrdiff_t impacts_with(const std::string& run, const std::string& other) const {
    return std::ranges::count_if(table(run + "/impacts.csv"),
                                 [&](const Row& row) { return row.text("other") == other; });
  }
};

TEST_F(Protection, ReachesTheResultsWithTheSameBytesFromItsOwnScenario) {
  write_study(stand + std::string("stems_per_hectare = 150\ndbh = 0.2\nshrub_drag = 50\n") + barrier +
              "height = 4\ncapacity = 500\n[[barrier]]\nkind = \"ditch\"\npoints = [[12, 0], [12, 60]]\n"
              "depth = 0.2\nwidth = 0\nslope = 50\nground = \"soil\"\n"
              "[ground.soil]\nlaw = \"coulomb\"\nfriction = 0.4\nrestitution = 0.4\n"
              "[ground.hard]\nlaw = \"scar\"\nscar_drag = 0.3\nroughness = 0.1\nroughness_cover = 0.02\n");
  ASSERT_TRUE(succeeds("run study.toml -o one --threads 1"));
  ASSERT_TRUE(succeeds("run one/scenario.toml -o two --threads 3", "TALUS_SIMD=scalar"));
  EXPECT_TRUE(same_results("one", "two"));
  EXPECT_GT(impacts_with("one", "tree"), 5);
  EXPECT_GT(impacts_with("one", "barrier"), 5);
  EXPECT_TRUE(std::filesystem::exists(folder / "one/tree_hits.tif"));

  const auto caught = std::ranges::count_if(table("one/deposits.csv"), [](const Row& row) {
    return row.text("fate") == "caught" && row["x"] < 80 && row["x"] > 79;
  });
  EXPECT_GT(caught, 5);
  EXPECT_EQ(number_in(read("one/summary.json"), "caught"), caught);
}

TEST_F(Protection, ActsInAWorldToo) {
  write_study(barrier + std::string("height = 30\ncapacity = 5000\n") + stand +
              "stems_per_hectare = 600\ndbh = 0.06\n[simulation]\nmode = \"world\"\nduration = 20\n");
  ASSERT_TRUE(succeeds("run study.toml --set release.0.count=5"));
  EXPECT_GT(impacts_with("out", "tree"), 4);
  EXPECT_EQ(number_in(read("out/summary.json"), "caught"), 5);
}

TEST_F(Protection, ATreeListMayBeInMetresOrCentimetres) {
  for (const char* list : {"x,y,dbh\n30,30,0.4\n31,32,0.2\n500,0,0.3\n",
                           "X;Y;DBH [cm];conifer\n30;30;40;0\n31;32;20,0;1\n500;0;30;1\n",
                           "dbh_cm,x,y\n40,30,30\n20,31,32\n30,500,0\n"}) {
    folder.write("trees.csv", list);
    EXPECT_TRUE(mentions(checked("[[forest]]\nfile = \"trees.csv\"\n"),
                         {"2 listed trees with a mean DBH of 0.3 m", "1 of the 3 trees"}));
  }
  folder.write("trees.csv", "x,y,dbh\n30,30,0.4\n31,32,35\n");
  EXPECT_TRUE(refuses("run study.toml", {"trees.csv", "line 3", "35", "_cm"}));
  folder.write("trees.csv", "x,y\n30,30\n");
  EXPECT_TRUE(refuses("run study.toml", {"trees.csv", "no diameter"}));
}

TEST_F(Protection, StandsTakeTheirValuesFromTheKeysOrElseFromAttributes) {
  folder.write("stands.csv",
               "WKT,stems,dbh\n\"POLYGON((0 0,50 0,50 50,0 50,0 0))\",400,0.2\n"
               "\"POLYGON((50 0,100 0,100 50,50 50,50 0))\",1200,0.4\n");
  const std::string forest = "[[forest]]\nfile = \"stands.csv\"\n";
  EXPECT_TRUE(mentions(checked(forest), {"about 400 stems with a mean DBH of 0.35 m, on 0.5 ha"}));
  EXPECT_TRUE(
      mentions(checked(forest + "stems_per_hectare = 100\n"), {"about 50 stems with a mean DBH of 0.3 m"}));
}

TEST_F(Protection, ACheckTellsOfRoughnessAndBarriers) {
  EXPECT_TRUE(mentions(checked(barrier + std::string("name = \"fence\"\nheight = 4\ncapacity = 500\n")),
                       {"hard on 100% of the cells: the law plastic with a strength of 300 MPa, smooth",
                        "fence: 80.0 m long, 4 m high, for 500 kJ"}));
  EXPECT_TRUE(mentions(checked("[ground.hard]\nroughness = 0.4\n"), {"stones of 0.4 m on 30% of it"}));
  // The section of a dam with sides at 45 degrees on level ground is 2 x 2 + 2 x 2 m2, and the map is 60 m
  // wide.
  write_study(barrier + std::string("kind = \"dam\"\nheight = 2\n"));
  EXPECT_TRUE(mentions(talus("check study.toml --set terrain.slope=0").out, {"2 m high, 480 m3 of fill"}));

  folder.write("hill.toml",
               "[terrain]\ngenerate = \"mountain\"\nsize = [200, 200]\n[[release]]\npoint = [100, 100]\n");
  for (const auto& [cell, slip_stones] : {std::pair("1", "0.22"), std::pair("4", "0.44")}) {
    const std::string check = std::string("check hill.toml --set terrain.cell=") + cell;
    EXPECT_TRUE(mentions(talus(check).out, {"smooth"}));
    EXPECT_TRUE(mentions(talus(check + " --set terrain.ground=scree").out, {"stones of 0.1 m on 8% of it"}));
    EXPECT_TRUE(mentions(talus(check + " --set ground.medium.law=slip").out,
                         {std::string("stones of ") + slip_stones + " m on 5% of it"}));
  }
}

TEST_F(Protection, IsRefusedWithTheCure) {
  const std::string forest = stand;
  const std::string line = barrier;
  EXPECT_TRUE(refuses_study(forest + "stems_per_hectare = 400\ndbh = 35\n", {"forest.0.dbh", "0.35"}));
  EXPECT_TRUE(refuses_study(forest + "dbh = 0.3\n", {"forest.0", "stems_per_hectare"}));
  EXPECT_TRUE(refuses_study(forest + "stems_per_hectare = 9000\ndbh = 3\n", {"forest.0", "cover"}));
  EXPECT_TRUE(refuses_study(line + "height = 3\n", {"barrier.0", "capacity"}));
  EXPECT_TRUE(refuses_study(line + "kind = \"ditch\"\nheight = 3\n", {"barrier.0.height", "applies only"}));
  EXPECT_TRUE(
      refuses_study(line + "kind = \"dam\"\nheight = 3\nground = \"sof\"\n", {"barrier.0.ground", "soft"}));
  EXPECT_TRUE(refuses_study("[ground.hard]\nlaw = \"scar\"\nstrength = 15\n", {"strength", "15e6"}));
  EXPECT_TRUE(refuses_study("[ground.hard]\nroughness = 0.001\n", {"ground.hard.roughness", "0.02"}));
}

TEST_F(Protection, WarnsOfImplausibleSpeeds) {
  write_study("");
  EXPECT_EQ(talus("run study.toml --set release.0.count=3").err.find("implausible"), std::string::npos);
  EXPECT_TRUE(mentions(talus("run study.toml --set release.0.count=3 --set release.0.height=200 -o high").err,
                       {"3 of 3 rocks", "55 m/s", "implausible"}));
}

using Net = Program;

TEST_F(Net, DoesNotCountARockThatRollsBackIntoItAsCaught) {
  folder.write("study.toml", R"([terrain]
generate = "plane"
slope = 20
size = [60, 20]
[[rock]]
shape = "sphere"
[[release]]
point = [40, 10]
height = 3
velocity = [-12, 0, 5]
count = 1
[[barrier]]
points = [[38, 0], [38, 20]]
height = 2
capacity = 1000
)");
  ASSERT_TRUE(succeeds("run study.toml --set ground.medium.drag=0"));
  ASSERT_EQ(table("out/crossings.csv").size(), 2U);
  EXPECT_EQ(table("out/deposits.csv").at(0).text("fate"), "caught");
  EXPECT_EQ(table("out/arrivals.csv").at(0)["caught"], 0);
  EXPECT_EQ(table("out/arrivals.csv").at(0)["passed_over"], 1);
}

}  // namespace
}  // namespace talus::test
