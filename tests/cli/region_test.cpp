#include <fmt/format.h>
#include <gdal_priv.h>
#include <gmock/gmock.h>
#include <ogrsf_frmts.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "program.hpp"
#include "run/shard.hpp"
#include "support/geotiff.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;
using test::GeoTiff;

/// How often any process opens and closes a file during `work`.
std::size_t openings_and_closings(const fs::path& file, const std::function<void()>& work) {
  const int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  // Like events in a row count as one, so the closings keep the openings apart.
  EXPECT_GE(inotify_add_watch(watch, file.c_str(), IN_OPEN | IN_CLOSE), 0);
  work();
  std::vector<char> events(1 << 16);
  const ssize_t bytes = ::read(watch, events.data(), events.size());
  ::close(watch);
  return std::max<ssize_t>(bytes, 0) / sizeof(inotify_event);
}

/// A strip of 4,700 x 270 cells, with a cliff along its whole length. That is 38 sheets of the maps, and
/// rocks cross from the southern ones into the northern.
class Region : public test::Program {
 protected:
  static constexpr int columns = 4700;
  static constexpr int rows = 270;

  Region() {
    write_part("whole.tif", 0, columns);
    folder.write("foot.csv",
                 "WKT\n\"POLYGON ((2600000 1199980, 2609000 1199980, 2600000 1199960, 2600000 1199980))\"\n");
    folder.write("study.toml", R"(
[terrain]
dem = "whole.tif"
ground = "bedrock"
zones = "foot.csv"
zones_ground = "road"
[[rock]]
shape = "eota"
[[release]]
slope_above = 50
count_per_hectare = 40
rate = 5
return_period = 30
[[line]]
points = [[2600100, 1199968], [2609000, 1199968]]
[output]
trajectories = 5
)");
  }

  void write_part(const std::string& name, int west, int width) const {
    GeoTiff tile{width, rows, {2600000 + 2.0 * west, 2, 0, 1200000, 0, -2}, 2056};
    for (int row = 0; row < rows; ++row) {
      for (int column = west; column < west + width; ++column) {
        const double foot = 18 + 2 * std::sin(column / 9.0);
        tile.values.push_back(500 + 3.1 * std::clamp(row - foot, 0.0, 3.0) + 1.3 * std::min(row, 22) +
                              0.1 * std::sin(0.7 * column + row));
      }
    }
    tile.write(folder / name);
  }

  std::ptrdiff_t ground_folders() const {
    return std::ranges::count_if(fs::directory_iterator(folder.path()), [](const fs::directory_entry& entry) {
      return entry.path().filename().string().starts_with(".talus-ground");
    });
  }

  GDALDatasetUniquePtr open(const std::string& name) const {
    GDALAllRegister();
    return GDALDatasetUniquePtr(GDALDataset::Open((folder / name).c_str()));
  }
};

TEST_F(Region, TilesInLittleMemoryGiveWhatOneFileGives) {
  ASSERT_TRUE(succeeds("run study.toml -o one"));
  fs::create_directory(folder / "tiles");
  write_part("tiles/east.tif", 1001, columns - 1001);
  write_part("tiles/west.tif", 0, 1001);
  ASSERT_TRUE(succeeds("run study.toml --set terrain.dem=tiles --memory 0.0005"));
  for (const fs::path& file : fs::directory_iterator(folder / "one")) {
    if (file.extension() != ".tif" && file.extension() != ".csv" && file.extension() != ".gpkg") continue;
    EXPECT_TRUE(test::read_file(file) == test::read_file(folder / "out" / file.filename())) << file;
  }

  // The maps agree with the table, which never was in sheets.
  const GeoTiff deposits = GeoTiff::read(folder / "out/deposits.tif");
  std::vector<double> stops(deposits.values.size());
  double id = 0;
  for (const auto& rock : table("out/deposits.csv")) {
    EXPECT_EQ(rock["id"], id++);
    if (rock.text("fate") == "stopped") ++stops.at(deposits.index_at(rock["x"], rock["y"]));
  }
  EXPECT_GT(id, 300);
  EXPECT_TRUE(deposits.values == stops);
}

TEST_F(Region, ShardsEachTakeAPartOfTheMapAndMergeIntoWhatOneProcessGives) {
  // The first shard reads the terrain. The others need no file of its size, and give the same results as it
  // would.
  for (int shard = 0; shard < 3; ++shard) {
    ASSERT_TRUE(succeeds(fmt::format("run study.toml --shard {0}/3 -o part{0} --memory 0.05", shard),
                         shard > 0 ? "TMPDIR=nowhere" : ""));
  }
  EXPECT_EQ(ground_folders(), 1);
  ASSERT_TRUE(succeeds("merge part2 part0 part1 --memory 0.001"));
  EXPECT_EQ(ground_folders(), 0);
  ASSERT_TRUE(succeeds("run study.toml -o one"));
  EXPECT_TRUE(same_files("one", "out"));

  // Its chunks are the sheets that its rocks have reached, and one for their starts.
  BlockReader contents(folder / "part0/shard.maps");
  read_header(contents);
  EXPECT_THAT(read_contents(contents).chunks.size(), testing::AllOf(testing::Gt(10U), testing::Lt(20U)));

  std::string sheets = read("part1/shard.sheets");
  sheets[sheets.size() / 2] ^= 1;
  folder.write("part1/shard.sheets", sheets);
  EXPECT_TRUE(refuses("merge part0 part1 part2 -o damaged", {"part1/shard.sheets", "damaged"}));
  EXPECT_FALSE(fs::exists(folder / "damaged"));
}

TEST_F(Region, ShardsReadTheTerrainAgainOnceItHasChangedAndLeaveNothingIfItIsRefused) {
  const std::string command = "run study.toml --shard 0/40 --memory 0.05 --force";
  EXPECT_TRUE(refuses(command + " --set release.0.slope_above=89", {"no slope"}));
  ASSERT_TRUE(succeeds(command));
  const double rocks = number_in(read("out/summary.json"), "rocks");
  write_part("whole.tif", 0, 3500);
  ASSERT_TRUE(succeeds(command));
  EXPECT_LT(number_in(read("out/summary.json"), "rocks"), rocks);
}

TEST_F(Region, ARunThatIsKilledAgainAndAgainGivesTheSameFiles) {
  const std::string command =
      "run study.toml --set release.0.count_per_hectare=150 --set output.polygon_limit=0";
  for (int life = 1; life <= 2; ++life) {
    const pid_t process = start(command + " --resume --memory 0.001 --checkpoint-interval 0.02");
    wait_for_file(fmt::format("out/.talus-unfinished/outcomes.{}", 3 * life));
    kill(process, SIGKILL);
    wait_for(process);
  }
  ASSERT_TRUE(succeeds(command + " --resume"));
  ASSERT_TRUE(succeeds(command + " -o one"));
  EXPECT_TRUE(same_files("one", "out"));
}

TEST_F(Region, ThreeRanksGiveWhatOneProcessGives) {
  if (std::string_view(TALUS_MPIRUN).empty()) GTEST_SKIP() << "this build has no MPI";
  ASSERT_TRUE(succeeds("run study.toml --checkpoint-interval 0.1 --memory 0.05", test::three_ranks));
  EXPECT_EQ(ground_folders(), 0);
  ASSERT_TRUE(succeeds("run study.toml -o one"));
  EXPECT_TRUE(same_files("one", "out"));
}

TEST_F(Region, OneProcessReadsASourceRasterForAllShards) {
  GeoTiff sources{columns, 40, {2600001, 2, 0, 1200000, 0, -2}, 2056};
  for (int i = 0; i < columns * 40; ++i) sources.values.push_back(i % 7);
  sources.write(folder / "sources.tif");
  const std::string command =
      "run study.toml --set release.0.file=sources.tif --set release.0.weighted=true --set "
      "output.polygon_limit=0";
  ASSERT_TRUE(succeeds(command + " -o one"));
  ASSERT_TRUE(succeeds(command + " --shard 0/2 -o part0 --memory 0.05"));
  // With its size and date kept, a raster without sources shows whether the second shard reads it.
  const std::string bytes = read("sources.tif");
  const auto date = fs::last_write_time(folder / "sources.tif");
  std::ranges::fill(sources.values, 0);
  sources.write(folder / "sources.tif");
  fs::resize_file(folder / "sources.tif", bytes.size());
  fs::last_write_time(folder / "sources.tif", date);
  ASSERT_TRUE(succeeds(command + " --shard 1/2 -o part1 --memory 0.05"));

  const std::string ranks = std::string_view(TALUS_MPIRUN).empty() ? "" : test::three_ranks;
  EXPECT_NE(talus("merge part0 part1 --memory 0.05", ranks).status, 0);
  folder.write("sources.tif", bytes);
  ASSERT_TRUE(succeeds("merge part0 part1 --memory 0.05", ranks));
  EXPECT_EQ(ground_folders(), 0);
  EXPECT_TRUE(same_files("one", "out"));
}

TEST_F(Region, OneRankReadsTheGroundForAllOfAMerge) {
  if (std::string_view(TALUS_MPIRUN).empty()) GTEST_SKIP() << "this build has no MPI";
  ASSERT_TRUE(succeeds("run study.toml --set output.polygon_limit=0 --shard 0/1 -o part"));
  // Every rank looks at the terrain's header, so the zones show who reads the ground.
  const auto uses_of_zones = [&](const std::string& ranks) {
    return openings_and_closings(folder / "foot.csv",
                                 [&] { EXPECT_TRUE(succeeds("merge part --force --memory 0.05", ranks)); });
  };
  const std::size_t alone = uses_of_zones("");
  EXPECT_GT(alone, 0U);
  EXPECT_EQ(uses_of_zones(test::three_ranks), alone);
}

TEST_F(Region, MapsAreCloudOptimisedAndNoOverviewHidesAValue) {
  const test::Ending ending = talus("run study.toml --set output.polygon_limit=100");
  EXPECT_TRUE(test::mentions(ending.err, {"rasters only"}));
  const GDALDatasetUniquePtr map = open("out/energy_max.tif");
  EXPECT_STREQ(map->GetMetadataItem("LAYOUT", "IMAGE_STRUCTURE"), "COG");
  GDALRasterBand& band = *map->GetRasterBand(1);
  ASSERT_EQ(band.GetOverviewCount(), 5);
  const std::vector<double> cells = GeoTiff::read(folder / "out/energy_max.tif").values;
  for (int level = 1; level <= 5; ++level) {
    GDALRasterBand& overview = *band.GetOverview(level - 1);
    const int width = overview.GetXSize();
    const int height = overview.GetYSize();
    std::vector<double> expected(static_cast<std::size_t>(width) * height, -9999);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      double& pixel = expected.at((i / columns >> level) * width + (i % columns >> level));
      pixel = std::max(pixel, cells[i]);
    }
    std::vector<double> pixels(expected.size());
    ASSERT_EQ(
        overview.RasterIO(GF_Read, 0, 0, width, height, pixels.data(), width, height, GDT_Float64, 0, 0),
        CE_None);
    EXPECT_TRUE(pixels == expected) << level;
  }
  EXPECT_EQ(open("out/results.gpkg")->GetLayerByName("danger"), nullptr);
}

TEST_F(Region, TheTablesCanListOnlyTheKeptRocks) {
  const std::string command = "run study.toml --set output.polygon_limit=0";
  ASSERT_TRUE(succeeds(command + " -o all"));
  ASSERT_TRUE(succeeds(command + " --set output.every_rock=false"));
  EXPECT_EQ(table("out/deposits.csv").size(), 5U);
  EXPECT_THAT(read("all/deposits.csv"), testing::StartsWith(read("out/deposits.csv")));
  EXPECT_THAT(read("all/crossings.csv"), testing::StartsWith(read("out/crossings.csv")));
  EXPECT_EQ(open("out/results.gpkg")->GetLayerByName("deposits")->GetFeatureCount(), 5);
  for (const std::string name : {"arrivals.csv", "deposits.tif", "danger.tif"})
    EXPECT_TRUE(read("out/" + name) == read("all/" + name)) << name;
  EXPECT_TRUE(succeeds("rerun out 200"));
}

TEST_F(Region, ALackOfTemporarySpaceAndABadBudgetAreNamed) {
  const test::Ending ending = talus("run study.toml --memory 0.01", "TMPDIR=nowhere");
  EXPECT_EQ(ending.status, 1);
  EXPECT_TRUE(test::mentions(ending.err, {"nowhere", "TMPDIR"}));
  EXPECT_TRUE(refuses("run study.toml --memory 0", {"--memory", "above 0"}));
}

}  // namespace
}  // namespace talus
