#include "collision/line_set.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/random.hpp"

namespace talus {
namespace {

TEST(LineSet, FindsThePiecesThatTestingEachFinds) {
  RandomStream random(4, 0, Draw::place);
  std::vector<Polyline> lines(300);
  for (Polyline& line : lines) {
    const Vec2 start = 100 * random.direction().head<2>();
    line = {start, start + 9 * random.direction().head<2>(), start + 9 * random.direction().head<2>()};
  }
  const LineSet set(lines);
  for (int trial = 0; trial < 100; ++trial) {
    const Vec2 point = 110 * random.direction().head<2>();
    std::vector<double> distances;
    for (const Polyline& line : lines) {
      for (const int i : {1, 2}) distances.push_back(LineSet::Foot({line[i - 1], line[i]}, point).distance);
    }
    std::ranges::sort(distances);
    EXPECT_EQ(set.nearest(point).distance, distances.front());
    const std::vector<LineSet::Foot> near = set.near(point, 12);
    ASSERT_EQ(std::ssize(near), std::ranges::upper_bound(distances, 12) - distances.begin());
    for (std::size_t i = 0; i < near.size(); ++i) EXPECT_EQ(near[i].distance, distances[i]);
  }
}

TEST(LineSet, HasEndsOnlyWhereALineNeitherClosesNorJoinsAnother) {
  const LineSet set({{{0, 0}, {5, 0}}, {{5, 0}, {5, 4}, {7, 9}}, {{20, 0}, {22, 0}, {21, 3}, {20, 0}}});
  ASSERT_EQ(set.ends().size(), 2U);
  EXPECT_EQ(set.ends()[0].to, Vec2(0, 0));
  EXPECT_EQ(set.ends()[1].to, Vec2(7, 9));
}

TEST(LineSet, KnowsItsInsideAndItsDistance) {
  const LineSet yard({{{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}}, {{3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}}});
  EXPECT_TRUE(yard.encloses({1, 3}));
  EXPECT_FALSE(yard.encloses({4, 4}));
  EXPECT_FALSE(yard.encloses({-1, 6}));
  EXPECT_DOUBLE_EQ(yard.distance({4, 4.5}), 1);
  EXPECT_DOUBLE_EQ(yard.distance({12, 13}), 5);
  EXPECT_DOUBLE_EQ(yard.distance({12, 13}, 2), 2);
}

}  // namespace
}  // namespace talus
