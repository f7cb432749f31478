#include <gmock/gmock.h>

#include "load/stages.hpp"
#include "support/files.hpp"
#include "support/refusal.hpp"

namespace talus {
namespace {

TEST(LooseGround, LeavesOutTheFirmClassesAndThoseBasedOnThem) {
  const test::Scratch folder;
  const std::filesystem::path file = folder.write("study.toml", R"(format = 2
simulation.mode = "world"
terrain = { generate = "plane", size = [10, 10] }
erosion.repose = 30
ground.bedrock_1.base = "bedrock"
ground.lane.base = "Road"
ground.scree_2.base = "scree"
)");
  const auto is_loose = [&](const std::vector<std::string>& settings) -> bool {
    LoadedStudy study = load_study(read_scenario(file, settings));
    return load_script(study).erosion->mantle.is_loose.at(0);
  };
  for (const std::string name : {"bedrock", "extra_hard", "water", "bedrock_1", "LANE"})
    EXPECT_FALSE(is_loose({"terrain.ground=" + name})) << name;
  EXPECT_TRUE(is_loose({"terrain.ground=scree_2"}));
  EXPECT_TRUE(is_loose({"terrain.ground=bedrock_1", R"(erosion.loose=["bedrock_1"])"}));
  EXPECT_THAT(script_facts(read_scenario(file)),
              testing::Contains(testing::Pair(
                  "Loose", testing::HasSubstr("bedrock, road, extra_hard and those based on them"))));
}

}  // namespace
}  // namespace talus
