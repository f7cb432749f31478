#include <gtest/gtest.h>

#include "core/archive.hpp"
#include "geometry/hull.hpp"
#include "support/brute_force_depth.hpp"
#include "world/test_world.hpp"

namespace talus::test {
namespace {

using world::Phase;

/// A block lying on a ramp, or on a slab that the ground holds.
world::RockId lay_block(TestWorld& world, double degrees, bool on_slab) {
  const Quat frame = tilted(degrees, Vec3::UnitY());
  if (on_slab)
    world.add(world.shape(block(12, 4, 0.5)), {.position = frame * Vec3(0, 0, 0.25), .orientation = frame},
              {0, 0.9});
  return world.add(world.shape(block(1, 1, 0.4)),
                   {.position = frame * Vec3(-2, 0, on_slab ? 0.7 : 0.2), .orientation = frame}, {0, 0.4});
}

TEST(Ramp, HoldsABlockJustUnderTheFrictionAngleAndLetsItSlideJustOver) {
  // Between the rocks too, the friction is 0.6: the geometric mean.
  const double limit = std::atan(0.6) * 180 / pi;
  for (const bool on_slab : {false, true}) {
    const Ground ground{.name = "lab", .friction = on_slab ? 2 : 0.6};
    TestWorld under({.terrain = ramp(limit - 0.1), .ground = ground});
    const auto held = lay_block(under, limit - 0.1, on_slab);
    const Vec3 start = under.engine.state(held).position;
    under.engine.advance_to(5);
    EXPECT_EQ(under.engine.status(held).phase, Phase::asleep);
    EXPECT_LT((under.engine.state(held).position - start).norm(), 1e-4);

    TestWorld over({.terrain = ramp(limit + 0.1), .ground = ground});
    const auto sliding = lay_block(over, limit + 0.1, on_slab);
    over.engine.advance_to(5);
    const double angle = radians(limit + 0.1);
    const double speed = 5 * gravity * (std::sin(angle) - 0.6 * std::cos(angle));
    EXPECT_NEAR(over.engine.state(sliding).velocity.norm(), speed, 1e-3 * speed);
  }
}

TEST(Ramp, ABallRollsDownASlabAtFiveSevenths) {
  TestWorld world({.terrain = ramp(10)});
  const Quat frame = tilted(10, Vec3::UnitY());
  world.add(world.shape(block(12, 4, 0.5)), {.position = frame * Vec3(0, 0, 0.25), .orientation = frame});
  world.add(world.shape(sphere_solid(0.3)), {frame * Vec3(-4, 0, 0.8)});
  world.engine.advance_to(2);
  EXPECT_NEAR(world.engine.state(1).velocity.norm(), 2 * 5.0 / 7 * gravity * std::sin(radians(10)), 1e-4);
}

TEST(Stack, TenBoxesStandForAMinute) {
  // A field that adds nothing keeps them awake, so that standing is the solver's work.
  for (const bool is_awake : {false, true}) {
    TestWorld world({.terrain = ramp(0)});
    const Shape& cube = world.shape(block(1, 1, 1));
    for (int i = 0; i < 10; ++i)
      world.add(
          cube,
          {{0.02 * (i % 3), 0, 0.5 + 1.0005 * i}, Vec3::Zero(), tilted(i % 4 < 2 ? 0 : 7, Vec3::UnitZ())});
    if (is_awake) world.engine.set_force_field([](auto&&...) { return Wrench{}; });
    world.engine.advance_to(is_awake ? 10 : 60);
    EXPECT_EQ(world.engine.is_still(), !is_awake);
    EXPECT_LT((world.engine.state(9).position - Vec3(0, 0, 9.5)).norm(), 3e-3);
    EXPECT_LT(world.engine.state(9).velocity.norm(), 1e-4);
  }
}

TEST(Stack, EachRockKeepsTheTimeAtWhichItStopped) {
  TestWorld world({.terrain = ramp(0)});
  const auto slab = world.add(world.shape(block(20, 4, 1)), {{0, 0, 0.502}});
  const auto slider = world.add(world.shape(block(1, 1, 0.3)), {{-8, 0, 1.152}, {9, 0, 0}});
  world.engine.advance_to(10);
  ASSERT_TRUE(world.engine.is_still());
  EXPECT_LT(world.engine.status(slab).since, 0.1);
  EXPECT_GT(world.engine.status(slider).since, 1);
}

TEST(Stack, FallsWhenItsFootIsTakenAway) {
  TestWorld world({.terrain = ramp(0)});
  const Shape& cube = world.shape(block(1, 1, 1));
  for (int i = 0; i < 3; ++i) world.add(cube, {{0, 0, 0.5 + i}});
  world.engine.advance_to(2);
  ASSERT_TRUE(world.engine.is_still());
  world.engine.remove(0);
  world.engine.advance_to(2.2);
  EXPECT_NEAR(world.engine.state(2).position.z(), 2.5 - gravity * 0.02, 1e-4);
  world.engine.advance_to(1e6);
  EXPECT_NEAR(world.engine.state(2).position.z(), 1.5, 1e-3);
  EXPECT_LT(world.engine.status(2).since, 4);
}

// A slowly rolling ball keeps the top of a tower awake. Its load must still reach the narrow foot.
TEST(Stack, SleepsFarFromWhatMovesAndTopplesWhenThatOutweighsIt) {
  TestWorld world({.terrain = ramp(0)});
  world.add(world.shape(block(0.2, 1, 0.1)), {{0, 0, 0.05}});
  const Shape& slab = world.shape(block(1, 1, 0.1));
  for (int i = 0; i < 10; ++i) world.add(slab, {{0, 0, 0.15 + 0.1 * i}});
  const auto plank = world.add(world.shape(block(4, 1, 0.1)), {{0, 0, 1.15}});
  constexpr double speed = 0.01;
  const auto ball =
      world.add(world.shape(sphere_solid(0.5)),
                {.position = {0, 0, 1.7}, .velocity = {speed, 0, 0}, .spin = {0, speed / 0.5, 0}});
  const double ball_mass = world.engine.body(ball).mass;
  const double tipping_point = 0.1 * (ball_mass + 2700 * 1.4) / ball_mass;

  bool has_slept = false;
  while (world.engine.state(plank).spin.norm() < 0.01 && world.engine.time() < 100) {
    world.engine.advance_to(world.engine.time() + 0.1);
    has_slept = has_slept || world.engine.status(3).phase == Phase::asleep;
  }
  EXPECT_TRUE(has_slept);
  EXPECT_NEAR(world.engine.state(ball).position.x(), tipping_point, 0.1 * tipping_point);
}

TEST(Stack, PebblesCarryABoulderAHundredTimesTheirSize) {
  TestWorld world({.terrain = ramp(0)});
  const Shape& cube = world.shape(block(1, 1, 1));
  for (const Vec2& at : {Vec2(-2, -2), Vec2(2, -2), Vec2(0, 2)}) {
    world.add(cube, {.position = {at.x(), at.y(), 0.025}, .scale = 0.05});
  }
  const auto boulder = world.add(cube, {.position = {0, 0, 2.7}, .scale = 5});
  world.engine.advance_to(4);
  EXPECT_TRUE(world.engine.is_still());
  EXPECT_NEAR(world.engine.state(boulder).position.z(), 2.55, 2e-3);
  EXPECT_FALSE(world.overlaps_by(2e-3));
}

TEST(Pile, OfHullsAndBallsComesToRestWithoutOverlapOrGainOfEnergy) {
  // Without a resistance, a ball that the pile leaves free would rightly roll for ever.
  TestWorld world(
      {.terrain = bowl(),
       .ground = {.name = "lab", .restitution = 0.2, .friction = 0.6, .sphere_rolling_resistance = 0.1}});
  world.add_heap(
      {&world.shape(stone(1)), &world.shape(stone(2)), &world.shape(block(1.2, 0.9, 0.3)),
       &world.shape(stone(3)), &world.shape(stone(4)), &world.shape(stone(5)), &world.shape(stone(6))},
      59, 4, 2);
  world.add(world.shape(sphere_solid(0.4)), {{0, 0, 0.5}});
  const double weight = 2700 * gravity;
  double energy = world.totals().energy;
  // A hull that lands on two points swings about them, all but undamped, for tens of seconds.
  for (int i = 1; i <= 160 && !world.engine.is_still(); ++i) {
    world.engine.advance_to(0.25 * i);
    ASSERT_FALSE(world.overlaps_by(2e-3)) << i;
    // Pushing out of overlap may lift each rock by a little.
    ASSERT_LT(world.totals().energy, energy + 60 * weight * 1e-4) << i;
    energy = world.totals().energy;
  }
  EXPECT_TRUE(world.engine.is_still());
}

TEST(Pile, ARockThatHangsBetweenTwoOthersStopsSwingingOverNaturalGround) {
  // A double pyramid lies with its tips on the steep faces of two wedges. Its centre is below their axis.
  const std::vector<Vec3> pyramid = {{-2, 0, 0}, {2, 0, 0}, {0, 0.3, 0.1}, {0, -0.3, 0.1}, {0, 0, -0.6}};
  const std::vector<Vec3> wedge = {{0, -3, 0}, {0, 3, 0}, {1, -3, 3}, {1, 3, 3}, {6, -3, 0}, {6, 3, 0}};
  const auto lying = [](TestWorld& world, const std::vector<Vec3>& corners, const Vec3& at,
                        const Quat& turn) {
    const Mesh hull = convex_hull(corners);
    return world.add(world.shape(make_solid(hull, 0)),
                     {.position = at + turn * mass_properties(hull).centre_of_mass, .orientation = turn});
  };
  for (const GroundLaw law : {GroundLaw::coulomb, GroundLaw::plastic}) {
    TestWorld world(
        {.terrain = ramp(0),
         .ground = {.name = "lab", .law = law, .friction = 0.6, .strength = 1e7, .drag_speed = 50}});
    lying(world, wedge, {1.5, 0, 0}, Quat::Identity());
    lying(world, wedge, {-1.5, 0, 0}, tilted(180, Vec3::UnitZ()));
    const auto hanging = lying(world, pyramid, {0, 0, 1.501}, tilted(15, Vec3::UnitX()));
    world.engine.advance_to(29);
    ASSERT_EQ(world.engine.status(hanging).phase, Phase::moving);
    world.engine.advance_to(70);
    EXPECT_EQ(world.engine.is_still(), law == GroundLaw::plastic);
    EXPECT_GT(world.engine.state(hanging).position.z(), 1.3);
  }
}

TEST(Pile, OfThinPlatesOrOfPebblesAmongBouldersComesToRestOnTheGround) {
  for (const bool of_plates : {true, false}) {
    TestWorld world({.terrain = bowl()});
    const Solid solid = of_plates ? block(1.2, 0.9, 0.03) : stone(1);
    const Shape& shape = world.shape(solid);
    RandomStream random(5, 0, Draw::orientation);
    for (int i = 0; i < 27; ++i) {
      const double size = of_plates ? 0.8 : 0.8 * std::pow(0.1, i % 3);
      const int layer = i / 9;
      world.add(shape, {.position = 1.8 * Vec3(i % 3 - 1, i / 3 % 3 - 1, layer + 1),
                        .orientation = random.orientation(),
                        .scale = size / shape.radius});
    }
    world.engine.advance_to(40);
    EXPECT_TRUE(world.engine.is_still());
    EXPECT_FALSE(world.overlaps_by(2e-3));
    const BruteForceDepth ground(world.terrain());
    for (world::RockId id = 0; id < 27; ++id) {
      const State state = world.engine.state(id);
      const Body& body = world.engine.body(id);
      EXPECT_LT(ground.depth(solid, body.scale, state.position, body.solid_orientation(state)), 1e-3);
    }
  }
}

TEST(Pile, StaysOutOfTheGroundWithAStepOfAFifthOfASecond) {
  for (const Integrator integrator : {Integrator::exact, Integrator::midpoint}) {
    TestWorld world({.terrain = bowl(), .step = 0.2, .integrator = integrator});
    world.add_heap({&world.shape(stone(1)), &world.shape(sphere_solid(0.5)), &world.shape(block(1, 1, 1))},
                   36, 3, 2);
    world.engine.advance_to(4);
    EXPECT_FALSE(world.overlaps_by(3e-3));
    const BruteForceDepth ground(world.terrain());
    for (world::RockId id = 2; id < 36; id += 3) {
      const State state = world.engine.state(id);
      const Body& cube = world.engine.body(id);
      EXPECT_LT(ground.depth(block(1, 1, 1), cube.scale, state.position, cube.solid_orientation(state)),
                1e-3);
    }
  }
}

std::unique_ptr<TestWorld> slide(int threads, bool has_rocks = true) {
  auto world = std::make_unique<TestWorld>(
      Setting{.terrain = bowl(), .ground = built_in_grounds()[1], .threads = threads});
  if (has_rocks)
    world->add_heap(
        {&world->shape(stone(1)), &world->shape(sphere_solid(0.5)), &world->shape(block(1, 1, 0.5))}, 72, 6,
        4);
  return world;
}

TEST(SameBytes, OnAnyThreadsInAnyCallsAndAfterSaving) {
  constexpr double end = 1.8;
  const auto plain = slide(1);
  plain->engine.advance_to(end);
  ASSERT_GT(plain->impacts.size(), 300U);

  const auto shared = slide(3);
  shared->engine.advance_to(end);
  EXPECT_EQ(shared->numbers(), plain->numbers());
  EXPECT_EQ(shared->impacts.size(), plain->impacts.size());

  const auto watched = slide(1);
  for (int i = 1; i <= 100; ++i) {
    watched->engine.advance_to_impact(0.013 * i);
    watched->engine.advance_to(0.013 * i);
    watched->numbers();
    if (i % 20 == 0) watched->engine.touch_points();
  }
  watched->engine.advance_to(watched->engine.next_sync_point());
  std::stringstream saved;
  Saver saver(saved);
  watched->engine.serialize(saver, {});
  watched->engine.advance_to(end);
  EXPECT_EQ(watched->numbers(), plain->numbers());

  const auto resumed = slide(1, false);
  Loader loader(saved);
  resumed->engine.serialize(loader, [&](world::RockId id) { return plain->engine.body(id); });
  resumed->engine.advance_to(end);
  EXPECT_EQ(resumed->numbers(), plain->numbers());
}

TEST(Impulse, AtAPointGivesVelocityAndSpinAndWakesTheRock) {
  TestWorld world({.terrain = ramp(0)});
  world.add(world.shape(block(1, 1, 1)), {{0, 0, 0.5}});
  world.engine.advance_to(3);
  ASSERT_TRUE(world.engine.is_still());
  world.engine.apply_impulse(0, {0, 0, 2700 * 5}, {0.02, 0, 0});
  world.engine.advance_to(3.1);
  EXPECT_NEAR(world.engine.state(0).velocity.z(), 5 - gravity * 0.1, 1e-9);
  EXPECT_NEAR(world.engine.state(0).spin.y(), -0.02 * 5 * 6, 1e-9);
}

TEST(Impulse, ARockThatLandsWhereItLayHasRestedOnlySinceThen) {
  TestWorld world({.terrain = ramp(0), .ground = {.name = "lab", .friction = 0.6}});
  world.add(world.shape(block(1, 1, 1)), {{0, 0, 0.5}});
  world.engine.advance_to(3);
  world.engine.apply_impulse(0, {0, 0, 2700 * gravity / 2}, Vec3::Zero());
  world.engine.advance_to(6);
  EXPECT_NEAR(world.engine.status(0).since, 4, 0.01);
}

TEST(Failure, OfOneRockInAStackLeavesTheOthersSound) {
  for (const bool by_force : {false, true}) {
    TestWorld world({.terrain = ramp(0)});
    const Shape& cube = world.shape(block(1, 1, 1));
    for (int i = 0; i < 3; ++i) world.add(cube, {{0, 0, 0.5 + i}}, {0, 0.6});
    world.add(cube, {{5, 0, 20}});
    world.engine.advance_to(1);
    if (by_force) {
      world.engine.set_force_field([](world::RockId id, auto&&...) {
        return Wrench{Vec3(id % 2 == 1 ? no_value : 0, 0, 0), Vec3::Zero()};
      });
    } else {
      for (const world::RockId id : {1, 3}) world.engine.apply_impulse(id, {0, 0, -1e20}, {0.1, 0, 0});
    }
    world.engine.advance_to(4);
    for (const world::RockId id : {1, 3}) {
      EXPECT_EQ(world.engine.status(id).fate, Fate::failed);
      EXPECT_NEAR(world.engine.status(id).since, 1, 0.003);
    }
    EXPECT_NEAR(world.engine.state(1).position.z(), 1.5, 1e-3);
    EXPECT_NEAR(world.engine.state(3).position.z(), 20 - gravity / 2, 1e-9);
    EXPECT_NEAR(world.engine.state(0).position.z(), 0.5, 1e-3);
    EXPECT_NEAR(world.engine.state(2).position.z(), 1.5, 1e-3);
  }
}

TEST(Force, DragsABlockAgainstFriction) {
  TestWorld world({.terrain = ramp(0)});
  world.add(world.shape(block(2, 2, 0.2)), {{0, 0, 0.1}});
  world.engine.set_force_field([](world::RockId, const Body& body, const State&, double time) {
    return Wrench{Vec3((time < 1 ? 0.55 : 0.7) * body.mass * gravity, 0, 0), Vec3::Zero()};
  });
  world.engine.advance_to(1);
  EXPECT_LT(world.engine.state(0).velocity.norm(), 1e-5);
  world.engine.advance_to(3);
  EXPECT_NEAR(world.engine.state(0).velocity.x(), 2 * 0.1 * gravity, 1e-4);
}

}  // namespace
}  // namespace talus::test
