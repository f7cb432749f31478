#include <fmt/core.h>

#include "program.hpp"

// What a user has stored must open in every later version. So never make the files in stored/ again: where a
// test here fails, raise the format's version and go on reading the old one.
namespace talus {
namespace {

namespace fs = std::filesystem;

class Stored : public test::Program {
 protected:
  Stored() {
    fs::copy(TALUS_SOURCE_DIR "/tests/cli/stored/format_1", folder.path(), fs::copy_options::recursive);
  }

  /// Its run was stopped a third of the way through.
  testing::AssertionResult resumes(const std::string& mode) const {
    fs::create_directory(folder / "out");
    fs::rename(folder / (mode + "_unfinished"), folder / "out/.talus-unfinished");
    return succeeds(fmt::format("run {}.toml --resume", mode));
  }

  void expect_whole_ensemble() const {
    const std::vector<test::Row> rocks = table("out/deposits.csv");
    const std::vector<test::Row> stored = table("deposits.csv");
    ASSERT_EQ(rocks.size(), 40U);
    for (std::size_t id = 0; id < 10; ++id) EXPECT_EQ(rocks[id].fields, stored.at(id).fields);
    EXPECT_GT(table("out/arrivals.csv").at(0)["rocks"], 10);
  }
};

TEST_F(Stored, ShardsMerge) {
  ASSERT_TRUE(succeeds("merge shard_0 shard_1"));
  expect_whole_ensemble();
}

TEST_F(Stored, AnEnsemblesCheckpointResumes) {
  ASSERT_TRUE(resumes("ensemble"));
  expect_whole_ensemble();
}

TEST_F(Stored, AWorldsCheckpointResumes) {
  ASSERT_TRUE(resumes("world"));
  EXPECT_EQ(table("out/trajectories.csv").at(1).fields, table("world_trajectories.csv").at(1).fields);
  ASSERT_EQ(table("out/deposits.csv").size(), 3U);
  for (const test::Row& cube : table("out/deposits.csv")) {
    EXPECT_LT(cube["runout"], 5);
    EXPECT_NEAR(cube["z"], 1.5, 1.05);
  }
}

TEST_F(Stored, ABoxsCheckpointResumes) {
  ASSERT_TRUE(resumes("box"));
  const std::string summary = read("out/summary.json");
  EXPECT_EQ(number_in(summary, "balls"), 32);
  EXPECT_LT(number_in(summary, "max_overlap"), 1e-9);
  EXPECT_NEAR(number_in(summary, "energy_start"), 32 * 1.5, 1e-9);
  // Rough balls lose energy in every hit, and were hit before the stop and after it.
  EXPECT_LT(number_in(summary, "energy_end"), 1);
  EXPECT_LT(table("out/impacts.csv").front()["t"], 6);
  EXPECT_GT(table("out/impacts.csv").back()["t"], 7);
}

}  // namespace
}  // namespace talus
