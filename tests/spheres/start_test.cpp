#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "boxes.hpp"

namespace talus::spheres {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Start, HasTheGivenPackingAndTemperaturesAndNoMomentum) {
  const Box box(
      {.count = 300, .radius = {0.2, 0.6}, .temperature = 3, .rotational_temperature = 2, .packing = 0.25});
  EXPECT_NEAR(box.packing(), 0.25, 1e-14);
  EXPECT_NEAR(box.energy().translation, 1.5 * 300 * 3, 1e-10);
  EXPECT_NEAR(box.energy().rotation, 1.5 * 300 * 2, 1e-10);
  Triple momentum{};
  double mass = 0;
  for (const BallState& ball : states(box)) {
    momentum += ball.mass * ball.velocity;
    mass += ball.mass;
    EXPECT_THAT(ball.radius, AllOf(testing::Ge(0.2), testing::Le(0.6)));
    EXPECT_NEAR(ball.mass / box.ball(0).mass, std::pow(ball.radius / box.ball(0).radius, 3), 1e-12);
  }
  EXPECT_LT(length(momentum), 1e-11);
  EXPECT_NEAR(mass, 300, 1e-10);
}

TEST(Start, TakesMassesFromTheDensityUnlessTheyAreGiven) {
  BoxSpec spec =
      listed({{.position = {2, 2, 2}, .radius = 1}, {.position = {5, 5, 5}, .mass = 7}}, {9, 9, 9});
  spec.density = 3;
  const Box box(spec);
  EXPECT_DOUBLE_EQ(box.ball(0).mass, 4 * std::numbers::pi);
  EXPECT_EQ(box.ball(1).mass, 7);
}

TEST(Start, ACubicLatticeGivesEveryBallTwelveNeighboursUpToClosePacking) {
  const Box box(fluid(256, 0.74));
  const double spacing = box.size()[0] / 4 / std::numbers::sqrt2;
  const std::vector<double> g = box.pair_distribution(1.2 * spacing, 1);
  EXPECT_NEAR(g[0] * 255 * 4 / 3 * std::numbers::pi * std::pow(1.2 * spacing / box.size()[0], 3), 12, 1e-9);
  EXPECT_NEAR(overlap_of_all_pairs(box), 1 - spacing, 1e-12);
}

TEST(Start, ALatticeTakesAnyCountAndAnyBox) {
  for (std::uint64_t count = 1; count < 150; ++count) {
    EXPECT_LT(overlap_of_all_pairs(Box({.count = count, .packing = 0.2})), 1e-9) << count;
    EXPECT_LT(overlap_of_all_pairs(Box(fluid(count + 10, 0.2))), 1e-9) << count;
  }
  for (const Triple& size : {Triple{1.01, 30, 30}, Triple{700, 1.2, 1.2}, Triple{5, 20, 7}}) {
    EXPECT_LT(overlap_of_all_pairs(Box({.count = 500, .size = size})), 1e-9) << size[0];
  }
  EXPECT_LT(overlap_of_all_pairs(Box({.count = 500, .packing = 0.55})), 1e-9);
}

TEST(Start, GrowsToAPackingOfSixTenthsWithoutOrder) {
  TALUS_LONG_TEST();
  const Box box(fluid(2000, 0.6, Arrangement::random));
  EXPECT_LT(overlap_of_all_pairs(box), 1e-9);
  // A close-packed crystal has a peak at sqrt(2) spacings, where a glass has its first trough.
  const std::vector<double> g = box.pair_distribution(2, 20);
  EXPECT_LT(g[14], 0.8);
  EXPECT_LT(g[15], 1);

  BoxSpec mixed = fluid(1000, 0.6, Arrangement::random);
  mixed.radius = {0.01, 1};
  EXPECT_LT(overlap_of_all_pairs(Box(mixed)), 1e-9);
  EXPECT_LT(overlap_of_all_pairs(Box({.count = 4000, .start = Arrangement::random, .packing = 0.6})), 1e-9);
}

TEST(Start, DependsOnTheSeedAlone) {
  const BoxSpec spec = fluid(50, 0.4, Arrangement::random);
  EXPECT_EQ(fingerprint(Box(spec, {.seed = 5})), fingerprint(Box(spec, {.seed = 5})));
  EXPECT_NE(Box(spec, {.seed = 5}).ball(0).position, Box(spec, {.seed = 6}).ball(0).position);
}

TEST(Start, RefusesOverlapsByIdAcrossPeriodicFacesToo) {
  BoxSpec spec =
      listed({{.position = {2, 2, 2}}, {.position = {6, 6, 6}}, {.position = {6, 6.75, 6}}}, {9, 9, 9});
  EXPECT_THAT(refusal(spec), HasSubstr("Balls 1 and 2 overlap by 0.25 m"));
  spec.boundary = all_periodic;
  spec.balls[0].position = {0.25, 2, 2};
  spec.balls[2].position = {8.75, 2, 2};
  EXPECT_THAT(refusal(spec), HasSubstr("Balls 0 and 2 overlap by 0.5 m"));
  spec.balls[2].position = spec.balls[1].position;
  EXPECT_THAT(refusal(spec), HasSubstr("Balls 1 and 2 overlap by 1 m"));
}

TEST(Start, RefusesABallOutsideById) {
  BoxSpec spec = listed({{.position = {2, 2, 2}}, {.position = {5, 8.75, 5}}}, {9, 9, 9});
  EXPECT_THAT(refusal(spec), AllOf(HasSubstr("Ball 1 lies outside"), HasSubstr("y = 8.75")));
  spec.boundary = all_periodic;
  EXPECT_EQ(Box(spec).count(), 2);
  spec.balls[0].position[2] = -0.1;
  EXPECT_THAT(refusal(spec), HasSubstr("Ball 0 lies outside"));
}

TEST(Start, RefusesBallsThatCannotFitById) {
  BoxSpec spec = listed({{.position = {1, 1, 1}}, {.position = {5, 5, 2}, .radius = 2.5}}, {9, 9, 4});
  EXPECT_THAT(refusal(spec), AllOf(HasSubstr("Ball 1 cannot fit"), HasSubstr("along z")));
  spec.boundary = all_periodic;
  EXPECT_THAT(refusal(spec), AllOf(HasSubstr("Ball 1 cannot fit"), HasSubstr("twice its diameter")));
  EXPECT_THAT(refusal({.count = 100, .size = Triple{3, 3, 3}}), HasSubstr("Balls 0 to 99 cannot fit"));
  EXPECT_THAT(refusal(fluid(256, 0.75)),
              AllOf(HasSubstr("Balls 0 and "), HasSubstr("cannot fit on a lattice")));
  EXPECT_THAT(refusal(fluid(100, 0.7, Arrangement::random)),
              testing::ContainsRegex("Ball [0-9]+ cannot fit"));
}

TEST(Start, RefusesNumbersThatMakeNoSense) {
  const Triple size{9, 9, 9};
  EXPECT_THAT(refusal({.count = 5}), HasSubstr("either a packing or a size"));
  EXPECT_THAT(refusal({.count = 5, .packing = 0.1, .size = size}), HasSubstr("either a packing or a size"));
  EXPECT_THAT(refusal({.packing = 0.1}), HasSubstr("needs a size"));
  EXPECT_THAT(refusal({.count = 5, .balls = {{}}, .size = size}), HasSubstr("not both"));
  EXPECT_THAT(refusal({.count = 5, .radius = {2, 1}, .size = size}), HasSubstr("largest radius"));
  EXPECT_THAT(refusal({.count = 5, .size = size, .restitution = 1.5}), HasSubstr("restitution"));
  EXPECT_THAT(refusal({.count = 5, .temperature = NAN, .size = size}), HasSubstr("temperature"));
  EXPECT_THAT(refusal(fluid(32, 0.1), {.gravity = 1}), HasSubstr("Gravity needs a floor"));
  EXPECT_THAT(refusal(listed({{.radius = -1}}, size)), HasSubstr("Ball 0 cannot have a radius of -1"));
  EXPECT_THAT(refusal(listed({{.mass = 0}}, size)), HasSubstr("Ball 0 cannot have a mass of 0"));
  EXPECT_THAT(refusal(listed({{.velocity = {0, NAN, 0}}}, size)), HasSubstr("Ball 0 needs a finite"));
  EXPECT_THAT(refusal(listed({{.orientation = {}}}, size)), HasSubstr("orientation of ball 0"));
}

}  // namespace
}  // namespace talus::spheres
