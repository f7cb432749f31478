#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <numbers>

#include "program.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;
using test::mentions;
using test::Row;

class BoxRun : public test::Program {
 protected:
  BoxRun() {
    folder.write("gas.toml", R"(
[simulation]
mode = "box"
duration = 5
[box]
count = 500
boundary = "periodic"
)");
    folder.write("busy.toml", R"(
seed = 7
[simulation]
mode = "box"
duration = 12
gravity = 0.5
[box]
count = 200
radius = [0.1, 0.6]
packing = 0.25
boundary = ["periodic", "walls", "walls"]
rotational_temperature = 1
restitution = 0.99
tangential_restitution = 0.95
[output]
trajectories = 20
frames = 4
)");
    folder.write("pair.toml", R"(
[simulation]
mode = "box"
duration = 2.25
[box]
size = [10, 4, 4]
radius = 1
[[box.ball]]
position = [2, 2, 2]
velocity = [2, 0, 0]
spin = [0, 0, 1]
mass = 3
[[box.ball]]
position = [6, 2, 2]
mass = 1
[output]
interval = 0.5
)");
  }

  double summary(const std::string& key, const std::string& run = "out") const {
    return number_in(read(run + "/summary.json"), key);
  }

  std::vector<std::string> names_in(const std::string& run) const {
    std::vector<std::string> names;
    for (const fs::path& file : fs::directory_iterator(folder / run))
      names.push_back(file.filename().string());
    std::ranges::sort(names);
    return names;
  }

  /// The results that differ, but for the timing and the files that quote the scenario.
  std::vector<std::string> differences(const std::string& one, const std::string& other) const {
    const auto bytes = [&](const std::string& run, const std::string& name) {
      std::string text = read((fs::path(run) / name).string());
      const std::size_t timing = text.find("\"compute_seconds\"");
      return timing == std::string::npos ? text : text.erase(timing, text.find('\n', timing) - timing);
    };
    std::vector<std::string> names = names_in(one);
    EXPECT_EQ(names, names_in(other));
    std::erase_if(names, [&](const std::string& name) {
      return name == "report.html" || name == "scenario.toml" || bytes(one, name) == bytes(other, name);
    });
    return names;
  }
};

TEST_F(BoxRun, WritesWhatAResearcherReads) {
  const test::Ending ending = talus("run gas.toml --set simulation.duration=40 --set output.trajectories=0");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_EQ(ending.err, "");
  EXPECT_TRUE(mentions(ending.out, {"500 balls", "collisions", "out/report.html"}));
  EXPECT_THAT(names_in("out"),
              testing::ElementsAre("final.xyz", "history.csv", "impacts.csv", "pair_distribution.csv",
                                   "report.html", "scenario.toml", "summary.json", "trajectories.csv"));
  EXPECT_EQ(summary("balls"), 500);
  EXPECT_EQ(summary("wall_collisions"), 0);
  EXPECT_EQ(summary("simulated_seconds"), 40);
  EXPECT_GT(summary("compute_seconds"), 0);
  EXPECT_NEAR(summary("compressibility"), 3.97, 0.04);
  EXPECT_NEAR(summary("energy_start"), 750, 1e-10);
  EXPECT_NEAR(summary("energy_end"), 750, 1e-10);
  EXPECT_LT(summary("max_overlap"), 1e-12);

  const std::vector<Row> history = table("out/history.csv");
  ASSERT_EQ(history.size(), 201);
  EXPECT_EQ(history[0].text("pressure"), "");
  double pressure = 0;
  double rate = 0;
  for (std::size_t k = 1; k < history.size(); ++k) {
    EXPECT_NEAR(history[k]["temperature"], 1, 1e-12);
    pressure += history[k]["pressure"] / 200;
    rate += history[k]["collision_rate"] / 200;
  }
  EXPECT_NEAR(pressure, summary("compressibility") * 0.3 * 6 / std::numbers::pi, 1e-10);
  EXPECT_NEAR(rate, 2 * summary("collisions") / 500 / 40, 1e-10);

  const std::vector<Row> pairs = table("out/pair_distribution.csv");
  EXPECT_EQ(pairs.at(39)["g"], 0);
  EXPECT_DOUBLE_EQ(pairs.at(40)["r"], 1.0125);
  EXPECT_NEAR(1.5 * pairs.at(40)["g"] - 0.5 * pairs.at(41)["g"], 2.478, 0.08);
}

TEST_F(BoxRun, TablesFollowListedBalls) {
  ASSERT_TRUE(succeeds("run pair.toml"));
  EXPECT_EQ(read("out/impacts.csv"),
            "id,other,t,x,y,z,nx,ny,nz,impulse,energy_before,energy_after\n"
            "0,1,1,5,2,2,-1,0,0,3,6.6,2.1\n"
            "1,0,1,5,2,2,1,0,0,3,0,4.5\n"
            "1,wall,2,10,2,2,-1,0,0,6,4.5,4.5\n");
  const std::vector<Row> samples = table("out/trajectories.csv");
  ASSERT_EQ(samples.size(), 12);
  const Row& last = samples[10];
  EXPECT_EQ(last["id"], 0);
  EXPECT_EQ(last["t"], 2.25);
  EXPECT_DOUBLE_EQ(last["x"], 5.25);
  EXPECT_DOUBLE_EQ(last["qz"], std::sin(2.25 / 2));
  EXPECT_DOUBLE_EQ(last["energy"], 2.1);
  EXPECT_EQ(last["height"], 2);

  ASSERT_TRUE(succeeds("run pair.toml --set output.trajectories=1 -o one"));
  EXPECT_EQ(table("one/impacts.csv").size(), 1);
  EXPECT_EQ(table("one/trajectories.csv").size(), 6);
}

TEST_F(BoxRun, GivesTheSameBytesAtAnyIntervalOnAnyCpuAndFromItsOwnScenario) {
  ASSERT_TRUE(succeeds("run busy.toml"));
  ASSERT_GT(summary("collisions"), 10000);
  ASSERT_TRUE(succeeds("run busy.toml --set output.interval=0.0371 -o fine"));
  ASSERT_TRUE(succeeds("run busy.toml --set output.interval=100 -o coarse"));
  EXPECT_THAT(differences("out", "fine"), testing::ElementsAre("trajectories.csv"));
  EXPECT_THAT(differences("out", "coarse"), testing::ElementsAre("trajectories.csv"));
  EXPECT_EQ(table("coarse/trajectories.csv").back().fields, table("out/trajectories.csv").back().fields);

  ASSERT_TRUE(
      succeeds("run busy.toml -o plain", "TALUS_SIMD=scalar GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA"));
  EXPECT_THAT(differences("out", "plain"), testing::IsEmpty());
  ASSERT_TRUE(succeeds("run out/scenario.toml -o again"));
  EXPECT_THAT(differences("out", "again"), testing::IsEmpty());
  ASSERT_TRUE(succeeds("run pair.toml -o listed"));
  ASSERT_TRUE(succeeds("run listed/scenario.toml -o relisted"));
  EXPECT_THAT(differences("listed", "relisted"), testing::IsEmpty());
}

TEST_F(BoxRun, GoesOnFromItsLastFrame) {
  ASSERT_TRUE(succeeds("run busy.toml"));
  const std::string frames = read("out/frames.xyz");
  EXPECT_TRUE(mentions(frames, {"Time=0 ", "Time=4 ", "Time=8 ", "pbc=\"T F F\""}));
  EXPECT_TRUE(frames.ends_with(read("out/final.xyz")));

  folder.write("more.toml",
               "simulation = { mode = 'box', duration = 1, gravity = 0.5 }\nbox.start = 'out/final.xyz'");
  ASSERT_TRUE(succeeds("run more.toml -o more"));
  EXPECT_EQ(summary("energy_start", "more"), summary("energy_end"));
  EXPECT_TRUE(mentions(read("more/summary.json"), {"box.start", "final.xyz", "sha256"}));
  ASSERT_TRUE(succeeds("run more/scenario.toml -o again"));
  EXPECT_THAT(differences("more", "again"), testing::IsEmpty());
  EXPECT_TRUE(refuses("run more.toml --force", {"final.xyz", "the input box.start"}));
}

TEST_F(BoxRun, ReplacesOnlyEarlierResultsAndOnlyWhenForced) {
  ASSERT_TRUE(succeeds("run busy.toml --set simulation.duration=1"));
  EXPECT_TRUE(refuses("run pair.toml", {"earlier results", "--force"}));
  ASSERT_TRUE(succeeds("run pair.toml --force"));
  EXPECT_FALSE(fs::exists(folder / "out/frames.xyz"));
  fs::create_directory(folder / "mine");
  folder.write("mine/final.xyz", "precious");
  EXPECT_TRUE(refuses("run pair.toml -o mine --force", {"final.xyz", "your own"}));
}

TEST_F(BoxRun, TakesAnEnsemblesPlaceAndGivesItBack) {
  const std::string ensemble =
      "run --force " + test::shell_word(TALUS_SOURCE_DIR "/examples/bouncing_ball.toml");
  ASSERT_TRUE(succeeds(ensemble));
  ASSERT_TRUE(succeeds("run pair.toml --force"));
  for (const char* name : {"out/deposits.csv", "out/reach.tif", "out/rocks"}) {
    EXPECT_FALSE(fs::exists(folder / name)) << name;
  }
  ASSERT_TRUE(succeeds(ensemble));
  EXPECT_FALSE(fs::exists(folder / "out/final.xyz"));
  EXPECT_FALSE(fs::exists(folder / "out/history.csv"));

  folder.write("out/history.csv", "precious");
  ASSERT_TRUE(succeeds(ensemble));
  EXPECT_TRUE(refuses("run pair.toml --force", {"history.csv", "your own"}));
  EXPECT_EQ(read("out/history.csv"), "precious");
}

TEST_F(BoxRun, ChecksWithoutRunning) {
  const auto before = contents();
  const test::Ending ending = talus("check pair.toml --set box.temperature=3 --set box.restitution=0.5");
  EXPECT_EQ(ending.status, 0);
  EXPECT_TRUE(mentions(ending.out, {"10 x 4 x 4 m, between walls", "2, of radius 1 m and mass 1 to 3 kg",
                                    "restitution 0.5", "Gravity   none"}));
  EXPECT_TRUE(mentions(ending.err, {"warning", "temperature", "not used"}));
  EXPECT_TRUE(contents() == before);
}

TEST_F(BoxRun, RefusesBadInputByNameAndId) {
  folder.write("touching.xyz", "2\nLattice=\"9 0 0 0 9 0 0 0 9\"\nX 1 1 1\nX 1 1 1.5\n");
  const std::vector<std::pair<std::string, test::Phrases>> cases = {
      {"pair.toml --set box.ball.1.position=3,2,2", {"pair.toml:5", "Balls 0 and 1 overlap by 1 m"}},
      {"pair.toml --set box.ball.1.position=6,2,3.5", {"Ball 1 lies outside", "z = 3.5"}},
      {"pair.toml --set box.ball.1.radius=3", {"Ball 1 cannot fit"}},
      {"pair.toml --set box.ball.2.mass=1", {"box.ball.2", "needs a position"}},
      {"pair.toml --set box.ball.0.mass=0", {"box.ball.0.mass", "greater than 0"}},
      {"pair.toml --set box.count=5", {"box.count", "listed"}},
      {"pair.toml --set box.size=", {"needs a size"}},
      {"gas.toml --set box.packing=0.8", {"Balls 0 and", "cannot fit"}},
      {"gas.toml --set box.count=0", {"box.count", "greater than 0"}},
      {"gas.toml --set box.count= --set box.start=touching.xyz", {"box.start", "Balls 0 and 1 overlap"}},
      {"gas.toml --set box.count= --set box.start=lost.xyz", {"box.start", "lost.xyz", "no such file"}},
      {"gas.toml --set box.start=randon", {"Did you mean \"random\"?"}},
      {"gas.toml --set box.boundary=wall", {"Did you mean \"walls\"?"}},
      {"gas.toml --set box.radius=1,2,3", {"box.radius", "list of 2"}},
      {"gas.toml --set box.radius=2,1", {"box.radius", "smaller radius first"}},
      {"gas.toml --set box.restitution=2", {"box.restitution", "from 0 to 1"}},
      {"gas.toml --set box.temprature=2", {"nearest is \"temperature\""}},
      {"busy.toml --set box.size=9,9,9", {"both packing and size"}},
      {"gas.toml --set simulation.gravity=9.81", {"simulation.gravity", "needs a floor"}},
      {"gas.toml --set output.frames=1", {"output.frames", "final.xyz"}},
      {"gas.toml --set terrain.generate=plane", {"terrain", "only to mode = \"ensemble\""}},
      {"gas.toml --set simulation.mode=", {"gas.toml:5: box", "only to mode = \"box\""}},
  };
  for (const auto& [arguments, phrases] : cases)
    EXPECT_TRUE(refuses("run " + arguments, phrases)) << arguments;
  EXPECT_TRUE(refuses("check " + cases[0].first, cases[0].second));
}

TEST_F(BoxRun, TheExamplesDoWhatTheirFilesSay) {
  const auto run = [&](const std::string& name, const std::string& more = "") {
    return succeeds("run --force " + test::shell_word(TALUS_SOURCE_DIR "/examples/" + name + ".toml") + more);
  };
  ASSERT_TRUE(run("newtons_cradle"));
  for (const Row& sample : table("out/trajectories.csv")) {
    if (sample["id"] > 0 && sample["id"] < 4) {
      ASSERT_NEAR(sample["x"], 3.5 + sample["id"], 1e-12);
    }
  }
  EXPECT_EQ(summary("wall_collisions"), 4);

  ASSERT_TRUE(run("spinning_balls"));
  double share = 0;
  for (const Row& moment : table("out/history.csv")) {
    if (moment["t"] > 15) share += 1.5 * 36 * moment["temperature"] / summary("energy_start") / 100;
  }
  EXPECT_NEAR(share, 0.5, 0.05);

  // In a cluster a ball has more neighbours at any short distance than it would in an even gas.
  ASSERT_TRUE(run("cooling_gas", " --set output.frames=0"));
  EXPECT_GT(table("out/pair_distribution.csv").back()["g"], 2);
}

}  // namespace
}  // namespace talus
