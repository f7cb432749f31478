#include "load/dem.hpp"

#include <gmock/gmock.h>

#include "core/math.hpp"
#include "support/files.hpp"
#include "support/geotiff.hpp"
#include "support/refusal.hpp"
#include "terrain/terrain.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsNan;

class DemFile : public testing::Test {
 protected:
  Dem read(const fs::path& path) {
    warnings.clear();
    return read_dem(path, warnings);
  }
  Dem read_tiff() { return read(tiff.write(folder / "dem.tif")); }
  Dem read_ascii(const std::string& text) { return read(folder.write("dem.asc", text)); }

  testing::AssertionResult ascii_refused(const std::string& text, const test::Phrases& phrases) {
    return test::refuses([&] { read_ascii(text); }, phrases);
  }
  testing::AssertionResult tiff_refused(const test::Phrases& phrases) {
    return test::refuses([&] { read_tiff(); }, phrases);
  }

  static void expect_sample(const Dem& dem) {
    const Grid& grid = dem.relief.grid;
    EXPECT_EQ(std::pair(grid.columns, grid.rows), std::pair(3, 2));
    EXPECT_EQ(grid.cell_size, Vec2(2, 2));
    EXPECT_EQ(grid.south_west, Vec2(600001, 5200001));
    EXPECT_THAT(dem.relief.heights, ElementsAre(4, 5, 6, 1, 2, 3.5));
  }

  test::Scratch folder;
  Warnings warnings;
  test::GeoTiff tiff{.columns = 3,
                     .rows = 2,
                     .transform = {600000, 2, 0, 5200004, 0, -2},
                     .epsg = 25832,
                     .values = {1, 2, 3.5, 4, 5, 6}};
  std::string header = "ncols 3\nnrows 2\nxllcorner 600000\nyllcorner 5200000\ncellsize 2\n";
};

TEST_F(DemFile, IsTheSameSurfaceHoweverItsGridIsGiven) {
  const Dem area = read_tiff();
  expect_sample(area);
  EXPECT_EQ(area.crs.name(), "ETRS89 / UTM zone 32N (EPSG:25832)");
  EXPECT_THAT(warnings, IsEmpty());
  tiff.is_point = true;
  for (const Dem& dem :
       {read_tiff(), read_ascii(header + "1 2 3.5\n4 5 6\n"), read_ascii(header + "1 2\n3.5 4\n5\n6"),
        read_ascii(
            "north: 5200004\nsouth: 5200000\neast: 600006\nwest: 600000\nrows: 2\ncols: 3\n1 2 3.5\n4 5 6\n"),
        read_ascii("NCOLS 3\nNROWS 2\nXLLCENTER 600001\nYLLCENTER 5200001\nCELLSIZE 2\n1 2 3.5\n4 5 6\n"),
        read_ascii(
            "\xEF\xBB\xBFncols\t3\r\nnrows 2\r\nxllcenter 600001,0\r\nyllcorner 5200000\r\ndx 2\r\ndy 2\r\n"
            " 1,0 2 3,5\r\n\r\n4 5 6e0\r\n")}) {
    expect_sample(dem);
    EXPECT_EQ(dem.transform, area.transform);
  }
}

TEST_F(DemFile, MayBeginInTheSouthAndHaveOblongCells) {
  tiff.transform = {600000, 2, 0, 5200000, 0, 2};
  tiff.values = {4, 5, 6, 1, 2, 3.5};
  expect_sample(read_tiff());
  tiff.transform[5] = 5;
  const Dem dem = read_tiff();
  EXPECT_EQ(dem.relief.grid.cell_size, Vec2(2, 5));
  EXPECT_EQ(dem.relief.grid.south_west, Vec2(600001, 5200002.5));
  EXPECT_EQ(dem.transform, tiff.transform);
}

TEST_F(DemFile, AppliesScaleOffsetAndTheHeightsUnit) {
  tiff.type = GDT_Int16;
  tiff.scale = 0.5;
  tiff.offset = 100;
  tiff.values = {-198, -196, -193, -192, -190, -188};
  expect_sample(read_tiff());
  tiff.unit = "ft";
  EXPECT_DOUBLE_EQ(read_tiff().relief.heights[0], 4 * 0.3048);
  EXPECT_TRUE(test::warns(warnings, {"\"ft\"", "converted"}));
}

TEST_F(DemFile, HasAHoleForEachMarkerAndWarnsOfOneThatIsNotDeclared) {
  tiff.type = GDT_Float32;
  for (const double marker : {-9999.0, no_value, -3.4e38, 32767.0, -infinity}) {
    for (const bool declared : {true, false}) {
      tiff.values[1] = marker;
      tiff.no_data = declared ? std::optional(marker) : std::nullopt;
      EXPECT_THAT(read_tiff().relief.heights, ElementsAre(4, 5, 6, 1, IsNan(), 3.5)) << marker;
      EXPECT_EQ(warnings.size(), declared || std::isnan(marker) ? 0U : 1U) << marker;
    }
  }
  tiff.values.assign(6, no_value);
  EXPECT_TRUE(tiff_refused({"every cell"}));
}

TEST_F(DemFile, WithoutACrsIsInMetresWithANotice) {
  EXPECT_FALSE(read_ascii(header + "1 2 3\n4 5 6\n").crs.known());
  EXPECT_TRUE(test::warns(warnings, {"dem.asc has no CRS", "metres"}));
  folder.write("dem.prj", "Projection UTM\nZone 32\nDatum WGS84\nUnits METERS\nParameters\n");
  const Dem dem = read(folder / "dem.asc");
  EXPECT_THAT(dem.crs.name(), testing::HasSubstr("EPSG:32632"));
  EXPECT_THAT(dem.files, ElementsAre(folder / "dem.asc", folder / "dem.prj"));
  folder.write("dem.prj", "not a projection");
  EXPECT_TRUE(ascii_refused(header + "1 2 3\n4 5 6\n", {"dem.prj"}));
}

TEST_F(DemFile, InAsciiKeepsEveryDigitAndMayBeginWithNan) {
  EXPECT_THAT(read_ascii(header + "NODATA_value -1\nnan 2 -1\n4 5 1234.56789012\n").relief.heights,
              ElementsAre(4, 5, 1234.56789012, IsNan(), 2, IsNan()));
}

TEST_F(DemFile, InAsciiIsReadStrictly) {
  EXPECT_TRUE(ascii_refused(header + "1 2 3\n4 5\n", {"dem.asc", "6 values", "holds 5"}));
  EXPECT_TRUE(ascii_refused(header + "1 2 3\n4 5 6\n7 8 9\n", {"6 values", "holds 9"}));
  EXPECT_TRUE(ascii_refused(header + "1 2 3\n4 five 6\n", {"dem.asc:7:", "\"five\""}));
  EXPECT_TRUE(ascii_refused(header + "one 2 3\n4 5 6\n", {"dem.asc:6:", "\"one\""}));
  EXPECT_TRUE(ascii_refused(header + "1 2 3 4\n5 6\n", {"dem.asc:6:", "4 values"}));
  EXPECT_TRUE(ascii_refused(header + "1 2\n3 4\n5 6\n", {"dem.asc:6:", "ncols is 3"}));
  EXPECT_TRUE(ascii_refused(header + "1 2 3\n4 5 1,23.5\n", {"dem.asc:7:", "not a number"}));
  EXPECT_TRUE(ascii_refused(header + "998 999 1,000\n999 1,001 1,002\n", {"dem.asc:6:", "thousands"}));
  EXPECT_TRUE(ascii_refused(header + "998.5 999,5 1,000\n999 999 999\n", {"dem.asc:6:", "thousands"}));
  EXPECT_TRUE(ascii_refused(header + "1;;3\n4;5;6\n", {"6 values", "holds 5"}));
  EXPECT_TRUE(ascii_refused(header + "cellsize 3\n1 2 3\n4 5 6\n", {"dem.asc:6:", "twice"}));
  EXPECT_TRUE(ascii_refused("1 2 3\n4 5 6\n", {"no ncols", "must begin with"}));
  EXPECT_TRUE(ascii_refused("", {"no ncols"}));
  EXPECT_TRUE(
      ascii_refused("ncols 99999\nnrows 99999\nxllcorner 0\nyllcorner 0\ncellsize 1\n1", {"the most is"}));
}

TEST_F(DemFile, ThatIsNoTerrainIsRefused) {
  EXPECT_TRUE(test::refuses([&] { read(folder / "none.tif"); }, {"none.tif", "no such file"}));
  EXPECT_TRUE(test::refuses([&] { read(folder.write("a.tif", "text")); }, {"a.tif", "GeoTIFF"}));
  tiff.transform = {};
  EXPECT_TRUE(tiff_refused({"where its cells lie", "-a_ullr"}));
  tiff = {.columns = 1, .rows = 2, .transform = {5, 1, 0, 5, 0, -1}, .values = {1, 2}};
  EXPECT_TRUE(tiff_refused({"1 x 2 cells"}));

  tiff = {
      .columns = 200, .rows = 200, .transform = {5, 1, 0, 5, 0, -1}, .values = std::vector<double>(40000, 1)};
  const fs::path cut = tiff.write(folder / "cut.tif");
  fs::resize_file(cut, fs::file_size(cut) / 2);
  EXPECT_TRUE(test::refuses([&] { read(cut); }, {"cut.tif", "cut short"}));
}

TEST_F(DemFile, NotInTrueMetresIsRefusedWithACommandThatWorks) {
  TALUS_NEEDS_GDAL_PROGRAMS();
  struct Case {
    int epsg;
    std::array<double, 6> transform;
    const char* fault;
  };
  for (const auto& [epsg, transform, fault] :
       {Case{4326, {11, 1e-4, 0, 47, 0, -1e-4}, "degrees"}, Case{0, {11, 1e-4, 0, 47, 0, -1e-4}, "degrees"},
        Case{3857, {1224000, 10, 0, 5942000, 0, -10}, "changes lengths here by 47%"}}) {
    tiff = {.columns = 20,
            .rows = 20,
            .transform = transform,
            .epsg = epsg,
            .values = std::vector<double>(400, 1000)};
    tiff.values[0] = 900;
    const test::Scratch place;
    std::string message;
    try {
      read(tiff.write(place / "it's a dem.tif"));
    } catch (const InputError& error) {
      message = error.what();
    }
    ASSERT_TRUE(test::mentions(message, {fault, "\n  gdalwarp "}));
    ASSERT_TRUE(test::run_gdal("(" + message.substr(message.find("\n  ") + 3) + ")")) << message;
    Relief relief = read(place / "it's a dem_warped.tif").relief;
    EXPECT_NEAR(Terrain(relief.grid, std::move(relief.heights)).height_at({0, 0}), 1000, 1e-3) << fault;
  }
}

TEST_F(DemFile, OfTrentinoGivesOneHeightInEveryForm) {
  TALUS_NEEDS_DATA();
  for (const char* name : {"terrain/trentino/dem.tif", "formats/derived/trentino_int16_scaled.tif",
                           "formats/derived/trentino_comma_center_crlf.asc"}) {
    Relief relief = read(test::data_folder() / name).relief;
    const Terrain terrain(relief.grid, std::move(relief.heights));
    EXPECT_NEAR(terrain.height_at(terrain.grid().to_local({626975.1, 5143649.1})), 2682.2, 0.1) << name;
  }
}

}  // namespace
}  // namespace talus
