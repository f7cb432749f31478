#include <fmt/format.h>
#include <gmock/gmock.h>
#include <ogrsf_frmts.h>

#include "program.hpp"
#include "support/geotiff.hpp"
#include "support/quantile.hpp"

namespace talus::test {
namespace {

using Inputs = Program;

TEST_F(Inputs, CheckDrawsThemOnOnePage) {
  for (const std::string file : {"village.toml", "village_houses.csv"})
    folder.write(file, read_file(TALUS_SOURCE_DIR "/examples/" + file));
  const std::string check = "check village.toml --set 'line.0.name=<b>road' -o ";
  ASSERT_TRUE(succeeds(check + "page.html"));
  ASSERT_TRUE(succeeds(check + "page.html"));
  EXPECT_TRUE(mentions(read("page.html"), {"whole-relief", "whole-ground", "whole-slope", R"(class="release)",
                                           R"(class="stand")", R"(class="net")", R"(class="line")",
                                           R"(class="area")", "&lt;b&gt;road", "stems"}));
  EXPECT_THAT(read("page.html"), testing::Not(testing::HasSubstr("<b>road")));
  folder.write("mine.html", "<p>mine");
  EXPECT_TRUE(refuses(check + "mine.html", {"of your own"}));
  EXPECT_TRUE(refuses(check + "village.toml", {".html"}));
}

TEST_F(Inputs, ResultsHaveACrsThatOnlyWkt2CanHold) {
  for (const auto& [crs, x, y] : {std::tuple("EPSG:6247", 92000, 109000), {"EPSG:9895", 80000, 75000}}) {
    folder.write(
        "dem.asc",
        fmt::format("ncols 3\nnrows 3\nxllcorner {}\nyllcorner {}\ncellsize 20\n5 5 5\n5 5 5\n5 5 5\n", x,
                    y));
    for (int run = 0; run < 2; ++run) {
      const Ending ending = talus(fmt::format(
          "run --dem dem.asc --release {},{} -n 2 --force --set terrain.crs={}", x + 30, y + 30, crs));
      ASSERT_EQ(ending.err, "");
    }
    EXPECT_EQ(fmt::format("EPSG:{}", GeoTiff::read(folder / "out/reach.tif").epsg), crs);
    const GDALDatasetUniquePtr layers(
        GDALDataset::Open((folder / "out/results.gpkg").c_str(), GDAL_OF_VECTOR));
    for (OGRLayer* layer : layers->GetLayers())
      EXPECT_STREQ(layer->GetSpatialRef()->GetAuthorityCode(nullptr), crs + 5);
  }
}

TEST_F(Inputs, ALayerThatWasAddedToTheResultsIsKeptEvenWithoutChecksums) {
  TALUS_NEEDS_GDAL_PROGRAMS();
  folder.write("study.toml", "terrain.generate = 'plane'\nrelease = [{ point = [9, 9], count = 2 }]\n");
  ASSERT_TRUE(succeeds("run study.toml"));
  const std::filesystem::path layers = folder / "out/results.gpkg";
  const auto written = last_write_time(layers);
  ASSERT_TRUE(run_gdal(fmt::format("ogr2ogr -update -nln notes {} {}", shell_word(layers),
                                   shell_word(folder.write("notes.csv", "a,b\n1,2\n")))));
  last_write_time(layers, written);
  remove(folder / "out/report.html");
  const std::string edited = read("out/results.gpkg");
  ASSERT_TRUE(succeeds("run study.toml --force"));
  EXPECT_TRUE(read("out/results.edited-1.gpkg") == edited);
}

class RealInput : public Program, public testing::WithParamInterface<const char*> {};

TEST_P(RealInput, BlownUpOrRoundedGivesItsOwnMedianRunout) {
  TALUS_NEEDS_DATA();
  TALUS_NEEDS_GDAL_PROGRAMS();
  const std::string clean = shell_word(data_folder() / "terrain" / GetParam() / "dem.tif");
  ASSERT_TRUE(run_gdal(fmt::format("gdal_translate -ot Int16 {0} {1} && gdalwarp -tr 1 1 {0} {2}", clean,
                                   shell_word(folder / "rounded.tif"), shell_word(folder / "blown_up.tif"))));
  const auto median_on = [&](const std::string& dem) {
    // The median of so many rocks has a standard error of up to 2%, and that of 300 one of 7%.
    folder.write("study.toml", "release = [{ slope_above = 40, count = 3000 }]\n");
    const Ending ending = talus("run study.toml --force --set terrain.dem=" + dem);
    EXPECT_EQ(ending.err.find("as_is") == std::string::npos, dem == clean) << ending.err;
    std::vector<double> runouts;
    for (const Row& row : table("out/deposits.csv")) runouts.push_back(row["runout"]);
    return sorted_quantile(runouts, 50);
  };
  const double expected = median_on(clean);
  for (const char* dem : {"rounded.tif", "blown_up.tif"})
    EXPECT_NEAR(median_on(dem), expected, 0.1 * expected) << dem;
}

INSTANTIATE_TEST_SUITE_P(Terrain, RealInput, testing::Values("tirol_kot", "tirol_gar", "trentino", "vaujany"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace talus::test
