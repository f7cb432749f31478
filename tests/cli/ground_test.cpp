#include <fmt/format.h>

#include <set>

#include "program.hpp"

namespace talus::test {
namespace {

class Defaults : public Program {
 protected:
  Defaults() {
    folder.write("study.toml", R"([simulation]
duration = 2
[terrain]
generate = "plane"
size = [60, 40]
cell = 5
slope = 30
[[release]]
point = [10, 20]
count = 300
[output]
trajectories = 0
)");
  }

  /// The lengths of the box round a saved shape, in ascending order.
  std::array<double, 3> lengths_of(const std::string& file) const {
    std::array<std::set<double>, 3> along;
    std::istringstream words(read(file));
    for (std::string word; words >> word;) {
      for (std::size_t axis = 0; word == "v" && axis < 3; ++axis) {
        double value = 0;
        words >> value;
        along[axis].insert(value);
      }
    }
    std::array<double, 3> lengths{};
    for (std::size_t axis = 0; axis < 3; ++axis) lengths[axis] = *along[axis].rbegin() - *along[axis].begin();
    std::ranges::sort(lengths);
    return lengths;
  }

  std::set<std::string> shapes_in(const std::string& results) const {
    std::set<std::string> names;
    for (const Row& rock : table(results + "/deposits.csv")) names.insert(rock.text("rock"));
    return names;
  }
};

TEST_F(Defaults, GroundThatIsNotNamedIsSaidToBeAssumed) {
  const std::string notice = "The ground was assumed";
  EXPECT_TRUE(mentions(talus("check study.toml").out, {notice}));
  EXPECT_TRUE(mentions(talus("run study.toml").out, {notice}));
  const std::string report = read("out/report.html");
  EXPECT_LT(report.find(notice), report.find("Rocks released"));
  EXPECT_TRUE(mentions(talus("run out/scenario.toml -o again").out, {notice}));
  EXPECT_TRUE(same_results("out", "again"));

  EXPECT_FALSE(mentions(talus("run study.toml --set terrain.ground=Meadow -o named").out, {"assumed"}));
  EXPECT_FALSE(mentions(read("named/report.html"), {notice}));

  EXPECT_TRUE(mentions(talus("check study.toml --set terrain.ground=own --set ground.own.base=assumed").out,
                       {notice}));

  const auto with_zone_to = [&](int east) {
    folder.write("zones.csv",
                 fmt::format("WKT,ground\n\"POLYGON((-9 -9,{0} -9,{0} 50,-9 50,-9 -9))\",SOIL\n", east));
    return talus("check study.toml --set terrain.zones=zones.csv").out;
  };
  EXPECT_TRUE(mentions(with_zone_to(30), {"The ground was assumed on part of the map"}));
  EXPECT_FALSE(mentions(with_zone_to(70), {notice}));
}

TEST_F(Defaults, TheSavedScenarioHoldsTheValuesOfAClassThatOnlyAZoneNames) {
  folder.write("zones.csv", "WKT,ground\n\"POLYGON((0 0,30 0,30 40,0 40,0 0))\",Scree\n");
  ASSERT_TRUE(succeeds(
      "run study.toml --set terrain.zones=zones.csv --set terrain.ground=road --set release.0.count=5"));
  EXPECT_TRUE(
      mentions(read("out/scenario.toml"), {"[ground.scree]", "[ground.road]", "law = \"plastic\"",
                                           "strength = 350000", "drag_speed = 50", "roughness = 0.1\n"}));
  ASSERT_TRUE(succeeds("run out/scenario.toml -o again"));
  EXPECT_TRUE(same_results("out", "again"));
  EXPECT_TRUE(succeeds("rerun out 3"));
}

TEST_F(Defaults, ABoulderWithoutASeedIsManyShapesFromEquantToPlaty) {
  ASSERT_TRUE(succeeds("run study.toml"));
  std::set<double> flatness;
  for (const std::string& name : shapes_in("out")) {
    const auto [shortest, middle, longest] = lengths_of("out/rocks/" + name + ".obj");
    flatness.insert(shortest / longest);
  }
  ASSERT_EQ(flatness.size(), 32U);
  EXPECT_LT(*flatness.begin(), 0.4);
  EXPECT_GT(*flatness.rbegin(), 0.85);
  for (const Row& rock : table("out/deposits.csv")) EXPECT_NEAR(rock["mass"], 2700, 1e-6);

  ASSERT_TRUE(succeeds("run study.toml --set rock.0.size=2,1,0.5 -o sized"));
  std::set<std::string> files;
  for (const std::string& name : shapes_in("sized")) {
    const auto [shortest, middle, longest] = lengths_of("sized/rocks/" + name + ".obj");
    EXPECT_NEAR(shortest / longest, 0.25, 0.02);
    files.insert(read("sized/rocks/" + name + ".obj"));
  }
  EXPECT_EQ(files.size(), 32U);

  ASSERT_TRUE(succeeds("run study.toml --set rock.0.seed=3 -o one"));
  EXPECT_EQ(shapes_in("one"), std::set<std::string>{"boulder"});
}

TEST_F(Defaults, KindsOfRockStillTakeEqualTurns) {
  ASSERT_TRUE(
      succeeds("run study.toml --set rock.0.name=scree --set rock.1.shape=box --set release.0.count=40"));
  for (const Row& rock : table("out/deposits.csv"))
    EXPECT_TRUE(rock.text("rock").starts_with(static_cast<int>(rock["id"]) % 2 == 0 ? "scree_" : "box"));
}

}  // namespace
}  // namespace talus::test
