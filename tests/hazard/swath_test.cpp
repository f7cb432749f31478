#include "hazard/swath.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <vector>

#include "collision/line_set.hpp"
#include "core/random.hpp"

namespace talus {
namespace {

TEST(Swath, HasTheTargetsWithinReachOfAStrideInAnyDirection) {
  const Grid map{.columns = 30, .rows = 24, .cell_size = {0.5, 0.7}};
  Swath swath(map);
  RandomStream random(6, 0, Draw::place);
  for (int trial = 0; trial < 400; ++trial) {
    const Vec2 from = 8 * random.direction().head<2>();
    // Some strides run along a row or a column, and some have no length.
    const std::array<Vec2, 4> axes = {Vec2(1, 1), Vec2(1, 0), Vec2(0, 1), Vec2(0, 0)};
    const Stride stride{from, from + 4 * random.direction().head<2>().cwiseProduct(axes.at(trial % 4))};
    const double reach = random.uniform(0.1, 3);
    std::vector<std::size_t> expected;
    map.cells().for_each([&](Cell cell) {
      const Vec2 centre = map.centre(cell);
      const double distance =
          stride.to == from ? (centre - from).norm() : LineSet::Foot({from, stride.to}, centre).distance;
      if (distance <= reach) expected.push_back(map.index(cell));
    });
    std::vector<std::size_t> found;
    for (const Passage& passage : swath.target_passages({&stride, 1}, reach))
      found.push_back(map.index(passage.cell));
    std::ranges::sort(found);
    ASSERT_EQ(found, expected) << trial;
  }
}

}  // namespace
}  // namespace talus
