#include <numbers>
#include <set>

#include "collision/ridge_contact.hpp"
#include "core/units.hpp"
#include "support/cover.hpp"
#include "terrain/earthworks.hpp"

namespace talus::test {
namespace {

constexpr double hectare = 1e4;

double kilojoules(double diameter_in_cm, double kind) {
  return kind * 38.7 * std::pow(diameter_in_cm, 2.31) / 1000;
}

/// A rock that flies east without gravity.
Scene shot(const Solid& solid, const Vec3& start, double speed, double duration = 2) {
  Scene scene =
      scene_of(level(), coulomb(0, 0), solid, placed(start, Quat::Identity(), {speed, 0, 0}), duration);
  scene.gravity = 0;
  return scene;
}

TEST(Forest, HitsComeAtTheRateOfTheoryOnAnyGrid) {
  constexpr double density = 1000 / hectare;
  constexpr double diameter = 0.02;
  constexpr double way = 300;
  constexpr int rocks = 100;
  for (const Solid& solid : {sphere_solid(1), box(1, 2, 1)}) {
    std::set<std::uint64_t> counts;
    for (const double cell : {0.5, 2.0, 10.0}) {
      // So heavy that no stem turns it, on lanes that do not overlap.
      Release release = placed({0, 0, 1.1}, Quat::Identity(), {30, 0, 0});
      release.count = rocks;
      release.place = [](std::uint64_t n, RandomStream&) {
        return Vec2(-way / 2, 3.0 * static_cast<double>(n) - 149);
      };
      Scene scene = scene_of(level(320, cell), coulomb(0, 0), solid, release, way / 30, 100);
      scene.gravity = 0;
      scene.rocks[0].density = 1e12;
      const Results results = simulate(with_trees(scene, {{{square_ring(155)}, density, diameter}}));
      std::uint64_t hits = 0;
      for (const Outcome& outcome : results.outcomes) hits += outcome.tree_hits;
      const double expected = rocks * way * density * (2 + diameter);
      EXPECT_NEAR(static_cast<double>(hits), expected, 3 * std::sqrt(expected)) << cell;
      counts.insert(hits);
    }
    EXPECT_EQ(counts.size(), 1U) << "the same stems stand on every grid";
  }
}

TEST(Forest, EachRockMeetsItsOwnDrawOfAStandAndTheSameListedTrees) {
  Scene scene = shot(sphere_solid(0.5), {-45, 0, 1}, 30, 3);
  scene.rocks[0].density = 1e12;
  scene.releases[0].count = 400;
  // A lane of 90 m by 1.1 m holds one stem on average, so a share of 1 / e of the rocks meets none.
  const Scene stand = with_trees(scene, {{{square_ring(49)}, 1 / (90 * 1.1), 0.1}});
  EXPECT_NEAR(static_cast<double>(std::ranges::count(outcomes_of(stand), 0U, &Outcome::tree_hits)) / 400,
              1 / std::numbers::e, 0.07);
  for (const Outcome& outcome : outcomes_of(with_trees(scene, {}, {{{0, 0.2}, 0.1}})))
    EXPECT_EQ(outcome.tree_hits, 1U);
}

TEST(Forest, AStandHasItsStemsDiametersAndConifers) {
  const Polyline clearing = square_ring(20);
  const Forest forest({{{square_ring(45), clearing}, 2, 0.3, 0.1, 0.25}}, {}, 1);
  std::vector<Primitive> stems;
  forest.gather(level(), {Vec2(-50, -50), Vec2(50, 50)}, 1, 0, stems);
  const auto count = static_cast<double>(stems.size());
  EXPECT_NEAR(count, 2 * (90 * 90 - 40 * 40), 350);
  Vec3 means = Vec3::Zero();
  for (const Primitive& stem : stems) {
    ASSERT_NEAR(stem.centre.lpNorm<Eigen::Infinity>(), 32.5, 12.5);
    means += Vec3(2 * stem.radius, square(2 * stem.radius - 0.3), static_cast<double>(stem.id % 2)) / count;
  }
  EXPECT_NEAR(means[0], 0.3, 0.003);
  EXPECT_NEAR(std::sqrt(means[1]), 0.1, 0.003);
  EXPECT_NEAR(means[2], 0.25, 0.012);
}

TEST(Forest, FindsEveryListedTreeThatReachesIntoAnArea) {
  RandomStream random(2, 0, Draw::forest);
  std::vector<Tree> trees(2000);
  for (Tree& tree : trees) tree = {{random.uniform(-40, 40), random.uniform(-9, 9)}, random.uniform(0.1, 3)};
  const Forest forest({}, trees, 1);
  const Terrain terrain = level();
  for (int trial = 0; trial < 100; ++trial) {
    const Box2 area =
        grown_by(Box2(Vec2{random.uniform(-45, 45), random.uniform(-14, 14)}), random.uniform(0, 3));
    std::vector<Primitive> stems;
    forest.gather(terrain, area, 1, 0, stems);
    EXPECT_EQ(std::ssize(stems), std::ranges::count_if(trees, [&](const Tree& tree) {
                return area.exteriorDistance(tree.place) <= tree.diameter / 2;
              }));
  }
}

TEST(Forest, AStemStopsARockOrFallsAndLeavesItTheRest) {
  for (const auto& [is_conifer, kind] : {std::pair(true, 0.93), {false, 1.59}}) {
    for (const Solid& solid : {sphere_solid(0.6), box(1, 1, 1)}) {
      const double capacity = kilojoules(30, kind);
      const auto outcome_with = [&, conifer = is_conifer](double energy) {
        const double speed = std::sqrt(2000 * energy / (2700 * solid.volume));
        return outcome_of(with_trees(shot(solid, {-5, 0, 0.7}, speed), {}, {{{0, 0}, 0.3, conifer}}));
      };
      const Outcome held = outcome_with(0.98 * capacity);
      EXPECT_NEAR(held.end.x(), -0.15 - (solid.is_sphere() ? 0.6 : 0.5), millimetre);
      EXPECT_EQ(std::pair(held.tree_hits, held.trees_felled), std::pair(1UL, 0UL));
      EXPECT_EQ(held.impacts.at(0).counterpart, Counterpart::tree);

      const Outcome through = outcome_with(capacity + 20);
      EXPECT_NEAR(in_kilojoules(through.samples.back().energy), 20, 1e-6);
      EXPECT_EQ(std::pair(through.tree_hits, through.trees_felled), std::pair(1UL, 1UL));
      EXPECT_NEAR(in_kilojoules(through.impacts.at(0).energy_before - through.impacts.at(0).energy_after),
                  capacity, 1e-6);
    }
  }
}

TEST(Forest, AGlancingOrAHighImpactCostsLess) {
  const auto loss = [](double aside, double height) {
    const Outcome outcome =
        outcome_of(with_trees(shot(sphere_solid(0.5), {-5, aside, height}, 12), {}, {{{0, 0}, 0.3}}));
    return in_kilojoules(outcome.samples.front().energy - outcome.samples.back().energy);
  };
  const double tip = 1.22 * std::pow(30, 0.8);
  EXPECT_NEAR(loss(0, (tip + 1.3) / 2), kilojoules(15, 0.93), 1e-6);
  EXPECT_EQ(loss(0, tip + 0.1), 0);
  EXPECT_GT(loss(0.64, 1), 0);
  EXPECT_LT(loss(0.64, 1), loss(0, 1) / 3);
  EXPECT_EQ(loss(0.651, 1), 0);
}

TEST(Forest, ARockThatComesDownIntoItIsInNoStem) {
  Release release = scattered({-40, 0}, 8, 30, 42);
  release.velocity = {12, 0, 0};
  const Scene scene = with_trees(scene_of(level(), coulomb(0.3, 0.6), assorted_rocks(), release, 2.6),
                                 {{{square_ring(49)}, 3000 / hectare, 0.1, 0.03}});
  std::uint64_t hits = 0;
  for (const Outcome& outcome : outcomes_of(scene)) {
    EXPECT_LT(outcome.max_penetration, millimetre);
    hits += outcome.tree_hits;
  }
  EXPECT_GT(hits, 42U);
}

TEST(Forest, StemsMeetTheRocksRealShape) {
  const auto hits = [](const Solid& solid) {
    return outcome_of(with_trees(shot(solid, {-5, 0, 1}, 5), {}, {{{0, 0.5}, 0.4}, {{0, -0.5}, 0.4}}))
        .tree_hits;
  };
  EXPECT_EQ(hits(box(2.5, 0.59, 0.5)), 0U);
  EXPECT_EQ(hits(box(2.5, 0.61, 0.5)), 2U);
}

TEST(Forest, NoRockEntersAStemThatHoldsOrGainsEnergy) {
  for (const Ground& ground : {coulomb(0.4, 0.4, 0.05), slip_class("medium"), built_in("soil")}) {
    Release release = scattered({-30, 0}, 8, 1, 21);
    release.velocity = {6, 0, 0};
    const Scene scene =
        with_trees(scene_of(rough_slope(120, 3, 38, 0.3), ground, assorted_rocks(), release, 12, 0.03),
                   {{{square_ring(55)}, 700 / hectare, 0.8, 0.1, 0}});
    double deepest = -infinity;
    for (const Outcome& outcome : outcomes_of(scene)) {
      EXPECT_NE(outcome.fate, Fate::failed);
      ASSERT_EQ(outcome.trees_felled, 0U);
      EXPECT_TRUE(gains_no_energy(scene, outcome));
      EXPECT_LT(outcome.max_penetration, millimetre);
      deepest = std::max(deepest, deepest_in(*scene.cover->forest, scene, outcome));
    }
    EXPECT_NEAR(deepest, 0, millimetre) << "some rock leans on a stem, and none is in one";
  }
}

TEST(Shrubs, TakeMomentumInProportionToTheWayThroughThem) {
  const auto speed_after = [](double height) {
    const Scene scene = covered(shot(box(1, 1, 1), {-40, 0, height}, 20, 4),
                                {.shrubs = {{LineSet({square_ring(20)}), 2, 400}}});
    return outcome_of(scene).samples.back().velocity.x();
  };
  EXPECT_NEAR(speed_after(1), 20 - 400.0 * 40 / 2700, 0.1);
  EXPECT_EQ(speed_after(3), 20);
}

Net net_across(double x, double height, double capacity, std::size_t barrier = 0) {
  return {barrier, LineSet({{{x, -45}, {x, 0}, {x, 45}}}), height, 1000 * capacity};
}

TEST(Net, CatchesARockOrLetsItOverOrThroughWithWhatIsLeft) {
  const auto outcome_with = [](double height, double capacity) {
    return outcome_of(
        covered(shot(box(1, 1, 1), {-5, 0, 2}, 10), {.nets = {net_across(0, height, capacity)}}));
  };
  const Outcome caught = outcome_with(3, 136);
  EXPECT_EQ(caught.fate, Fate::caught);
  EXPECT_NEAR(caught.end.x(), -0.5, 1e-9);
  EXPECT_NEAR(caught.time, 0.45, 1e-9);
  ASSERT_EQ(caught.barrier_hits.size(), 1U);
  EXPECT_NEAR(in_kilojoules(caught.barrier_hits[0].crossing.energy()), 135, 1e-9);
  EXPECT_EQ(caught.impacts.at(0).counterpart, Counterpart::barrier);

  const Outcome through = outcome_with(3, 100);
  ASSERT_EQ(through.barrier_hits.size(), 1U);
  EXPECT_EQ(through.barrier_hits[0].result, BarrierResult::broke_through);
  EXPECT_NEAR(in_kilojoules(through.samples.back().energy), 35, 1e-9);

  for (const double height : {1.49, 0.0}) {
    const Outcome over = outcome_with(height, 1000);
    ASSERT_EQ(over.barrier_hits.size(), 1U);
    EXPECT_EQ(over.barrier_hits[0].result, BarrierResult::passed_over);
    EXPECT_NEAR(over.barrier_hits[0].crossing.time, 0.45, 1e-9);
    EXPECT_NEAR(in_kilojoules(over.samples.back().energy), 135, 1e-9);
  }
}

/// A ball of radius 0.5 flies at a net of 3 m, which runs from y = -45 to 45.
BarrierResult result_for_ball(double y, double z, const Vec3& velocity = {10, 0, 0}) {
  Scene scene = covered(shot(sphere_solid(0.5), {-5, y, z}, 0, 0.7), {.nets = {net_across(0, 3, 1e6)}});
  scene.releases[0].velocity = velocity;
  const Outcome outcome = outcome_of(scene);
  EXPECT_EQ(outcome.barrier_hits.size(), 1U);
  const BarrierResult result = outcome.barrier_hits.at(0).result;
  const double energy_left = result == BarrierResult::caught ? 0 : outcome.mass * velocity.squaredNorm() / 2;
  EXPECT_NEAR(outcome.end_energy, energy_left, 1e-6) << "a rock that is not held loses nothing";
  return result;
}

TEST(Net, HoldsOnlyARockThatIsWhollyBelowItsRopeAndBetweenItsEnds) {
  using enum BarrierResult;
  EXPECT_EQ(result_for_ball(0, 2.5 - millimetre), caught);
  EXPECT_EQ(result_for_ball(0, 2.5 + millimetre), struck_rope);
  EXPECT_EQ(result_for_ball(0, 3.5 - millimetre), struck_rope);
  EXPECT_EQ(result_for_ball(0, 3.5 + millimetre), passed_over);
  for (const double side : {-1.0, 1.0}) {
    EXPECT_EQ(result_for_ball(side * (44.5 - millimetre), 1), caught);
    EXPECT_EQ(result_for_ball(side * (44.5 + millimetre), 1), struck_end);
    EXPECT_EQ(result_for_ball(side * (45.5 - millimetre), 1), struck_end);
  }
  // Falling at 45 degrees, its path passes the rope at a distance of (z - 8) / sqrt(2).
  const double grazing = 8 + 0.5 * std::numbers::sqrt2;
  EXPECT_EQ(result_for_ball(0, grazing - 2 * millimetre, {10, 0, -10}), struck_rope);
  EXPECT_EQ(result_for_ball(0, grazing + 2 * millimetre, {10, 0, -10}), passed_over);
}

TEST(Net, ItsCountsAddUp) {
  Release release = scattered({-40, 0}, 3, 12, 70);
  release.velocity = {5, 0, 0};
  const Scene scene =
      covered(scene_of(Incline{38}.terrain(100, 5), coulomb(0.45, 0.6), assorted_rocks(), release, 30, 0.2),
              {.nets = {net_across(0, 2.5, 250), net_across(2, 0, 0, 1)}});
  std::array<int, barrier_result_names.size()> results{};
  int beyond = 0;
  int caught = 0;
  for (const Outcome& outcome : outcomes_of(scene)) {
    EXPECT_TRUE(gains_no_energy(scene, outcome));
    caught += outcome.fate == Fate::caught ? 1 : 0;
    ASSERT_FALSE(outcome.barrier_hits.empty());
    const BarrierHit& first = outcome.barrier_hits.front();
    const bool is_held =
        first.result == BarrierResult::caught || first.result == BarrierResult::broke_through;
    EXPECT_EQ(is_held, first.crossing.top <= 2.5);
    for (const BarrierHit& hit : outcome.barrier_hits)
      ++(hit.crossing.place == 0 ? results.at(static_cast<std::size_t>(hit.result)) : beyond);
  }
  for (const int count : std::span(results).first(4)) EXPECT_GT(count, 1);
  EXPECT_EQ(results[0], caught);
  EXPECT_EQ(70 - caught, beyond);
}

Terrain built(Terrain terrain, std::vector<Earthwork> works) {
  terrain.build(std::make_shared<const Earthworks>(terrain, std::move(works)));
  return terrain;
}

TEST(Earthworks, HaveTheirTrueSectionOnACoarseGrid) {
  const Incline incline{15};
  const Vec2 along = Vec2(1, 3).normalized();
  const Vec2 across(along.y(), -along.x());
  const Terrain natural = incline.terrain(100, 5);
  for (const double rise : {3.0, -2.0}) {
    const Terrain terrain = built(natural, {{7, {{-30 * along, 30 * along}}, rise, 1.5, 60}});
    for (int step = -200; step <= 200; ++step) {
      const Vec2 axis = 0.1 * step * along;
      const double aside = 0.03 * step + 0.001;
      const Vec2 point = axis + aside * across;
      const double fall = std::max(0.0, std::abs(aside) - 0.75) * std::numbers::sqrt3;
      const double crest = natural.height_at(axis) + rise;
      const double ground = natural.height_at(point);
      const double expected = rise > 0 ? std::max(ground, crest - fall) : std::min(ground, crest + fall);
      ASSERT_NEAR(terrain.height_at(point), expected, 1e-6) << aside;
      EXPECT_EQ(terrain.earthwork_at(point), expected == ground ? std::nullopt : std::optional(7UL));
    }
  }
}

TEST(Earthworks, HoldTheVolumeOfAPrismoid) {
  const Terrain natural = level(100, 5);
  const Earthworks works(natural, {{0, {{{-20, -7}, {20, 23}}}, 2, 3, 45}});
  // The crest is 53 x 3 m, the middle 55 x 5 m and the base 57 x 7 m.
  EXPECT_NEAR(works.volumes(natural)[0], 2.0 / 6 * (53 * 3 + 4 * 55 * 5 + 57 * 7), 1e-4);
}

const Polyline winding = {{-14, -58}, {-10, -20}, {-16, -6}, {-13, 1}, {-5, 4}, {-12, 18}, {-11, 70}};

TEST(Earthworks, LeaveNoCrackAndKeepTheirHeightAlongAWindingLine) {
  const Terrain natural = rough_slope(100, 5, 25, 0.5);
  const Terrain terrain = built(natural, {{0, {winding}, 4, 1, 65}});
  for (std::size_t i = 2; i + 1 < winding.size(); ++i) {
    const Vec2 point = (winding[i - 1] + winding[i]) / 2;
    EXPECT_NEAR(terrain.height_at(point) - natural.height_at(point), 4, 0.2);
  }
  terrain.earthworks()->for_each_facet({0, 0}, {99, 99}, [&](const Facet& facet) {
    for (const Vec2& corner : facet.outline) {
      for (const Vec2& nudge : {Vec2(1e-6, 2e-6), Vec2(-2e-6, -1e-6)}) {
        if (!natural.grid().spans(corner + nudge)) continue;
        ASSERT_NEAR(terrain.height_at(corner + nudge), facet.height_at(corner), 1e-3);
      }
    }
  });
}

// A face overlaps its neighbours but at ridges. Without that, a corner slips into the foot of a wall.
TEST(Earthworks, ASideCountsAsARidgeOnlyIfAllOfItIsOne) {
  const Terrain terrain = built(rough_slope(100, 5, 25, 0.3), {{0, {winding}, 4, 0.5, 65}});
  Patch patch;
  patch.gather(terrain, {Vec2(-30, -30), Vec2(10, 30)});
  const auto is_on_a_ridge = [&](const Vec3& point) {
    return std::ranges::any_of(patch.ridges(), [&](const Patch::Ridge& ridge) {
      const Segment segment = segment_of(patch, ridge);
      return (segment.at(segment.nearest(point)) - point).norm() < tolerance::seam;
    });
  };
  int ridges = 0;
  for (const Patch::Face& face : patch.faces()) {
    for (std::size_t k = 0; k < 3; ++k) {
      if (!face.side_is_ridge[k]) continue;
      ++ridges;
      const Vec3& from = patch.corner(face.corners[k]);
      for (const double share : {0.02, 0.5, 0.98})
        EXPECT_TRUE(is_on_a_ridge(from + share * (patch.corner(face.corners[(k + 1) % 3]) - from)))
            << from.transpose();
    }
  }
  EXPECT_GT(ridges, 500);
}

/// How deep the corners of a rock and points along its edges are below the surface, along its normal.
double deepest_point(const Terrain& terrain, const Solid& solid, const Sample& sample) {
  double deepest = -infinity;
  const auto probe = [&](const Vec3& point) {
    const double below = terrain.height_at(point.head<2>()) - point.z();
    if (below > 0) deepest = std::max(deepest, below * plane_under(terrain, point.head<2>())->normal.z());
  };
  if (solid.is_sphere()) {
    const std::optional<Plane> plane = plane_under(terrain, sample.position.head<2>());
    probe(sample.position - solid.sphere_radius * plane->normal);
  }
  for (const Triangle& triangle : solid.hull.triangles) {
    const int parts = solid.hull.triangles.size() > 12 ? 1 : 10;
    for (int part = 0; part < parts; ++part) {
      const Vec3& from = solid.hull.vertices[triangle[0]];
      probe(sample.position +
            sample.orientation * (from + (solid.hull.vertices[triangle[1]] - from) * part / parts));
    }
  }
  return deepest;
}

TEST(Earthworks, NoRockPassesThroughADamOrSinksIntoADitchsWalls) {
  for (const auto& [rise, cell, speed] :
       {std::tuple(4.0, 5.0, 5.0), {3.0, 5.0, 60.0}, {2.0, 1.0, 12.0}, {-3.0, 5.0, 5.0}}) {
    Release release = scattered({-35, 0}, 12, 0.2, 14);
    release.velocity = Incline{25}.downhill() * speed;
    const Scene scene = scene_of(
        built(rough_slope(100, cell, 25, 0.06 * cell), {{0, {winding}, rise, rise > 0 ? 0.5 : 3, 65}}),
        coulomb(0.25, 0.4, 0.05), assorted_rocks(), release, std::min(10.0, 100 / speed), 0.25 / speed);
    int struck = 0;
    for (const Outcome& outcome : outcomes_of(scene)) {
      EXPECT_NE(outcome.fate, Fate::failed);
      EXPECT_TRUE(gains_no_energy(scene, outcome));
      EXPECT_LT(outcome.max_penetration, millimetre);
      struck += std::ranges::count(outcome.impacts, Counterpart::barrier, &Impact::counterpart) > 0 ? 1 : 0;
      for (const Sample& sample : outcome.samples) {
        ASSERT_LT(deepest_point(scene.terrain, scene.rocks[outcome.rock].solid, sample), millimetre)
            << rise << " m, rock " << outcome.id << " at " << sample.time;
      }
    }
    EXPECT_GE(struck, 5) << rise;
  }
}

TEST(Earthworks, HeightsCountFromTheBuiltGroundAndItsOwnClassActs) {
  Scene scene = scene_of(built(level(100, 5), {{0, {{{1, -20}, {1, 20}}}, -2, 2, 60, 1}}), coulomb(0, 1),
                         sphere_solid(0.3), dropped({1, 1}, 1), 0.9);
  scene.grounds.push_back(coulomb(0.5, 1));
  const Outcome outcome = outcome_of(scene);
  EXPECT_NEAR(outcome.start.z(), -0.7, 1e-6);
  EXPECT_NEAR(outcome.max_height, 1.3, 1e-6);
  EXPECT_NEAR(outcome.impacts.at(0).energy_after / outcome.impacts.at(0).energy_before, 0.25, 1e-9);
}

}  // namespace
}  // namespace talus::test
