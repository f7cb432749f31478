#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <random>
#include <vector>

#include "program.hpp"
#include "talus/study.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;
using test::Ending;
using test::mentions;

/// It uses every feature that writes a result.
constexpr const char* ensemble = R"(
terrain = { generate = "mountain", size = [300, 200], cell = 4 }
rock = [{ name = "small", volume = [0.2, 1] }, { name = "large", shape = "eota", volume = 3, breaks = true, strength = 100, min_fragment = 0.3 }]
release = [{ slope_above = 45, count = 120, rate = 0.1, rock = "small", return_period = 30 },
           { slope_above = 45, count = 80, rate = 0.01, rock = "large", return_period = 300 }]
forest = [{ points = [[0, 0], [300, 0], [300, 150], [0, 150]], stems_per_hectare = 500, dbh = 0.2, shrub_drag = 20 }]
barrier = [{ points = [[70, 0], [70, 100]], height = 4, capacity = 100 },
           { kind = "dam", points = [[75, 100], [75, 150]], height = 3 },
           { kind = "ditch", points = [[75, 150], [75, 200]], depth = 2 }]
line = [{ points = [[62, 0], [62, 200]], traffic = 1000 }]
area = [{ points = [[85, 20], [120, 20], [120, 180], [85, 180]], people = 4 }]
output.trajectories = 20
)";

constexpr const char* box = R"(
[simulation]
mode = "box"
duration = 150
[box]
count = 500
radius = [0.3, 0.5]
restitution = 0.999
tangential_restitution = 0.5
[output]
trajectories = 3
interval = 7
frames = 4
)";

const std::string world = std::string(test::brisk_erosion) + R"(
[simulation]
mode = "world"
duration = 6
[terrain]
generate = "mountain"
size = [120, 80]
cell = 2
[[terrain.change]]
start = 1
end = 4.5
centre = [40, 40]
radius = 15
lift = 1
[[rock]]
collision = "hull"
[[release]]
point = [45, 40]
height = 3
count = 8
[[line]]
points = [[47, 0], [47, 80]]
[[forest]]
points = [[40, 0], [120, 0], [120, 80], [40, 80]]
stems_per_hectare = 900
dbh = 0.15
[[barrier]]
points = [[49, 0], [49, 80]]
height = 3
capacity = 10
[output]
terrain_interval = 2
)";

/// Its events run side by side, and its blocks break and load a net together.
constexpr const char* collapse = R"(
simulation = { mode = "world", duration = 3, events = 3 }
terrain = { generate = "plane", size = [60, 30], cell = 2, slope = 55, ground = "bedrock" }
rock = [{ breaks = true, strength = 3, min_fragment = 0.3 }]
release = [{ file = "scar.csv", volume = 30, count = 8, rate = 0.001 }]
barrier = [{ points = [[14, 0], [14, 30]], height = 9, capacity = 300 }]
line = [{ points = [[16, 0], [16, 30]], traffic = 100 }]
)";

/// The parameter is a scenario that takes a good part of a second.
class Resume : public test::Program, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    folder.write("study.toml", GetParam());
    folder.write("scar.csv", "WKT\n\"POLYGON((5 11,11 11,11 19,5 19,5 11))\"\n");
  }

  void expect_as_unbroken() const {
    ASSERT_TRUE(succeeds("run study.toml -o unbroken"));
    EXPECT_TRUE(same_files("unbroken", "out"));
    EXPECT_FALSE(fs::exists(folder / "out/.talus-unfinished"));
  }

  /// Stops the run once this share of it is done. Returns the share with which it began.
  double run_until(double share) const {
    std::atomic<bool> stop = false;
    double first = 0;
    RunOptions options{.output = folder / "out", .resume = true, .stop = &stop};
    options.on_progress = [&](const Progress& progress) {
      const double done = static_cast<double>(progress.done) / static_cast<double>(progress.total);
      if (first == 0) first = done;
      if (done >= share) stop = true;
    };
    EXPECT_THROW(run(read_scenario(folder / "study.toml"), options), Interrupted);
    return first;
  }
};

TEST_P(Resume, SaysHowFarTheMapsAreWritten) {
  const Scenario scenario = read_scenario(folder / "study.toml");
  std::vector<double> shares;
  run(scenario,
      {.output = folder / "out", .threads = 2, .on_writing = [&](double share) { shares.push_back(share); }});
  ASSERT_EQ(shares.empty(), scenario.simulation.mode == Mode::box);
  if (shares.empty()) return;
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_LE(shares.front(), 0.5);
  EXPECT_EQ(shares.back(), 1);
}

TEST_P(Resume, KeepsAllWorkWhenStopped) {
  EXPECT_LT(run_until(0.3), 0.3);
  EXPECT_FALSE(fs::exists(folder / "out/summary.json"));
  EXPECT_GE(run_until(0.6), 0.3);

  EXPECT_TRUE(refuses("run study.toml", {"unfinished", "--resume"}));
  EXPECT_TRUE(refuses("run study.toml --resume --set seed=2", {"seed is 2 and not 1"}));
  ASSERT_TRUE(succeeds("run study.toml --resume --threads 3"));
  expect_as_unbroken();

  const auto finished = contents();
  EXPECT_TRUE(succeeds("run study.toml --resume"));
  EXPECT_TRUE(contents() == finished);
  EXPECT_TRUE(refuses("run study.toml --resume --set seed=2", {"finished", "seed is 2 and not 1"}));
}

TEST_P(Resume, SurvivesBeingKilledAtRandomMoments) {
  const std::string command = "run study.toml --resume --checkpoint-interval 0.02";
  pid_t process = start(command);
  wait_for_file("out/.talus-unfinished/checkpoint");
  std::mt19937 random(7);
  int kills = 0;
  for (; kill(process, SIGKILL) == 0; ++kills) {
    const Ending ending = wait_for(process);
    if (ending.status == 0) break;
    ASSERT_EQ(ending.status, -SIGKILL) << ending.err;
    process = start(command);
    usleep(static_cast<useconds_t>(random() % (200'000 + 40'000 * kills)));
  }
  EXPECT_GT(kills, 0);
  expect_as_unbroken();
}

TEST_P(Resume, GoesOnAfterAFullDisk) {
  run_until(0.3);
  const std::uintmax_t checkpoint = fs::file_size(folder / "out/.talus-unfinished/checkpoint");
  const Ending ending = talus("run study.toml --resume --checkpoint-interval 0",
                              fmt::format("prlimit --fsize={}", checkpoint / 2));
  EXPECT_EQ(ending.status, 1);
  EXPECT_TRUE(mentions(ending.err, {"cannot be written"}));
  EXPECT_FALSE(fs::exists(folder / "out/summary.json"));
  EXPECT_GE(run_until(0.4), 0.3);
  ASSERT_TRUE(succeeds("run study.toml --resume"));
  expect_as_unbroken();
}

INSTANTIATE_TEST_SUITE_P(Ensemble, Resume, testing::Values(ensemble), [](const auto&) { return "Rocks"; });
INSTANTIATE_TEST_SUITE_P(World, Resume, testing::Values(world), [](const auto&) { return "Rocks"; });
INSTANTIATE_TEST_SUITE_P(Collapse, Resume, testing::Values(collapse), [](const auto&) { return "Events"; });
INSTANTIATE_TEST_SUITE_P(Box, Resume, testing::Values(box), [](const auto&) { return "Balls"; });

class Unfinished : public test::Program {
 protected:
  Unfinished() {
    folder.write("dem.asc", header + "5 5 5\n5 5 5\n5 5 5\n");
    folder.write("study.toml", "[terrain]\ndem = \"dem.asc\"\n[[release]]\npoint = [15, 15]\ncount = 4e9\n");
  }

  std::string header = "ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\n";
  std::string checkpoint = "out/.talus-unfinished/checkpoint";
};

TEST_F(Unfinished, RunIsGuardedAgainstASecondOneAndAgainstChangedOrDamagedFiles) {
  const pid_t process = start("run study.toml --threads 1 --checkpoint-interval 0.05");
  wait_for_file(checkpoint);
  const Ending second = talus("run study.toml --resume");
  EXPECT_EQ(second.status, 2);
  EXPECT_TRUE(mentions(second.err, {"another run"}));
  kill(process, SIGINT);
  EXPECT_EQ(wait_for(process).status, 130);

  EXPECT_TRUE(refuses("run study.toml --resume --shard 0/2", {"--shard"}));
  std::string saved = read(checkpoint);
  saved[saved.size() / 2] ^= 1;
  folder.write(checkpoint, saved);
  const Ending damaged = talus("run study.toml --resume");
  EXPECT_EQ(damaged.status, 2);
  EXPECT_TRUE(mentions(damaged.err, {"checkpoint", "damaged"}));

  folder.write("dem.asc", header + "5 5 5\n5 6 5\n5 5 5\n");
  EXPECT_TRUE(refuses("run study.toml --resume", {"content of terrain.dem"}));
  EXPECT_TRUE(succeeds("run study.toml --force --set release.0.count=2"));
}

TEST_F(Unfinished, ResultsThatWereHalfMovedIntoPlaceAreMadeWhole) {
  const std::string command = "run study.toml --set release.0.count=5";
  ASSERT_TRUE(succeeds(command + " -o unbroken"));
  std::atomic<bool> stop = true;
  EXPECT_THROW(run(read_scenario(folder / "study.toml", {"release.0.count=5"}),
                   {.output = folder / "out", .stop = &stop}),
               Interrupted);
  fs::copy(folder / "unbroken", folder / "out/.talus-unfinished/ready", fs::copy_options::recursive);
  fs::rename(folder / "out/.talus-unfinished/ready/deposits.csv", folder / "out/deposits.csv");
  const Ending ending = talus(command + " --resume");
  EXPECT_TRUE(mentions(ending.out, {"5 rocks"})) << ending.err;
  EXPECT_TRUE(same_files("unbroken", "out"));
  EXPECT_EQ(read("out/summary.json"), read("unbroken/summary.json"));
}

}  // namespace
}  // namespace talus
