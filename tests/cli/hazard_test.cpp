#include <cpl_minixml.h>
#include <gmock/gmock.h>
#include <ogr_api.h>

#include "support/geotiff.hpp"
#include "thrown_balls.hpp"

namespace talus {
namespace {

using testing::HasSubstr;

class Hazard : public test::ThrownBalls {
 protected:
  double value_at(const std::string& map, double x, double y) const {
    const test::GeoTiff raster = test::GeoTiff::read(folder / ("out/" + map + ".tif"));
    return raster.values.at(raster.index_at(x, y));
  }

  /// The area of each class's polygons.
  std::map<int, double> polygons(const std::string& name) const {
    GDALAllRegister();
    const test::GeoTiff::Dataset file(
        GDALOpenEx((folder / "out/results.gpkg").c_str(), GDAL_OF_VECTOR, nullptr, nullptr, nullptr),
        GDALClose);
    OGRLayerH layer = GDALDatasetGetLayerByName(file.get(), name.c_str());
    std::map<int, double> areas;
    while (OGRFeatureH feature = OGR_L_GetNextFeature(layer)) {
      OGREnvelope box;
      OGR_G_GetEnvelope(OGR_F_GetGeometryRef(feature), &box);
      EXPECT_TRUE(box.MinY == 13 || box.MinY == 29) << "the cells' edges";
      areas[OGR_F_GetFieldAsInteger(feature, 0)] = OGR_G_Area(OGR_F_GetGeometryRef(feature));
      OGR_F_Destroy(feature);
    }
    return areas;
  }

  /// The label that QGIS gives a value: that of the first class whose upper limit is not below it.
  std::string qgis_label(const std::string& map, double value) const {
    const CPLXMLTreeCloser style(CPLParseXMLString(read("out/" + map + ".qml").c_str()));
    const CPLXMLNode* shader =
        CPLGetXMLNode(style.get(), "=qgis.pipe.rasterrenderer.rastershader.colorrampshader");
    for (const CPLXMLNode* item = shader->psChild; item != nullptr; item = item->psNext) {
      if (item->eType == CXT_Element && value <= std::stod(CPLGetXMLValue(item, "value", ""))) {
        return CPLGetXMLValue(item, "label", "");
      }
    }
    return "";
  }
};

TEST_F(Hazard, ALineMeasuresTheParabola) {
  ASSERT_TRUE(succeeds("run throw.toml"));
  const test::Row slow = table("out/crossings.csv").at(0).text("name") == "road"
                             ? table("out/crossings.csv")[0]
                             : table("out/crossings.csv")[1];
  EXPECT_NEAR(slow["t"], 1, 1e-12);
  EXPECT_NEAR(slow["along"], 14, 1e-12);
  EXPECT_NEAR(slow["translation"], translation(10), 1e-9);
  EXPECT_NEAR(slow["rotation"], 0.4 * mass * 0.25 * 36 / 2000, 1e-9);
  EXPECT_NEAR(slow["speed"], std::hypot(10, 9.81), 1e-9);
  EXPECT_NEAR(slow["angle"], std::atan(0.981) / radians(1), 1e-9);
  EXPECT_NEAR(slow["top"], 6 - 9.81 / 2, 1e-9);

  const test::Row road = table("out/arrivals.csv").at(0);
  EXPECT_EQ(road["rocks"], 40);
  EXPECT_EQ(road["share"], 0.8);
  EXPECT_NEAR(road["frequency"], 0.205, 1e-12);
  // The fast ones are 75% of the simulated rocks that arrive, and 2.4% of those that fall in a year.
  EXPECT_NEAR(road["design_energy"] / translation(40), 1, 1e-3);
  EXPECT_NEAR(road["design_height"] / slow["top"], 1, 1e-3);
  EXPECT_NEAR(road["top_max"], 6 - 9.81 / 32, 1e-9);

  std::vector<std::array<double, 4>> segments;
  for (const test::Row& row : table("out/segments.csv")) {
    if (row.text("name") == "road") segments.push_back({row["from"], row["to"], row["y"], row["rocks"]});
  }
  EXPECT_EQ(segments,
            (decltype(segments){{0, 10, 5, 0}, {10, 20, 15, 40}, {20, 30, 25, 0}, {30, 35, 32.5, 0}}));
}

TEST_F(Hazard, AnAreaCountsThoseThatEnterOrStartWithin) {
  ASSERT_TRUE(succeeds("run throw.toml"));
  const std::vector<test::Row> rows = table("out/arrivals.csv");
  EXPECT_EQ(rows.at(1)["rocks"], 40);
  EXPECT_EQ(rows[1]["stopped"], 10);
  EXPECT_NEAR(rows[1]["top_max"], 6 - 9.81 * 0.04 / 2, 1e-9);
  EXPECT_EQ(rows.at(2)["rocks"], 10);
  EXPECT_EQ(rows[2]["frequency"], 1);
  EXPECT_EQ(table("out/crossings.csv").size(), 90U) << "leaving an area is no crossing";
  EXPECT_EQ(value_at("sources_yard", 10, 14), 40);
  EXPECT_EQ(value_at("sources_yard", 70, 30), 0);
  EXPECT_EQ(value_at("sources_yard", 20, 14), -9999);
}

TEST_F(Hazard, RatesGiveFrequencyAndClassesAsMapsAndPolygons) {
  ASSERT_TRUE(succeeds("run throw.toml --set hazard.return_periods=[1,5,200]"));
  EXPECT_FLOAT_EQ(static_cast<float>(value_at("frequency", 14, 14)), 0.205F);
  EXPECT_FLOAT_EQ(static_cast<float>(value_at("frequency", 40, 14)), 0.005F);
  // The slow balls have 70 to 140 kJ and come once in 5 years, the fast ones 1100 kJ once in 200.
  const auto classes = [&](double x, double y) {
    return std::array{value_at("intensity_1", x, y), value_at("intensity_5", x, y),
                      value_at("intensity_200", x, y)};
  };
  EXPECT_EQ(classes(14, 14), (std::array<double, 3>{0, 2, 3}));
  EXPECT_EQ(classes(40, 14), (std::array<double, 3>{0, 0, 3}));
  EXPECT_EQ(classes(70, 30), (std::array<double, 3>{1, 1, 1}));
  EXPECT_EQ(classes(90, 4), (std::array<double, 3>{0, 0, 0}));

  // They land after 1.01 s, at x = 20.1 and 50.4.
  using Areas = std::map<int, double>;
  EXPECT_EQ(polygons("intensity_5"), (Areas{{1, 4}, {2, 6 * 4}}));
  EXPECT_EQ(polygons("reach"), (Areas{{1, 22 * 4}}));
  EXPECT_EQ(polygons("thin"), (Areas{{1, 4}}));
  EXPECT_EQ(value_at("thin", 70, 30), 1);
  EXPECT_EQ(value_at("thin", 14, 14), 0);
  EXPECT_NEAR(value_at("reach_angle", 50, 14), std::atan(5 / (40 * std::sqrt(10 / 9.81))) / radians(1), 1e-3);
  EXPECT_EQ(value_at("reach_angle", 40, 14), -9999);
}

TEST_F(Hazard, EveryRasterHasAStyleThatClassesItsValues) {
  ASSERT_TRUE(succeeds("run throw.toml"));
  int rasters = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder / "out")) {
    if (file.extension() != ".tif") continue;
    ++rasters;
    EXPECT_NE(qgis_label(file.stem(), 1e30), "") << file;
  }
  EXPECT_EQ(rasters, 21);
  EXPECT_EQ(qgis_label("intensity_300", 0), "none");
  EXPECT_EQ(qgis_label("intensity_300", 2), "30 – 300 kJ");
  EXPECT_EQ(qgis_label("energy_max", 299.99), "100 – 300 kJ");
  EXPECT_EQ(qgis_label("energy_max", 300), "300 – 1\u202F000 kJ");
  EXPECT_EQ(qgis_label("reach", value_at("reach", 70, 30)), "under 50 %");
}

TEST_F(Hazard, TheReportSaysWhetherMoreRocksWouldChangeTheAnswer) {
  ASSERT_TRUE(succeeds("run throw.toml"));
  EXPECT_THAT(read("out/report.html"), HasSubstr("<strong>Yes.</strong>"));
  EXPECT_THAT(read("out/report.html"), HasSubstr("Release more rocks before you design"));
  ASSERT_TRUE(succeeds(
      "run throw.toml -o many --set release.0.count=500 --set release.1.count=50 --set release.2.count=200 "
      "--set area= --set hazard.return_periods=[10] --set release.2.rate=0.08 --set release.1.rate=0.02"));
  EXPECT_THAT(read("many/report.html"), HasSubstr("<strong>No.</strong>"));
}

TEST_F(Hazard, TumblingRocksCrossWhereTheirTrajectoriesDoOnAnyNumberOfThreads) {
  folder.write("slope.toml", R"(
terrain = { generate = "plane", size = [66, 60], cell = 3, slope = 38, ground = "lab" }
ground.lab = { restitution = 0.3, friction = 0.5 }
release = [{ point = [5, 30], count = 8, rate = 0.3 }, { point = [8, 25], count = 5, rate = 0.007 }]
line = [{ points = [[7, 0], [16, 55], [30, 5], [60, 33], [40, 60]] }]
output.interval = 0.005
)");
  ASSERT_TRUE(succeeds("run slope.toml --threads 1"));
  const std::array<std::array<double, 2>, 5> line = {{{7, 0}, {16, 55}, {30, 5}, {60, 33}, {40, 60}}};
  std::vector<std::array<double, 2>> expected;
  std::array<double, 3> last = {-1, 0, 0};
  for (const test::Row& row : table("out/trajectories.csv")) {
    const auto [id, x, y] = std::exchange(last, {row["id"], row["x"], row["y"]});
    for (std::size_t i = 1; i < line.size() && id == last[0]; ++i) {
      const double east = line[i][0] - line[i - 1][0];
      const double north = line[i][1] - line[i - 1][1];
      const double turn = (last[1] - x) * north - (last[2] - y) * east;
      const double on_step = ((line[i - 1][0] - x) * north - (line[i - 1][1] - y) * east) / turn;
      const double on_line =
          ((line[i - 1][0] - x) * (last[2] - y) - (line[i - 1][1] - y) * (last[1] - x)) / turn;
      if (on_step >= 0 && on_step < 1 && on_line >= 0 && on_line < 1) expected.push_back({id, row["t"]});
    }
  }
  const std::vector<test::Row> crossings = table("out/crossings.csv");
  ASSERT_EQ(crossings.size(), expected.size());
  EXPECT_GT(crossings.size(), 13U) << "some cross more than once";
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_EQ(crossings[i]["id"], expected[i][0]);
    EXPECT_NEAR(crossings[i]["t"], expected[i][1] - 0.0025, 0.0026);
  }
  EXPECT_EQ(table("out/arrivals.csv").at(0)["rocks"], 13);
  ASSERT_TRUE(succeeds("run slope.toml --threads 3 -o other"));
  EXPECT_TRUE(same_results("out", "other"));
}

TEST_F(Hazard, IsCheckedAndRefusedWithItsCause) {
  EXPECT_TRUE(test::mentions(talus("check throw.toml").out,
                             {"road: 35.0 m long", "yard: 44.0 m of edge", "1.205 rockfalls a year"}));
  EXPECT_THAT(talus("check throw.toml").err, HasSubstr("release.0 stand for 50 years"));
  folder.write("open.csv", "WKT\n\"LINESTRING (1 1, 5 5)\"\n");
  const std::map<std::string, test::Phrases> faults = {
      {"release.1.rate=", {"release.1", "Give every release a rate"}},
      {"release.1.rate=1e-15", {"release.1.rate", "too small"}},
      {"hazard.intensities=[300,30]", {"hazard.intensities", "must rise"}},
      {"area.0.name=road", {"area.0.name", "its own"}},
      {"line.0.points=[[1,1]]", {"line.0.points", "two points"}},
      {"line.0.points=[[1,1],[1,1]]", {"line.0.points", "no length"}},
      {"line.0.points=[[500,1],[600,1]]", {"line.0.points", "off the map"}},
      {"line.0.file=open.csv", {"line.0", "not both"}},
      {"area.0.points= --set area.0.file=open.csv", {"open.csv", "encloses no area"}}};
  for (const auto& [change, phrases] : faults)
    EXPECT_TRUE(refuses("run throw.toml --set " + change, phrases));
}

}  // namespace
}  // namespace talus
