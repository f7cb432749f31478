#include <numbers>

#include "boxes.hpp"

namespace talus::spheres {
namespace {

using std::numbers::pi;

/// Carnahan and Starling (1969), and the pair distribution at contact that follows.
double compressibility(double phi) {
  return (1 + phi + phi * phi - phi * phi * phi) / std::pow(1 - phi, 3);
}
double contact_value(double phi) {
  return (1 - phi / 2) / std::pow(1 - phi, 3);
}
/// Enskog's, for a ball whose diameter, mass and kT are 1.
double collision_rate(double phi) {
  return 24 * phi * contact_value(phi) / std::sqrt(pi);
}

struct Means {
  double compressibility;
  double collision_rate;
};

Means measure(Box& box, double duration) {
  const BoxTotals before = box.totals();
  box.advance_to(box.time() + duration);
  const BoxTotals after = box.totals();
  return {1 + (after.virial - before.virial) / (2 * (after.kinetic_action - before.kinetic_action)),
          2 * static_cast<double>(after.collisions - before.collisions) / box.count() / duration};
}

TEST(Statistics, AFluidHasItsKnownPressureAndCollisionRate) {
  TALUS_LONG_TEST();
  EXPECT_NEAR(compressibility(0.1), 1.521, 5e-4);
  EXPECT_NEAR(compressibility(0.3), 3.97, 5e-3);
  for (const double phi : {0.1, 0.3}) {
    Box box(fluid(2048, phi));
    box.advance_to(30 / collision_rate(phi));
    const Means means = measure(box, 500 / collision_rate(phi));
    EXPECT_NEAR(means.compressibility / compressibility(phi), 1, 0.005) << phi;
    EXPECT_NEAR(means.collision_rate / collision_rate(phi), 1, 0.007) << phi;
  }
}

TEST(Statistics, At49PercentALatticeStaysACrystalAndARandomStartIsAFluid) {
  TALUS_LONG_TEST();
  Box liquid(fluid(2048, 0.49, Arrangement::random));
  liquid.advance_to(1);
  EXPECT_NEAR(measure(liquid, 5).compressibility / compressibility(0.49), 1, 0.01);
  Box crystal(fluid(2048, 0.49));
  crystal.advance_to(1);
  EXPECT_LT(measure(crystal, 3).compressibility / compressibility(0.49), 0.85);
}

TEST(Statistics, ThePairDistributionMeetsItsContactValue) {
  TALUS_LONG_TEST();
  Box box(fluid(2048, 0.3));
  std::vector<double> mean(200);
  constexpr int snapshots = 40;
  for (int k = 0; k < snapshots; ++k) {
    box.advance_to(3 + 0.25 * k);
    const std::vector<double> g = box.pair_distribution(4, mean.size());
    for (std::size_t bin = 0; bin < mean.size(); ++bin) mean[bin] += g[bin] / snapshots;
  }
  for (std::size_t bin = 0; bin < 50; ++bin) EXPECT_EQ(mean[bin], 0);
  EXPECT_NEAR((1.5 * mean[50] - 0.5 * mean[51]) / contact_value(0.3), 1, 0.025);
  for (std::size_t bin = 175; bin < 200; ++bin) EXPECT_NEAR(mean[bin], 1, 0.015);
}

TEST(Statistics, AnIdealGasBetweenWallsHasAPairDistributionOfOne) {
  const Box box(
      {.count = 2000, .radius = {1e-3, 1e-3}, .start = Arrangement::random, .size = Triple{4, 5, 6}});
  for (const double g : box.pair_distribution(3.9, 4)) EXPECT_NEAR(g, 1, 0.03);
}

TEST(Statistics, ThePressureBetweenWallsIsWhatTheWallsFeel) {
  TALUS_LONG_TEST();
  for (const double gravity : {0.0, 0.5}) {
    Box box({.count = 108, .packing = 0.2}, {.gravity = gravity});
    const double room = box.size()[0] - 1;
    const double duration = 200;
    // The virial theorem, about the box's middle: what the walls and gravity do balances motion and
    // collisions.
    double outside = 0;
    for (double last = 0; last < duration;) {
      const double height = box.energy().potential - gravity * 108 * box.size()[2] / 2;
      const std::optional<BallImpact> impact = box.advance_to_impact(duration);
      outside += height * (box.time() - last);
      if (impact && !impact->other) outside += impact->impulse * room / 2;
      last = box.time();
    }
    EXPECT_NEAR(outside / (2 * box.totals().kinetic_action) / box.totals().compressibility(), 1, 0.003);
  }
}

TEST(Statistics, AGasCoolsByHaffsLaw) {
  TALUS_LONG_TEST();
  BoxSpec spec = fluid(4000, 0.1, Arrangement::random);
  spec.restitution = 0.98;
  Box box(spec);
  const double start = box.energy().translation;
  const double tau = 6 / ((1 - 0.98 * 0.98) * collision_rate(0.1));
  for (const double age : {0.5, 1.0, 2.0}) {
    box.advance_to(age * tau);
    EXPECT_NEAR(box.energy().translation / start * (1 + age) * (1 + age), 1, 0.015) << age;
  }
}

TEST(Statistics, PerfectlyRoughBallsKeepTheirEnergyAndShareIt) {
  TALUS_LONG_TEST();
  BoxSpec spec{.count = 1000, .radius = {0.3, 0.6}, .start = Arrangement::random, .packing = 0.25};
  spec.tangential_restitution = 1;
  Box box(spec);
  const Energy start = box.energy();
  ASSERT_EQ(start.rotation, 0);
  double share = 0;
  for (int k = 0; k < 100; ++k) {
    box.advance_to(5 + 0.3 * k);
    share += box.energy().rotation / start.total() / 100;
  }
  EXPECT_NEAR(share, 0.5, 0.005);
  EXPECT_NEAR(box.energy().total() / start.total(), 1, 1e-12);
}

TEST(Statistics, TenMillionCollisionsKeepTheEnergyAndLeaveNoOverlap) {
  TALUS_LONG_TEST();
  Box box(fluid(256, 0.4));
  const double energy = box.energy().total();
  while (box.totals().collisions < 10'000'000) {
    box.advance_to(box.time() + 5);
    ASSERT_LT(overlap_of_all_pairs(box), 1e-9);
    ASSERT_NEAR(box.energy().total() / energy, 1, 1e-10);
  }
  EXPECT_LT(box.max_overlap(), 1e-9);
}

TEST(Statistics, MixedSizesUnderGravityKeepTheEnergyAndLeaveNoOverlap) {
  TALUS_LONG_TEST();
  Box box({.count = 600, .radius = {0.01, 1}, .start = Arrangement::random, .packing = 0.3},
          {.gravity = 0.2});
  const double energy = box.energy().total();
  while (box.totals().collisions < 300'000) {
    box.advance_to(box.time() + 0.05);
    ASSERT_LT(overlap_of_all_pairs(box), 1e-9);
  }
  EXPECT_NEAR(box.energy().total() / energy, 1, 1e-10);
  EXPECT_LT(box.max_overlap(), 1e-11);
}

TEST(Statistics, GiantsPloughThroughManySmallBallsAndMissNone) {
  TALUS_LONG_TEST();
  for (const double gravity : {0.0, 2.0}) {
    Box box({.size = Triple{24, 23, 22},
             .boundary = std::array{Boundary::periodic, Boundary::periodic, Boundary::walls}},
            {.gravity = gravity});
    box.add_ball({.position = {2, 20, 12}, .velocity = {-6, 5, 4}, .radius = 5, .mass = 1e4});
    box.add_ball({.position = {12, 10, 6}, .velocity = {3, 0, -9}, .radius = 2, .mass = 1e3});
    // All are at rest, so only the giants' own searches can find them.
    const Box sites({.count = 6000, .radius = {0.05, 0.2}, .start = Arrangement::random, .size = box.size()});
    for (const BallState& site : states(sites)) {
      refusal_of([&] { box.add_ball({.position = site.position, .radius = site.radius, .mass = 1}); });
    }
    const double energy = box.energy().total();
    for (int k = 1; k <= 100; ++k) {
      box.advance_to(0.03 * k);
      ASSERT_LT(box.max_overlap(), 1e-10);
    }
    EXPECT_GT(box.totals().collisions, 3000);
    EXPECT_LT(overlap_of_all_pairs(box), 1e-9);
    EXPECT_NEAR(box.energy().total() / energy, 1, 1e-10);
  }
}

}  // namespace
}  // namespace talus::spheres
