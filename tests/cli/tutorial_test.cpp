#include <gmock/gmock.h>

#include <sstream>

#include "program.hpp"

namespace talus {
namespace {

using Tutorial = test::Program;

TEST_F(Tutorial, ItsCommandsRunAndBearOutWhatItSays) {
  folder.write("road.toml", test::read_file(TALUS_SOURCE_DIR "/examples/road.toml"));
  std::istringstream page(test::read_file(TALUS_SOURCE_DIR "/docs/tutorial.md"));
  int commands = 0;
  for (std::string line; std::getline(page, line) && !line.starts_with("## On your own");) {
    if (!line.starts_with("talus ")) continue;
    ASSERT_TRUE(succeeds(line.substr(6) + (line.starts_with("talus run") ? " --set release.0.count=60" : "")))
        << line;
    ++commands;
  }
  EXPECT_EQ(commands, 7);

  const auto place = [&](const std::string& run, std::size_t row) {
    return table(run + "/arrivals.csv").at(row);
  };
  EXPECT_GT(place("bare", 0)["share"], 0.3);
  EXPECT_LT(place("wooded", 0)["frequency"], 0.8 * place("bare", 0)["frequency"]);
  const test::Row weak = place("fence/run_100", 1);
  const test::Row strong = place("fence/run_500", 1);
  EXPECT_GT(weak["broke_through"], strong["broke_through"]);
  EXPECT_GT(strong["caught"], 0.8 * strong["rocks"]);
  for (const test::Row& fence : {weak, strong}) {
    EXPECT_EQ(fence["caught"] + fence["passed_over"] + fence["broke_through"] + fence["struck_rope"] +
                  fence["struck_end"],
              fence["rocks"]);
  }
  EXPECT_EQ(strong["caught"], number_in(read("fence/run_500/summary.json"), "caught"));
  EXPECT_LT(place("fence/run_500", 0)["share"], 0.5 * place("wooded", 0)["share"]);
  EXPECT_THAT(read("fence/run_500/report.html"), testing::HasSubstr("tree_hits.tif"));
}

}  // namespace
}  // namespace talus
