#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "program.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;
using test::Ending;
using test::mentions;

class ManyMachines : public test::Program {
 protected:
  ManyMachines() {
    folder.write("rock.pts", "0 0 0\n1 0 0\n0 1 0\n0 0 1\n1 1 1\n");
    folder.write("study.toml", R"(
[terrain]
generate = "mountain"
size = [300, 200]
cell = 4
[[rock]]
mesh = "rock.pts"
volume = [0.5, 2]
[[release]]
slope_above = 45
count = 150
rate = 0.1
[[release]]
point = [60, 100]
count = 53
rate = 3
[[line]]
points = [[62, 0], [62, 200]]
[output]
trajectories = 10
)");
  }

  void expect_as_one_process(const std::string& settings = "") const {
    const Ending one = talus("run study.toml -o one " + settings);
    EXPECT_THAT(one.out, testing::ContainsRegex(": [1-9][0-9]* arrived")) << one.err;
    EXPECT_TRUE(same_files("one", "out"));
  }
};

TEST_F(ManyMachines, SevenShardsMergeIntoWhatOneProcessGives) {
  for (int shard = 0; shard < 7; ++shard) {
    ASSERT_TRUE(succeeds(fmt::format("run study.toml --shard {0}/7 -o part{0}", shard)));
  }
  ASSERT_TRUE(succeeds("merge part3 part0 part1 part6 part2 part4 part5"));
  expect_as_one_process();
}

TEST_F(ManyMachines, MergingNamesWhatIsWrong) {
  const std::string run = "run study.toml --set release.0.count=1 --set release.1.count=1";
  for (int shard = 0; shard < 3; ++shard)
    ASSERT_TRUE(succeeds(fmt::format("{0} --shard {1}/3 -o part{1}", run, shard)));
  ASSERT_TRUE(succeeds(run + " --shard 1/3 --set seed=5 -o seeded"));
  ASSERT_TRUE(succeeds(run + " --shard 1/2 -o half"));
  fs::copy(folder / "part1", folder / "copy");
  fs::copy(folder / "part1", folder / "cut");
  fs::resize_file(folder / "cut/shard.outcomes", fs::file_size(folder / "cut/shard.outcomes") - 1);
  fs::create_directories(folder / "running/.talus-unfinished");

  const std::vector<std::pair<std::string, test::Phrases>> cases = {
      {"merge part0 part2", {"missing: 1/3"}},
      {"merge part0 part1 part2 copy", {"part1 and copy", "1/3"}},
      {"merge seeded part0 part2", {"error: seeded", "another run", "seed is 5 and not 1"}},
      {"merge part0 half part2", {"error: half", "one of 2 shards"}},
      {"merge part0 cut part2", {"cut/shard.outcomes", "cut short"}},
      {"merge part0 running part2", {"running", "unfinished"}},
      {"merge part0 nowhere", {"nowhere"}},
      {"merge part0 part1 part2 -o part1 --force", {"one of the shards"}},
      {"merge part0 part1 part2 --scenario study.toml", {"release.0.count is 150 and not 1"}},
      {run + " --shard 3/3", {"--shard 3/3", "from 0"}},
      {run + " --shard 0/3 -o part1 --resume", {"shard 1/3"}}};
  for (const auto& [arguments, phrases] : cases) EXPECT_TRUE(refuses(arguments, phrases)) << arguments;

  fs::create_directory(folder / "moved");
  for (const char* name : {"rock.pts", "study.toml"}) fs::rename(folder / name, folder / "moved" / name);
  EXPECT_TRUE(refuses("merge part0 part1 part2", {"rock.pts", "--scenario"}));
  EXPECT_TRUE(succeeds(
      "merge part0 part1 part2 --scenario moved/study.toml --set release.0.count=1 --set release.1.count=1"));
  EXPECT_EQ(table("out/deposits.csv").size(), 2U);
}

class Mpi : public ManyMachines {
 protected:
  void SetUp() override {
    if (std::string_view(TALUS_MPIRUN).empty()) GTEST_SKIP() << "this build has no MPI";
  }

  std::string mpirun = test::three_ranks;
};

TEST_F(Mpi, ThreeRanksGiveWhatOneProcessGives) {
  const Ending ending = talus("run study.toml", mpirun);
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_TRUE(mentions(ending.out, {"203 rocks"}));
  EXPECT_EQ(ending.out.find("report.html"), ending.out.rfind("report.html")) << ending.out;
  expect_as_one_process();
}

TEST_F(Mpi, AKilledJobIsResumedOnOtherMachines) {
  const std::string more = "--set release.0.count=600";
  const pid_t job = start("run study.toml --checkpoint-interval 0.05 " + more, mpirun);
  wait_for_file("out/.talus-unfinished/checkpoint");
  kill(job, SIGTERM);
  wait_for(job);
  ASSERT_TRUE(succeeds("run study.toml --resume " + more));
  expect_as_one_process(more);
}

TEST_F(Mpi, BadInputGetsOneMessage) {
  const Ending ending = talus("run study.toml --set rock.0.mesh=lost.obj", mpirun);
  EXPECT_EQ(ending.status, 2);
  EXPECT_TRUE(mentions(ending.err, {"error: ", "lost.obj"}));
  EXPECT_EQ(ending.err.find("error: "), ending.err.rfind("error: ")) << ending.err;
  EXPECT_TRUE(
      mentions(talus("run study.toml --checkpoint-interval=-1", mpirun).err, {"must not be negative"}));
}

TEST_F(Mpi, RanksThatDoNotShareTheFolderAreRefused) {
  const std::string apart =
      mpirun + R"( sh -c 'mkdir -p $OMPI_COMM_WORLD_RANK && cd $OMPI_COMM_WORLD_RANK && exec "$0" "$@"')";
  EXPECT_TRUE(mentions(talus("run ../study.toml", apart).err, {"must see the folder", "rank 1"}));
}

TEST_F(Mpi, TheRanksOfAMergeShareTheWritingOfTheMaps) {
  for (int shard = 0; shard < 2; ++shard)
    ASSERT_TRUE(succeeds(fmt::format("run study.toml --shard {0}/2 -o part{0}", shard)));
  const Ending lacking = talus("merge part0", mpirun);
  EXPECT_TRUE(mentions(lacking.err, {"missing: 1/2"}));
  EXPECT_EQ(lacking.err.find("error: "), lacking.err.rfind("error: ")) << lacking.err;

  // The files of the last rank are told apart by their permissions.
  const std::string marked = mpirun + R"( sh -c 'umask 0$((OMPI_COMM_WORLD_RANK / 2 * 7))7; exec "$0" "$@"')";
  ASSERT_TRUE(succeeds("merge part0 part1", marked));
  std::set<fs::perms> writers;
  for (const fs::directory_entry& file : fs::directory_iterator(folder / "out")) {
    if (file.path().extension() == ".tif") writers.insert(file.status().permissions());
  }
  EXPECT_EQ(writers.size(), 2U);
  expect_as_one_process();
}

TEST_F(Mpi, RanksWithOutputsOfTheirOwnEachWriteThem) {
  const std::string each = mpirun + R"( sh -c 'exec "$0" $(echo "$@" | sed s/RANK/$OMPI_COMM_WORLD_RANK/g)')";
  ASSERT_TRUE(succeeds("run study.toml --shard RANK/3 -o partRANK", each));
  ASSERT_TRUE(succeeds("merge part0 part1 part2", mpirun));
  expect_as_one_process();
  ASSERT_TRUE(succeeds("rerun out RANK", each));
  for (const char* name : {"rock_0", "rock_1", "rock_2"})
    EXPECT_TRUE(fs::exists(folder / name / "report.html")) << name;
}

}  // namespace
}  // namespace talus
