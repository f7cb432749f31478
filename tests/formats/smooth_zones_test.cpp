#include <gtest/gtest.h>
#include <ogr_geometry.h>

#include "core/math.hpp"
#include "core/random.hpp"
#include "formats/gis/features.hpp"
#include "formats/gis/polygonize.hpp"

namespace talus {
namespace {

TEST(SmoothZones, FollowTheClassesWithoutStepsSpecksOrOverlaps) {
  // A disc of class 3 within a ring of class 1, and one cell in 30 with a class at random.
  constexpr int side = 200;
  ClassGrid grid{side, side, {-100, 1, 0, -100, 0, 1}};
  RandomStream random(1, 0, Draw::place);
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    const double distance = Vec2(i % side - 99.5, row - 99.5).norm();
    const int clean = distance < 30 ? 3 : static_cast<int>(distance < 70);
    grid.classes.push_back(
        static_cast<std::uint8_t>(random.uniform() < 1.0 / 30 ? random.bits() % 4 : clean));
  }
  const auto zones = smooth_zones_of(grid, 2, 50);
  ASSERT_EQ(zones.size(), 2U);
  ASSERT_EQ(zones.at(3).size(), 1U);
  ASSERT_EQ(zones.at(1).size(), 1U);
  EXPECT_EQ(zones.at(3)[0].size(), 1U) << "no holes";
  EXPECT_EQ(zones.at(1)[0].size(), 2U) << "one hole";

  const OGRMultiPolygon inner = as_geometry(zones.at(3));
  const OGRMultiPolygon outer = as_geometry(zones.at(1));
  EXPECT_TRUE(inner.IsValid() && outer.IsValid());
  EXPECT_GT(inner.get_Area(), pi * 30 * 30) << "it leans outwards";
  EXPECT_LT(inner.get_Area(), pi * 31 * 31);
  EXPECT_NEAR(as_geometry(merged({zones.at(3)[0], zones.at(1)[0]})).get_Area(),
              inner.get_Area() + outer.get_Area(), 1e-6);
  // Steps would make the outline 27% longer than the circle.
  EXPECT_LT(inner.getGeometryRef(0)->getExteriorRing()->get_Length(), 1.03 * 2 * pi * 31);
}

TEST(SmoothZones, KeepAStripOneCoarseCellWideUpToTheEdge) {
  ClassGrid grid{9, 7, {0, 25, 0, 0, 0, 25}, std::vector<std::uint8_t>(63)};
  std::fill_n(grid.classes.begin() + 27, 9, 4);
  EXPECT_GE(as_geometry(smooth_zones_of(grid, 0.55, 50).at(4)).get_Area(), 9 * 25 * 25);
  std::ranges::fill(grid.classes, 2);
  EXPECT_NEAR(as_geometry(smooth_zones_of(grid, 0.55, 50).at(2)).get_Area(), 63 * 25 * 25, 1e-6);
}

}  // namespace
}  // namespace talus
