#include "geometry/obb_tree.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "geometry/nearest_point.hpp"
#include "geometry/surface.hpp"
#include "support/concave_meshes.hpp"
#include "support/files.hpp"

namespace talus::test {
namespace {

constexpr double exact = 1e-12;

Vec3 random_point(RandomStream& random, double half_side) {
  return {random.uniform(-half_side, half_side), random.uniform(-half_side, half_side),
          random.uniform(-half_side, half_side)};
}

/// By another method: the distance of the hull of all their differences from the origin.
double distance_by_differences(const TrianglePoints& first, const TrianglePoints& second) {
  std::vector<Vec3> differences;
  for (const Vec3& a : first) {
    for (const Vec3& b : second) differences.emplace_back(a - b);
  }
  std::vector<std::uint32_t> all(differences.size());
  std::iota(all.begin(), all.end(), 0);
  return nearest_in_hull(differences, all, Vec3::Zero(), 0).distance();
}

TEST(Triangles, AreAsFarApartAsTheHullOfTheirDifferencesSays) {
  RandomStream random(1, 0, Draw::place);
  int overlaps = 0;
  for (int trial = 0; trial < 6000; ++trial) {
    // On a coarse lattice, triangles are often parallel, in one plane, touching or without area.
    const auto point = [&]() -> Vec3 {
      const Vec3 free = random_point(random, 2);
      return trial % 2 == 0 ? free : Vec3(free.array().round());
    };
    const TrianglePoints first = {point(), point(), point()};
    const TrianglePoints second = {point(), point(), point()};
    const double distance = distance_by_differences(first, second);
    ASSERT_NEAR(std::sqrt(nearest_points(first, second).squared_distance()), distance, 1e-9) << trial;
    ASSERT_NEAR(std::sqrt(nearest_points(first[0], first[1], second).squared_distance()),
                distance_by_differences({first[0], first[1], first[1]}, second), 1e-9)
        << trial;
    if (distance > 1e-9 || trial % 2 == 0) {
      ASSERT_EQ(triangles_overlap(first, second), distance <= 1e-9) << trial;
    }
    overlaps += distance <= 1e-9 ? 1 : 0;
  }
  EXPECT_GT(overlaps, 1000);
}

TEST(Triangles, OverlapInOnePlane) {
  const TrianglePoints large = {Vec3(0, 0, 1), Vec3(9, 0, 1), Vec3(0, 9, 1)};
  EXPECT_TRUE(triangles_overlap(large, {Vec3(1, 1, 1), Vec3(2, 1, 1), Vec3(1, 2, 1)}));
  EXPECT_FALSE(triangles_overlap(large, {Vec3(5, 5, 1), Vec3(6, 5, 1), Vec3(5, 6, 1)}));
}

/// A triangle with a ball round it, so that the test of every pair can pass over those that are far apart.
struct Wrapped {
  TrianglePoints points;
  double x, y, z, radius;
};

std::vector<Wrapped> wrapped(const ObbTree& tree, const Transform& transform) {
  std::vector<Wrapped> all;
  for (std::uint32_t triangle = 0; triangle < tree.mesh().triangles.size(); ++triangle) {
    const TrianglePoints points = transform(tree.points_of(triangle));
    const Vec3 middle = (points[0] + points[1] + points[2]) / 3;
    all.push_back(
        {points, middle.x(), middle.y(), middle.z(),
         std::max({(points[0] - middle).norm(), (points[1] - middle).norm(), (points[2] - middle).norm()})});
  }
  return all;
}

struct EveryPair {
  double distance = infinity;
  bool overlap = false;
  std::set<TreePair::Triangles> near;
};

EveryPair try_every_pair(const std::vector<Wrapped>& first, const std::vector<Wrapped>& second, double near) {
  EveryPair result;
  for (std::uint32_t i = 0; i < first.size(); ++i) {
    const Wrapped& a = first[i];
    std::uint32_t j = 0;
    for (const Wrapped* b = second.data(); j < second.size(); ++j, ++b) {
      const double reach = (result.distance > near ? result.distance : near) + a.radius + b->radius;
      if (square(a.x - b->x) + square(a.y - b->y) + square(a.z - b->z) > reach * reach) continue;
      const double distance = std::sqrt(nearest_points(a.points, b->points).squared_distance());
      result.distance = std::min(result.distance, distance);
      result.overlap = result.overlap || triangles_overlap(a.points, b->points);
      if (distance <= near) result.near.insert({i, j});
    }
  }
  return result;
}

void expect_agreement(const std::vector<Mesh>& meshes, int poses) {
  const std::vector<ObbTree> trees(meshes.begin(), meshes.end());
  RandomStream random(2, 0, Draw::place);
  int overlaps = 0;
  for (int pose = 0; pose < poses; ++pose) {
    SCOPED_TRACE(pose);
    const ObbTree& first = trees[pose % trees.size()];
    const ObbTree& second = trees[pose / 2 % trees.size()];
    Transform place{random.orientation().toRotationMatrix(),
                    random.orientation() * Vec3(random.uniform(0.3, 2.2), 0, 0), random.uniform(0.5, 1.5)};
    // A third of the poses miss or cross by a hair.
    if (const PointPair points = TreePair(first, second, place).nearest_points(); pose % 3 == 0)
      place.position += (points.first - points.second) * (1 + random.uniform(-1e-7, 1e-7));

    constexpr double near = 0.02;
    const EveryPair truth = try_every_pair(wrapped(first, {}), wrapped(second, place), near);
    TreePair pair(first, second, place);
    EXPECT_EQ(pair.overlap(), truth.overlap);
    EXPECT_NEAR(std::sqrt(pair.nearest_points().squared_distance()), truth.distance, exact);
    EXPECT_LE(pair.clearance(0), truth.distance);
    std::vector<TreePair::Triangles> listed;
    pair.list_near(near, listed);
    std::ranges::sort(listed);
    EXPECT_TRUE(std::ranges::includes(listed, truth.near));
    EXPECT_EQ(std::ranges::adjacent_find(listed), listed.end());
    overlaps += truth.overlap ? 1 : 0;
  }
  EXPECT_GT(overlaps, poses / 5);
  EXPECT_LT(overlaps, poses * 4 / 5);
}

TEST(ObbTree, AgreesWithEveryPairOfTrianglesOfGeneratedMeshes) {
  const Mesh one_triangle{{Vec3(0, 0, 0), Vec3(1, 0, 0), Vec3(0, 1, 0.5)}, {{0, 1, 2}}};
  expect_agreement({lumpy_rock(1), ring(0.6, 0.2), bowl(0.7, 0), box_mesh({1.5, 1, 0.01}), one_triangle},
                   150);
}

TEST(ObbTree, AgreesWithEveryPairOfTrianglesOfScannedRocks) {
  TALUS_NEEDS_DATA();
  std::vector<Mesh> rocks;
  for (const char* number : {"01", "03", "04", "05", "07", "08", "16"})
    rocks.push_back(
        scanned_rock(data_folder() / "rocks/apollo" / ("apollo_" + std::string(number) + ".obj")));
  expect_agreement(rocks, 70);
}

TEST(ObbTree, AnswersForRaysAndSegmentsAsEveryTriangleDoes) {
  const ObbTree tree(lumpy_rock(2));
  RandomStream random(3, 0, Draw::place);
  int hits = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Vec3 from = random_point(random, trial % 10 == 0 ? 1e4 : 0.8);
    const Vec3 to = random_point(random, 0.8);
    const Vec3 direction = (to - from).normalized();
    double first = infinity;
    double distance = infinity;
    int crossings = 0;
    for (std::uint32_t triangle = 0; triangle < tree.mesh().triangles.size(); ++triangle) {
      const TrianglePoints points = tree.points_of(triangle);
      distance = std::min(distance, std::sqrt(nearest_points(from, to, points).squared_distance()));
      const double along = line_meets(points, from, direction).value_or(-1);
      if (along < 0) continue;
      first = std::min(first, along);
      ++crossings;
    }
    const std::optional<TriangleHit> hit = tree.cast_ray(from, direction);
    ASSERT_EQ(hit.has_value(), crossings > 0) << trial;
    EXPECT_NEAR(tree.distance(from, to), distance, exact);
    EXPECT_EQ(tree.contains(from), crossings % 2 == 1);
    if (!hit) continue;
    ++hits;
    EXPECT_NEAR(hit->distance, first, 1e-9);
    EXPECT_FALSE(tree.cast_ray(from, direction, first - 1e-6));
  }
  EXPECT_GT(hits, 100);
}

TEST(ObbTree, LetsNoRaySlipThroughAnEdgeOrACorner) {
  const ObbTree tree(subdivided(box_mesh({2, 2, 2})));
  for (const double x : {-1.0, -0.5, 0.0, 0.5}) {
    const auto hit = tree.cast_ray({x, x, 5}, -Vec3::UnitZ());
    ASSERT_TRUE(hit);
    EXPECT_EQ(hit->distance, 4);
  }
}

TEST(ObbTree, FitsItsBoxesToThePrincipalAxesAndEndsInTriangles) {
  Mesh slab = subdivided(subdivided(box_mesh({4, 2, 1})));
  const Quat turn = RandomStream(4, 0, Draw::orientation).orientation();
  for (Vec3& vertex : slab.vertices) vertex = turn * vertex;
  const std::vector<std::vector<OrientedBox>> levels = ObbTree(slab).levels();
  ASSERT_EQ(levels.size(), 4);
  ASSERT_EQ(levels[0].size(), 1);
  EXPECT_TRUE(levels[0][0].half.isApprox(Vec3(2, 1, 0.5), 1e-6));
  EXPECT_NEAR(std::abs(levels[0][0].axes.col(0).dot(turn * Vec3::UnitX())), 1, 1e-6);
  EXPECT_EQ(levels.back().size(), slab.triangles.size());
  for (const OrientedBox& leaf : levels.back()) EXPECT_LT(leaf.half.z(), 1e-12);
}

TEST(Surface, KeepsOnlyTheCornersAndEdgesThatStandOut) {
  const Surface box(subdivided(box_mesh({2, 1, 0.25})), true);
  EXPECT_EQ(box.corners().size(), 8);
  EXPECT_EQ(box.edges().size(), 2 * 12);
  EXPECT_NEAR(box.wall(), 0.25, 1e-6);

  // The inner half of a ring is all saddles.
  const Surface hoop(ring(1, 0.2, 12, 4), true);
  EXPECT_EQ(hoop.corners().size(), 3 * 12);
  EXPECT_EQ(hoop.edges().size(), (4 + 2) * 12);

  const Surface sheet(subdivided({{Vec3(0, 0, 0), Vec3(1, 0, 0), Vec3(0, 1, 0)}, {{0, 1, 2}}}), false);
  EXPECT_EQ(sheet.edges().size(), 2 * 3);
  EXPECT_EQ(sheet.wall(), 0);
}

TEST(MeshSolid, IsConcaveOnlyWithAHollow) {
  EXPECT_FALSE(make_mesh_solid(subdivided(eota_mesh({1, 2, 3}))).is_concave());
  const Solid cup = make_mesh_solid(bowl(1, 0.1));
  ASSERT_TRUE(cup.is_concave());
  EXPECT_LT(mass_properties(cup.concave).centre_of_mass.norm(), exact);
  EXPECT_NEAR(mass_properties(cup.concave).volume, cup.volume, exact);
}

}  // namespace
}  // namespace talus::test
