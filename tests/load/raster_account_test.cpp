#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/gis/features.hpp"
#include "formats/gis/linked_files.hpp"
#include "load/dem.hpp"
#include "load/loaded_study.hpp"
#include "support/files.hpp"
#include "support/geotiff.hpp"
#include "support/refusal.hpp"

namespace talus {
namespace {

/// All that a raster and the files around it say of its holes, its units and its CRS.
class RasterAccount : public testing::Test {
 protected:
  RasterAccount() {
    for (int i = 0; i < 400; ++i) tiff.values.push_back(100.25 - 1.5 * (i % 20));
  }
  void SetUp() override { TALUS_NEEDS_GDAL_PROGRAMS(); }

  void shell(const std::string& command) const {
    ASSERT_TRUE(test::run_gdal(fmt::format("cd '{}' && {}", folder.path().string(), command))) << command;
  }
  Dem read(const char* name, TerrainSpec spec = {}) {
    spec.dem = folder / name;
    return read_dem(spec, warnings);
  }
  testing::AssertionResult refused(const char* name, const test::Phrases& phrases,
                                   const TerrainSpec& spec = {}) {
    return test::refuses([&] { read(name, spec); }, phrases);
  }
  std::ptrdiff_t holes(const char* name, Content content = Content::heights) {
    return std::ranges::count_if(read_raster(folder / name, warnings, {.content = content}).values,
                                 [](double value) { return std::isnan(value); });
  }
  LoadedStudy study(const std::string& terrain, const std::string& release = "point = [600010, 5200020]") {
    return load_study(read_scenario(
        folder.write("s.toml", fmt::format("[terrain]\n{}\n[[release]]\n{}\n", terrain, release))));
  }
  /// Writes codes on the terrain's grid: `few` in 12 cells, `others` in the next 8, and `rest` around them.
  void write_codes(const char* name, double few, double others, double rest) const {
    test::GeoTiff codes = tiff;
    codes.type = GDT_Byte;
    codes.values.assign(400, rest);
    std::fill_n(&codes.values[203], 12, few);
    std::fill_n(&codes.values[223], 8, others);
    codes.write(folder / name);
  }

  test::Scratch folder;
  Warnings warnings;
  test::GeoTiff tiff{.columns = 20,
                     .rows = 20,
                     .transform = {600000, 2, 0, 5200040, 0, -2},
                     .epsg = 25832,
                     .type = GDT_Float32};
};

TEST_F(RasterAccount, EveryWayToMarkAHoleCounts) {
  tiff.write(folder / "a.tif");
  shell("gdalwarp -dstalpha -te 600000 5200000 600050 5200040 a.tif alpha.tif");
  EXPECT_EQ(holes("alpha.tif"), 100);
  shell("gdal_translate -a_nodata 100.25 alpha.tif alpha_and_value.tif");
  EXPECT_EQ(holes("alpha_and_value.tif"), 120);
  shell("gdal_translate -b 1 -mask 2 -a_nodata 100.25 alpha.tif mask_and_value.tif");
  EXPECT_EQ(holes("mask_and_value.tif"), 120);

  write_codes("bytes.tif", 1, 255, 128);
  shell("gdal_translate -co PIXELTYPE=SIGNEDBYTE -a_nodata -128 bytes.tif signed.tif");
  const Raster codes = read_raster(folder / "signed.tif", warnings, {.content = Content::codes});
  EXPECT_EQ(holes("signed.tif", Content::codes), 380);
  EXPECT_EQ(codes.values[223], -1);
}

TEST_F(RasterAccount, FillerAmongCodesIsNoSourceAndAListedCodeIsNoHole) {
  tiff.write(folder / "a.tif");
  for (const auto& [few, others, rest, area] :
       {std::tuple(1, 0, 255, 60), {255, 0, 0, 60}, {3, 20, 255, 100}, {1, 255, 0, 60}}) {
    write_codes("source.tif", few, others, rest);
    EXPECT_TRUE(test::mentions(study("dem = 'a.tif'", "file = 'source.tif'").release_sites[0],
                               {fmt::format("over {} m2", area)}));
  }
  write_codes("codes.tif", 1, 1, 0);
  shell("gdal_translate -a_nodata 0 codes.tif zones.tif");
  const LoadedStudy zoned = study("dem = 'a.tif'\nzones = 'zones.tif'\ncodes = { 0 = 'road', 1 = 'soil' }");
  EXPECT_EQ(TerrainSurvey(zoned.scene).ground_cells, (std::vector<std::uint64_t>{0, 380, 20}));
}

TEST_F(RasterAccount, AResultHasOnlyTheHolesThatItDeclares) {
  tiff.values[0] = 32767;
  tiff.values[1] = 3e6;
  tiff.write(folder / "energy.tif");
  EXPECT_EQ(holes("energy.tif"), 2);
  EXPECT_EQ(holes("energy.tif", Content::results), 0);
}

TEST_F(RasterAccount, StatementsOfTheUnitOfHeightsAgreeOrAreRefused) {
  constexpr double foot = 1200.0 / 3937;
  tiff.write(folder / "a.tif");
  shell("gdal_translate -a_srs EPSG:25832+6360 a.tif feet.tif");
  EXPECT_NEAR(read("feet.tif").relief.heights[0], 100.25 * foot, 1e-9);
  EXPECT_FALSE(read("feet.tif").crs.metres_per_height_unit()) << "the results are in metres";
  EXPECT_NEAR(read("feet.tif", {.crs = "EPSG:25832"}).relief.heights[0], 100.25 * foot, 1e-9);
  EXPECT_TRUE(refused("feet.tif", {"0.3048", "`height_units`"}, {.crs = "EPSG:25832+5783"}));

  tiff.unit = "ft";
  tiff.write(folder / "band.tif");
  shell("gdalbuildvrt tiles.vrt band.tif && gdal_translate -of AAIGrid band.tif grid.asc");
  for (const char* name : {"band.tif", "tiles.vrt", "grid.asc"})
    EXPECT_NEAR(read(name).relief.heights[0], 100.25 * 0.3048, 1e-9) << name;
  shell("gdal_translate -a_srs EPSG:25832+5783 band.tif both.tif");
  EXPECT_TRUE(refused("both.tif", {"its band", "`height_units`"}));
  EXPECT_EQ(read("both.tif", {.height_units = "m"}).relief.heights[0], 100.25);
  folder.write("band.tif.aux.xml",
               R"(<PAMDataset><PAMRasterBand band="1"><UnitType>m</UnitType></PAMRasterBand></PAMDataset>)");
  EXPECT_TRUE(refused("band.tif", {"band.tif.aux.xml", "the file itself"}));

  for (const char* unit : {"US survey foot", "fathom"}) {
    tiff.unit = unit;
    tiff.write(folder / "odd.tif");
    EXPECT_TRUE(refused("odd.tif", {unit, "`height_units`"}));
  }
  tiff.unit = "metres above sea level";
  tiff.write(folder / "plain.tif");
  EXPECT_EQ(read("plain.tif").relief.heights[0], 100.25);
}

TEST_F(RasterAccount, StatementsOfTheCrsAgreeOrAreRefused) {
  tiff.write(folder / "a.tif");
  shell("(gdalsrsinfo -o wkt_esri EPSG:25832 > a.prj)");
  EXPECT_EQ(read("a.tif").crs.name(), "ETRS89 / UTM zone 32N (EPSG:25832)");
  shell("(gdalsrsinfo -o wkt_esri EPSG:25833 > a.prj)");
  EXPECT_TRUE(refused("a.tif", {"zone 32N", "a.prj", "zone 33N", "`crs`"}));
  EXPECT_THAT(read("a.tif", {.crs = "25833"}).crs.name(), testing::HasSubstr("25833"));
  EXPECT_TRUE(refused("a.tif", {"never reprojects", "`units`"}, {.crs = "2229"}));

  tiff.epsg = 0;
  tiff.write(folder / "b.tif");
  folder.write("b.prj", "Projection UTM\nZone 11\nDatum NAD83\nZunits 100\nUnits FEET\nParameters\n");
  const Dem old = read("b.tif");
  EXPECT_NEAR(old.relief.grid.cell_size.x(), 0.6096, 1e-5);
  EXPECT_NEAR(old.relief.heights[0], 1.0025, 1e-12);
}

TEST_F(RasterAccount, DegreesKeepTheirDatumAndAMissingShiftIsRefused) {
  const auto point_in = [&](const char* headings, const Crs& crs) {
    const auto file = folder.write("p.csv", fmt::format("{}\n8.1,46.6\n", headings));
    return read_features({file}, crs, warnings).value().features.at(0).points.at(0);
  };
  const Crs utm = Crs::named("32632");
  const Vec2 wgs84 = point_in("lon,lat", utm);
  const Crs without_datum = Crs::named("+proj=utm +zone=32 +ellps=bessel");
  EXPECT_TRUE(test::refuses([&] { point_in("lon,lat", without_datum); }, {"no shift is known", "`crs`"}));
  EXPECT_LT((point_in("lon,lat", Crs::named("+proj=utm +zone=32 +ellps=GRS80")) - wgs84).norm(), 0.01);
  EXPECT_LT((point_in("lon,lat", Crs::named("EPSG:25832+5783")) - wgs84).norm(), 0.01);

  shell("(gdalsrsinfo -o wkt_esri EPSG:4230 > p.prj)");
  EXPECT_EQ(point_in("lon,lat", utm), point_in("x,y", utm));
  EXPECT_NEAR((point_in("lon,lat", utm) - wgs84).norm(), 130, 40);
  shell("(gdalsrsinfo -o wkt_esri EPSG:2056 > p.prj)");
  EXPECT_TRUE(test::refuses([&] { point_in("lon,lat", utm); }, {"degrees", "p.prj"}));
}

TEST_F(RasterAccount, TheInputsOfAStoredRunOfFormat1StillOpen) {
  tiff.unit = "fathom";
  tiff.write(folder / "a.tif");
  folder.write("houses.csv",
               "WKT\n\"POLYGON ((600001 5200001, 600009 5200001, 600009 5200009, 600001 5200001))\"\n"
               "\"LINESTRING (600020 5200020, 600030 5200020)\"\n\"POINT (600030 5200030)\"\n");
  const Scenario scenario = read_scenario(folder.write("s.toml",
                                                       "terrain.dem = 'a.tif'\nrelease = [{ point = [600010, "
                                                       "5200020] }]\narea = [{ file = 'houses.csv' }]\n"));
  EXPECT_EQ(TerrainSurvey(load_as_run(scenario, "0.1.0").scene).highest, 100.25);
  EXPECT_TRUE(test::refuses([&] { load_study(scenario); }, {"fathom"}));
}

TEST_F(RasterAccount, ChecksumsCoverTheFilesBehindAnInput) {
  tiff.write(folder / "tile.tif");
  shell(
      "gdalbuildvrt inner.vrt tile.tif && gdalbuildvrt outer.vrt inner.vrt && python3 -m zipfile -c pack.zip "
      "tile.tif");
  shell("gdalbuildvrt packed.vrt /vsizip/" + (folder / "pack.zip/tile.tif").string());
  const auto names_of = [&](const char* dem) {
    std::vector<std::string> names;
    for (const InputFile& input : study(fmt::format("dem = '{}'", dem)).inputs) names.push_back(input.name);
    return names;
  };
  EXPECT_THAT(names_of("outer.vrt"), testing::ElementsAre("outer.vrt", "inner.vrt", "tile.tif"));
  EXPECT_THAT(names_of("packed.vrt"), testing::ElementsAre("packed.vrt", "pack.zip"));
  folder.write("open.gpkg-wal", "edits");
  EXPECT_THAT(linked_files(folder.write("open.gpkg", "")), testing::ElementsAre(folder / "open.gpkg-wal"));
  folder.write("a b.bin", "");
  EXPECT_THAT(linked_files(folder.write("a.gltf", R"({"buffers": [{"uri": "a%20b.bin"}]})")),
              testing::ElementsAre(folder / "a b.bin"));
}

}  // namespace
}  // namespace talus
