#include "scenario/ground_classes.hpp"

#include <gmock/gmock.h>

#include "scenario/complete.hpp"
#include "scenario/key_table.hpp"
#include "support/files.hpp"

namespace talus {
namespace {

class GroundTables : public testing::Test {
 protected:
  Scenario read(const std::string& format, const std::string& tables,
                const std::vector<std::string>& settings = {}) const {
    const std::string text =
        format + "\n[terrain]\ngenerate = \"plane\"\n[[release]]\npoint = [1, 2]\n" + tables;
    return completed(read_scenario(folder.write("study.toml", text), settings));
  }

  static std::vector<double> numbers_of(const Ground& ground) {
    std::vector<double> numbers = {static_cast<double>(ground.law)};
    for (const GroundKey& number : ground_keys) numbers.push_back(number.in(ground));
    return numbers;
  }

  test::Scratch folder;
};

TEST_F(GroundTables, AClassIsFoundInAnySpelling) {
  const Scenario scenario = read("", "[ground.Soil]\nstrength = 3e6\n[ground.talus]\nbase = \"SCREE\"\n");
  for (const char* name : {"boulder_field", "Boulder_Field", "BOULDER FIELD", "boulder-field"})
    EXPECT_EQ(find_ground(scenario, name).name, "boulder_field") << name;
  EXPECT_TRUE(find_ground(scenario, "Water").is_water);
  EXPECT_EQ(find_ground(scenario, "soil").strength, 3e6);
  EXPECT_EQ(find_ground(scenario, "soil").law, GroundLaw::plastic);
  EXPECT_EQ(numbers_of(find_ground(scenario, "Talus")), numbers_of(find_ground(scenario, "scree")));
}

TEST_F(GroundTables, TheStepsDifferInTheirStrengthAlone) {
  Ground last = find_ground({}, "extra_soft");
  for (const char* name : {"soft", "medium_soft", "medium", "medium_hard", "hard", "extra_hard"}) {
    const Ground step = find_ground({}, name);
    EXPECT_GE(step.strength, 3 * last.strength) << name;
    last.strength = step.strength;
    EXPECT_EQ(numbers_of(step), numbers_of(last)) << name;
  }
  EXPECT_EQ(last.law, GroundLaw::plastic);
}

TEST_F(GroundTables, OnlyStonyClassesHaveStones) {
  for (const Ground& ground : built_in_grounds()) {
    EXPECT_EQ(ground.roughness.is_smooth(), ground.name != "scree" && ground.name != "boulder_field")
        << ground.name;
    EXPECT_FALSE(ground.roughness.follows_cell);
  }
}

TEST_F(GroundTables, SpeltOutClassesReadBackWithTheSameValues) {
  for (const Ground& ground : built_in_grounds()) {
    Scenario scenario = read("", "");
    spell_out({&ground, 1}, scenario);
    // Another base shows that nothing comes from the built-in class any more.
    if (!ground.is_water) scenario.grounds.at(ground.name).base = "snow";
    const Scenario again = completed(read_scenario(folder.write("saved.toml", format_scenario(scenario))));
    EXPECT_EQ(numbers_of(find_ground(again, ground.name)), numbers_of(ground)) << ground.name;
  }
}

// The values are those of the manual of format 1.
TEST_F(GroundTables, AKeyOfSlipKeepsTheClassThatItMeant) {
  for (const char* format : {"format = 1", ""}) {
    for (const char* keys : {"drag = 0.6", "roughness_cover = 0.05", "base = \"medium\"\nlaw = \"slip\""}) {
      const Scenario scenario = read(format, std::string("[ground.medium]\n") + keys);
      const Ground ground = find_ground(scenario, scenario.terrain.ground);
      EXPECT_EQ(ground.law, GroundLaw::slip) << keys;
      EXPECT_THAT(
          (std::array{ground.mu_min, ground.mu_max, ground.beta, ground.kappa, ground.drag,
                      ground.sphere_rolling_resistance, ground.roughness.height, ground.roughness.cover}),
          testing::ElementsAre(0.35, 2, 150, 2, 0.6, 0.1, 0.22, 0.05));
      EXPECT_TRUE(ground.roughness.follows_cell);
    }
  }
  const Scenario set = read("", "", {"ground.medium.drag=2"});
  EXPECT_EQ(find_ground(set, set.terrain.ground).drag, 2);
}

TEST_F(GroundTables, TheLawSlipTakesFromItsClassWhateverIsNotGiven) {
  const Ground ground =
      find_ground(read("format = 2", "", {"ground.medium.law=slip", "ground.medium.mu_min=0.5"}), "medium");
  EXPECT_THAT((std::array{ground.mu_min, ground.mu_max, ground.beta, ground.kappa, ground.drag}),
              testing::ElementsAre(0.5, 2, 150, 2, 0.6));
}

TEST_F(GroundTables, ASettingOfABaseThatSuppliesNothingIsWarnedOf) {
  for (const Ground& ground : {find_ground({}, "soil"), find_ground({}, "scree"), slip_classes().front()}) {
    Scenario scenario = read("", "");
    spell_out({&ground, 1}, scenario);
    const std::filesystem::path saved = folder.write("saved.toml", format_scenario(scenario));
    const std::string table = "ground." + ground.name;
    EXPECT_THAT(read_scenario(saved).source.warnings, testing::IsEmpty());
    EXPECT_THAT(
        read_scenario(saved, {table + ".base=hard", table + ".rolling_resistance=0.2"}).source.warnings,
        testing::ElementsAre(testing::HasSubstr(table + ".base changes no value")));
    EXPECT_THAT(read_scenario(saved, {table + ".base=hard", table + ".rolling_resistance="}).source.warnings,
                testing::IsEmpty());

    const Scenario cured = completed(read_scenario(saved, {table + R"(={base="hard"})"}));
    EXPECT_THAT(cured.source.warnings, testing::IsEmpty());
    EXPECT_EQ(numbers_of(find_ground(cured, ground.name)), numbers_of(find_ground({}, "hard")));
  }
}

TEST_F(GroundTables, OwnClassesOfFormat1StayApartFromBuiltInOnesInAnotherCase) {
  const Scenario old =
      read("format = 1", "[ground.Snow]\nmu_min = 0.3\nmu_max = 2\nbeta = 9\nkappa = 1\ndrag = 0.5\n");
  EXPECT_TRUE(find_ground(old, "Snow").roughness.is_smooth());
  EXPECT_EQ(find_ground(old, "snow").law, GroundLaw::plastic);
}

TEST_F(GroundTables, ErosionOfFormat1KeepsTheDefaultGroundThatItNames) {
  const std::string world = "[simulation]\nmode = \"world\"\n[erosion]\nrepose = 30\nloose = [\"medium\"]\n";
  EXPECT_EQ(read("", world).terrain.ground, "medium");
}

TEST_F(GroundTables, ASettingChangesTheTableThatIsThereAndAStrengthMeansPlasticGround) {
  const Scenario scenario =
      read("format = 2", "[ground.mine]\nstrength = 2e6\n", {"ground.Mine.strength=3e6"});
  EXPECT_EQ(find_ground(scenario, "mine").strength, 3e6);
  EXPECT_EQ(find_ground(scenario, "mine").law, GroundLaw::plastic);
}

TEST_F(GroundTables, OwnClassesOfFormat1KeepTheirLawUnderNamesThatAreBuiltInNow) {
  const std::string tables = R"([ground.scree]
friction = 0.7
restitution = 0.2
[ground.meadow]
strength = 2e7
[ground.soil]
mu_min = 0.3
mu_max = 2
beta = 100
kappa = 1
drag = 0.5
[ground.soft]
strength = 2e7
)";
  const auto laws_in = [&](const char* format) {
    const Scenario scenario = read(format, tables);
    std::vector<GroundLaw> laws;
    for (const char* name : {"scree", "meadow", "soil", "soft"})
      laws.push_back(find_ground(scenario, name).law);
    return laws;
  };
  using enum GroundLaw;
  EXPECT_THAT(laws_in("format = 1"), testing::ElementsAre(coulomb, scar, slip, scar));
  EXPECT_THAT(laws_in(""), testing::ElementsAre(coulomb, plastic, slip, scar));
  EXPECT_THAT(laws_in("format = 2"), testing::ElementsAre(plastic, plastic, slip, plastic));

  EXPECT_THAT(read("", tables).source.warnings,
              testing::ElementsAre(testing::ContainsRegex("meadow.*takes the law \"plastic\""),
                                   testing::ContainsRegex("soft.*takes the law \"scar\"")));

  const Scenario old = read("format = 1", tables);
  EXPECT_TRUE(old.source.warnings.empty());
  EXPECT_TRUE(find_ground(old, "scree").roughness.is_smooth());
  EXPECT_EQ(find_ground(old, "scree").sphere_rolling_resistance, 0);
  EXPECT_EQ(find_ground(old, "meadow").mu_min, 0.55);
  EXPECT_EQ(find_ground(old, "soft").mu_min, 0.25);
}

}  // namespace
}  // namespace talus
