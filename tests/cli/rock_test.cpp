#include <gmock/gmock.h>

#include "core/math.hpp"
#include "program.hpp"

namespace talus {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

class RockCommand : public test::Program {
 protected:
  /// A block of 100 x 200 x 300 with one corner at (1000, 0, 0).
  RockCommand() {
    folder.write("block.obj",
                 "v 1000 0 0\nv 1100 0 0\nv 1100 200 0\nv 1000 200 0\n"
                 "v 1000 0 300\nv 1100 0 300\nv 1100 200 300\nv 1000 200 300\n"
                 "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
  }

  static void expect_list(const std::string& json, const std::string& key,
                          const std::array<double, 3>& expected) {
    std::istringstream text(json.substr(json.find('[', json.find('"' + key + '"'))));
    std::array<double, 3> numbers{};
    char separator = 0;
    for (double& number : numbers) text >> separator >> number;
    EXPECT_THAT(numbers, Pointwise(DoubleNear(1e-11), expected)) << key;
  }
};

TEST_F(RockCommand, GivesABlocksClosedFormsAsJson) {
  const test::Ending ending = talus("rock block.obj --units cm --json");
  ASSERT_EQ(ending.status, 0);
  EXPECT_EQ(ending.err, "");
  EXPECT_NEAR(number_in(ending.out, "volume"), 6, 1e-12);
  EXPECT_NEAR(number_in(ending.out, "hull_volume"), 6, 1e-12);
  EXPECT_NEAR(number_in(ending.out, "area"), 22, 1e-12);
  EXPECT_EQ(number_in(ending.out, "triangles"), 12);
  expect_list(ending.out, "centre_of_mass", {10.5, 1, 1.5});
  expect_list(ending.out, "principal_inertia", {2.5, 5, 6.5});
  expect_list(ending.out, "dimensions", {1, 2, 3});
}

TEST_F(RockCommand, ScalesTurnsAndWritesARock) {
  const std::string scaled = talus("rock block.obj --up y --volume 48 --json -o scaled.ply").out;
  for (const std::string& json : {scaled, talus("rock scaled.ply --json").out}) {
    EXPECT_NEAR(number_in(json, "volume"), 48, 1e-10);
    EXPECT_NEAR(number_in(json, "area"), 88, 1e-10);
    expect_list(json, "principal_inertia", {80, 160, 208});
    expect_list(json, "dimensions", {2, 6, 4});
  }
}

TEST_F(RockCommand, DescribesATrueSphere) {
  const std::string json = talus("rock sphere --json").out;
  const double radius = std::cbrt(3 / (4 * pi));
  EXPECT_NEAR(number_in(json, "area"), 4 * pi * square(radius), 1e-12);
  expect_list(json, "dimensions", {2 * radius, 2 * radius, 2 * radius});
  const double inertia = 0.4 * square(radius);
  expect_list(json, "principal_inertia", {inertia, inertia, inertia});
  EXPECT_TRUE(test::mentions(talus("rock sphere --volume 2").out, {"2 m3", "5400 kg", "radius 0.78159 m"}));
}

TEST_F(RockCommand, WarnsOfAnUnlikelySizeAndRefusesBadInput) {
  EXPECT_TRUE(test::mentions(talus("rock block.obj").err, {"warning: block.obj", "units"}));
  EXPECT_TRUE(refuses("rock", {"ROCK"}));
  EXPECT_TRUE(refuses("rock none.obj", {"none.obj", "no such file"}));
  EXPECT_TRUE(refuses("rock cube", {"cube", "box"}));
  EXPECT_TRUE(refuses("rock block.obj --units yards", {"yards", "cm"}));
  EXPECT_TRUE(refuses("rock box --units cm", {"--volume"}));
  EXPECT_TRUE(refuses("rock box --volume nan", {"--volume"}));
  EXPECT_TRUE(refuses("rock box -o box.dxf", {"box.dxf", "obj"}));
  EXPECT_TRUE(refuses("rock block.obj -o ./block.obj", {"own file"}));
}

}  // namespace
}  // namespace talus
