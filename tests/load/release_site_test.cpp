#include "load/release_site.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "core/math.hpp"
#include "scenario/complete.hpp"
#include "support/files.hpp"
#include "support/geotiff.hpp"
#include "support/refusal.hpp"
#include "terrain/generate.hpp"

namespace talus {
namespace {

/// Falls by 60 degrees to the east, from (1000, 5000) to (1020, 5010), with a hole about (1015, 5005).
Terrain slope_with_hole() {
  Relief relief = generate_plane({20, 10}, 1, 60);
  relief.grid.south_west = {1000, 5000};
  relief.heights[relief.grid.index({15, 5})] = no_value;
  return {relief.grid, std::move(relief.heights)};
}

class ReleaseSites : public testing::Test {
 protected:
  ReleaseSite load(const ReleaseSpec& spec) { return load_release_site(spec, 1, terrain, {}, warnings); }
  ReleaseSpec table(const std::string& text) const { return {.file = folder.write("release.csv", text)}; }

  testing::AssertionResult refused(const ReleaseSpec& spec, const test::Phrases& phrases) {
    return test::refuses([&] { load(spec); }, phrases);
  }

  Vec2 start(const ReleaseSite& site, std::uint64_t n) const {
    RandomStream random(1, n, Draw::place);
    return terrain.grid().to_map(site.place(n, random));
  }

  /// Whether many starts fill this box on the map, and keep within it.
  testing::AssertionResult fills(const ReleaseSite& site, const Vec2& low, const Vec2& high) const {
    Eigen::AlignedBox2d box;
    for (std::uint64_t n = 0; n < 2000; ++n) box.extend(start(site, n));
    const bool inside = Eigen::AlignedBox2d(low, high).contains(box);
    if (inside && (box.sizes() - (high - low)).norm() < 0.1) return testing::AssertionSuccess();
    return testing::AssertionFailure() << box.min().transpose() << " to " << box.max().transpose();
  }

  test::Scratch folder;
  Terrain terrain = slope_with_hole();
  Warnings warnings;
};

TEST_F(ReleaseSites, APointMustBeOnTheSurface) {
  EXPECT_EQ(start(load({.point = {1003.25, 5007.5}}), 9), Vec2(1003.25, 5007.5));
  EXPECT_EQ(start(load({.point = {1020, 5010}}), 0), Vec2(1020, 5010));
  EXPECT_TRUE(refused({.point = {1020.1, 5010}}, {"1020.1, 5010", "off the map", "x 1000 to 1020"}));
  EXPECT_TRUE(refused({.point = {5005, 1005}}, {"x and y are swapped"}));
  EXPECT_TRUE(refused({.point = {1015.5, 5005}}, {"1015.5, 5005", "in a hole"}));
}

TEST_F(ReleaseSites, PointsOfAFileTakeTurns) {
  ReleaseSpec spec = table("x,y\n1001,5001\n1002,5002\n1003,5003\n");
  const ReleaseSite site = load(spec);
  for (int n = 0; n < 7; ++n) EXPECT_EQ(start(site, n), Vec2(1001 + n % 3, 5001 + n % 3));
  EXPECT_TRUE(warnings.empty());
  spec.count = 2;
  load(spec);
  EXPECT_TRUE(test::warns(warnings, {"3 points", "get no rock"}));
  EXPECT_TRUE(refused(table("x,y\n1001,5001\n1015,5005\n"), {"release.csv", "line 3", "in a hole"}));
}

TEST_F(ReleaseSites, LinesAreMeasuredOnTheSurface) {
  const ReleaseSite site = load(table("WKT\n\"LINESTRING (1002 5003, 1007 5003)\"\n"));
  EXPECT_EQ(site.description, "along 10 m of surface under release.csv");
  EXPECT_TRUE(fills(site, {1002, 5003}, {1007, 5003}));
}

TEST_F(ReleaseSites, OverlappingPolygonsCountOnce) {
  const ReleaseSite site = load(table(R"x(WKT
"POLYGON ((1001 5001, 1005 5001, 1005 5004, 1001 5004, 1001 5001))"
"POLYGON ((1003 5001, 1003 5004, 1007 5004, 1007 5001, 1003 5001))"
)x"));
  EXPECT_EQ(site.description, "over 36 m2 of surface within release.csv");
  EXPECT_TRUE(fills(site, {1001, 5001}, {1007, 5004}));
  EXPECT_TRUE(warnings.empty());
}

TEST_F(ReleaseSites, APolygonThatCrossesItselfIsItsTwoHalves) {
  const ReleaseSpec bow =
      table("WKT\n\"POLYGON ((1001 5001, 1005 5005, 1005 5001, 1001 5005, 1001 5001))\"\n");
  EXPECT_EQ(load(bow).description, "over 16 m2 of surface within release.csv");
}

TEST_F(ReleaseSites, WhatLiesOffTheMapIsLeftOutWithAWarning) {
  const ReleaseSite site =
      load(table("WKT\n\"POLYGON ((994 5001, 1002 5001, 1002 5003, 994 5003, 994 5001))\"\n"));
  EXPECT_TRUE(fills(site, {1000, 5001}, {1002, 5003}));
  EXPECT_TRUE(test::warns(warnings, {"75% of release.csv"}));
  EXPECT_TRUE(refused(table("WKT\n\"LINESTRING (0 0, 5 5)\"\n"), {"release.csv", "off the map"}));
  EXPECT_TRUE(refused(table("WKT\nPOINT (1001 5001)\n\"LINESTRING (1001 5001, 1002 5002)\"\n"), {"mixes"}));
}

TEST_F(ReleaseSites, ARastersCellsAboveZeroAreSources) {
  test::GeoTiff cells{.columns = 3,
                      .rows = 2,
                      .transform = {1002, 2, 0, 5008, 0, -3},
                      .values = {0, 1, 2700, 0, -1, 99},
                      .no_data = 99};
  const ReleaseSite site = load({.file = cells.write(folder / "cells.tif")});
  EXPECT_EQ(site.description, "over 24 m2 of surface within cells.tif");
  EXPECT_TRUE(fills(site, {1004, 5005}, {1008, 5008}));
  cells.values.assign(6, 0);
  EXPECT_TRUE(refused({.file = cells.write(folder / "cells.tif")}, {"no cell has a value above 0"}));
}

TEST_F(ReleaseSites, ARasterMayLiePartlyOrWhollyOffTheMapWhateverTheSizeOfItsCells) {
  test::GeoTiff cells{.columns = 2, .rows = 1, .transform = {996, 4, 0, 5008, 0, -3}, .values = {1, 1}};
  EXPECT_TRUE(fills(load({.file = cells.write(folder / "half.tif")}), {1000, 5005}, {1004, 5008}));
  EXPECT_TRUE(test::mentions(warnings.back(), {"50% of half.tif"}));
  cells.transform = {1004 - 1e7, 1e7, 0, 5003, 0, -1e7};
  cells.values = {1, 0};
  const ReleaseSite huge = load({.file = cells.write(folder / "huge.tif")});
  EXPECT_NEAR(huge.area, 2 * 4 * 3, 1e-6);
  EXPECT_TRUE(fills(huge, {1000, 5000}, {1004, 5003}));
  cells.transform = {5002, 4, 0, 1008, 0, -3};
  EXPECT_TRUE(
      refused({.file = cells.write(folder / "off.tif")}, {"off the map", "x 5002 to 5006", "swapped"}));
}

TEST_F(ReleaseSites, ARasterInDegreesCoversWhatItsCellsDo) {
  const Crs crs = Crs::named("EPSG:32632");
  Relief relief = generate_plane({4000, 4000}, 10, 60);
  relief.grid.south_west = {610000, 5150000};
  terrain = Terrain(relief.grid, std::move(relief.heights));
  // A chessboard of 40 x 40 cells, in the middle of that.
  test::GeoTiff cells{40, 40, {10.45, 0.0005, 0, 46.52, 0, -0.0005}, 4326};
  for (int i = 0; i < 40 * 40; ++i) cells.values.push_back((i + i / 40) % 2);
  const ReleaseSite site =
      load_release_site({.file = cells.write(folder / "cells.tif")}, 1, terrain, crs, warnings);
  EXPECT_TRUE(warnings.empty());
  // On WGS 84 at 46.51 degrees north, a degree is 76,750 m to the east and 111,161 m to the north.
  EXPECT_NEAR(site.area / (0.02 * 76750 * 0.02 * 111161 * square(0.99975)), 1, 2e-4);
  const Reprojection to_degrees(crs, Crs::longitude_latitude());
  int strays = 0;
  for (std::uint64_t n = 0; n < 2000; ++n) {
    const Vec2 at = to_degrees(start(site, n));
    strays += cells.values.at(cells.index_at(at.x(), at.y())) == 0 ? 1 : 0;
  }
  // A block's sides are straight, and a parallel bends away from one by up to 3 cm.
  EXPECT_LE(strays, 3);
}

TEST_F(ReleaseSites, ASlopeThatNothingReachesIsRefusedWithTheSteepest) {
  EXPECT_EQ(load({.slope_above = 55}).description, "over 392 m2 of surface steeper than 55 degrees");
  EXPECT_TRUE(refused({.slope_above = 61}, {"the steepest is 60.0"}));
}

/// From (1000, 5000) to (1020, 5010). It falls by 30 degrees as far as x = 1010, and then by 60.
class ReleaseSitesOnABrow : public ReleaseSites {
 protected:
  ReleaseSitesOnABrow() {
    Relief relief = generate_plane({20, 10}, 1, 30);
    relief.grid.south_west = {1000, 5000};
    relief.grid.cells().for_each([&](Cell cell) {
      relief.heights[relief.grid.index(cell)] =
          (10 - cell.column) * (cell.column < 10 ? std::numbers::inv_sqrt3 : std::numbers::sqrt3);
    });
    terrain = Terrain(relief.grid, std::move(relief.heights));
  }

  ReleaseSpec steep_part(const std::string& text, double degrees = 45) const {
    ReleaseSpec spec = table(text);
    spec.slope_above = degrees;
    return spec;
  }

  /// The share of the starts that lie east of `x`, to within 0.015.
  double share_beyond(const ReleaseSite& site, double x) const {
    constexpr int draws = 20000;
    int count = 0;
    for (int n = 0; n < draws; ++n) count += start(site, n).x() > x ? 1 : 0;
    return static_cast<double>(count) / draws;
  }
};

TEST_F(ReleaseSitesOnABrow, ASlopeKeepsTheSteepPartOfPolygons) {
  const std::string band = "WKT\n\"POLYGON ((1004 5001, 1013 5001, 1013 5003, 1004 5003, 1004 5001))\"\n";
  const ReleaseSite site = load(steep_part(band));
  EXPECT_EQ(site.description, "over 12 m2 of surface steeper than 45 degrees within release.csv");
  EXPECT_TRUE(fills(site, {1010, 5001}, {1013, 5003}));
  EXPECT_TRUE(warnings.empty());
  EXPECT_TRUE(refused(steep_part(band, 70), {"release.csv", "the steepest is 60.0", "slope_above"}));
  EXPECT_TRUE(refused(steep_part("WKT\n\"POLYGON ((1004 5001, 1010 5001, 1010 5003, 1004 5001))\"\n"),
                      {"the steepest is 30.0"}));
  EXPECT_TRUE(refused(steep_part("WKT\n\"POLYGON ((4 1, 10 1, 10 3, 4 1))\"\n"), {"off the map"}));
}

TEST_F(ReleaseSitesOnABrow, ASlopeKeepsTheLinesAndPointsOnSteepGround) {
  const ReleaseSite line = load(steep_part("WKT\n\"LINESTRING (1002 5003, 1014 5003)\"\n"));
  EXPECT_EQ(line.description, "along 8 m of surface steeper than 45 degrees under release.csv");
  EXPECT_TRUE(fills(line, {1010, 5003}, {1014, 5003}));
  const ReleaseSite points = load(steep_part("x,y\n1001,5001\n1012,5002\n1003,5003\n1013.5,5004\n"));
  EXPECT_EQ(points.description, "from 2 of the 4 points of release.csv, on ground steeper than 45 degrees");
  EXPECT_EQ(start(points, 0), Vec2(1012, 5002));
  EXPECT_EQ(start(points, 1), Vec2(1013.5, 5004));
  EXPECT_TRUE(refused(steep_part("x,y\n1001,5001\n"), {"the steepest is 30.0"}));
  EXPECT_TRUE(refused(steep_part("WKT\n\"LINESTRING (1002 5003, 1004 5003)\"\n"), {"the steepest is 30.0"}));
}

TEST_F(ReleaseSitesOnABrow, ARastersValuesWeightItsCellsOnlyWhenAsked) {
  test::GeoTiff cells{
      .columns = 5, .rows = 1, .transform = {1008, 2, 0, 5008, 0, -3}, .values = {6, 1, 3, -2, infinity}};
  ReleaseSpec spec{.file = cells.write(folder / "cells.tif")};
  const double gentle = 2 / std::numbers::sqrt3;
  EXPECT_NEAR(share_beyond(load(spec), 1012), 2 / (gentle + 2 + 2), 0.015);
  spec.weighted = true;
  EXPECT_NEAR(share_beyond(load(spec), 1012), 3 * 2 / (6 * gentle + 2 + 3 * 2), 0.015);
  spec.slope_above = 45;
  const ReleaseSite site = load(spec);
  EXPECT_EQ(site.description,
            "over 24 m2 of surface steeper than 45 degrees within cells.tif, weighted by its values");
  EXPECT_NEAR(share_beyond(site, 1012), 0.75, 0.015);
  EXPECT_TRUE(fills(site, {1010, 5005}, {1014, 5008}));
}

TEST_F(ReleaseSitesOnABrow, ValuesThatDifferAreNotIgnoredInSilence) {
  test::GeoTiff cells{.columns = 3, .rows = 1, .transform = {1008, 2, 0, 5008, 0, -3}, .values = {4, 4, -1}};
  load({.file = cells.write(folder / "alike.tif")});
  cells.values = {100, 1, -1};
  load({.file = cells.write(folder / "said.tif"), .weighted = false});
  const auto is_of_weights = [](const std::string& warning) {
    return warning.find("`weighted`") != std::string::npos;
  };
  EXPECT_TRUE(std::ranges::none_of(warnings, is_of_weights));
  load({.file = cells.write(folder / "cells.tif")});
  ASSERT_EQ(std::ranges::count_if(warnings, is_of_weights), 1);
  EXPECT_TRUE(
      std::ranges::find_if(warnings, is_of_weights)->starts_with("cells.tif has values from 1 to 100"));
}

TEST_F(ReleaseSitesOnABrow, OnlyARasterIsWeighted) {
  ReleaseSpec spec = table("x,y\n1001,5001\n");
  spec.weighted = true;
  EXPECT_TRUE(refused(spec, {"release.csv", "weighted applies only to a raster"}));
  Scenario scenario;
  scenario.terrain.dem = "dem.tif";
  scenario.releases = {{.slope_above = 45, .weighted = true}};
  EXPECT_TRUE(test::refuses([&] { completed(scenario); }, {"release.0.weighted", "raster"}));
  scenario.releases[0].file = "cells.tif";
  EXPECT_NO_THROW(completed(scenario));
}

}  // namespace
}  // namespace talus
