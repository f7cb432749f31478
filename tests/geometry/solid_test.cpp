#include "geometry/solid.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "geometry/hull.hpp"
#include "geometry/polyhedron.hpp"
#include "geometry/repair.hpp"
#include "geometry/shapes.hpp"
#include "support/meshes.hpp"
#include "talus/error.hpp"

namespace talus {
namespace {

using test::furthest_from_hull;
using test::is_sound_hull;
using test::joined;
using test::moved;
using test::unshared;

Mesh unit_cube() {
  return box_mesh(Vec3::Ones());
}

Mesh inside_out(Mesh mesh) {
  for (Triangle& triangle : mesh.triangles) std::swap(triangle[0], triangle[1]);
  return mesh;
}

std::vector<Vec3> on_ellipsoid(const Vec3& size, std::size_t count, RandomStream& random) {
  std::vector<Vec3> points(count);
  for (Vec3& point : points) point = random.direction().cwiseProduct(size / 2);
  return points;
}

TEST(MassProperties, OfATurnedBoxMatchTheClosedForm) {
  const Quat turn = RandomStream(1, 0, Draw::shape).orientation();
  const Mesh box = moved(box_mesh({1, 2, 3}), {4, -5, 6}, turn);
  const MassProperties mass = mass_properties(box);
  const Mat3 expected = turn.matrix() * Vec3(6.5, 5, 2.5).asDiagonal() * turn.matrix().transpose();
  EXPECT_NEAR(mass.volume, 6, 1e-13);
  EXPECT_NEAR(surface_area(box), 22, 1e-13);
  EXPECT_LT((mass.centre_of_mass - Vec3(4, -5, 6)).norm(), 1e-14);
  EXPECT_LT((mass.inertia - expected).norm(), 1e-13);
}

TEST(MassProperties, OfATetrahedronMatchTheClosedForm) {
  const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const MassProperties mass = mass_properties(convex_hull(corners));
  EXPECT_NEAR(mass.volume, 1.0 / 6, 1e-16);
  EXPECT_LT((mass.centre_of_mass - Vec3::Constant(0.25)).norm(), 1e-15);
  EXPECT_NEAR(mass.inertia(0, 0), 1.0 / 80, 1e-16);
  EXPECT_NEAR(mass.inertia(0, 1), 1.0 / 480, 1e-16);
}

TEST(Solid, InMapCoordinatesKeepsItsPrecision) {
  const Solid solid =
      make_solid(moved(box_mesh(Vec3::Constant(0.3)), {2783456.123, 5187654.321, 1650.789}), 0.01);
  EXPECT_NEAR(solid.volume / 0.027, 1, 1e-8);
  EXPECT_NEAR(solid.inertia(2, 2) / (0.027 * 0.09 / 6), 1, 1e-8);
  EXPECT_EQ(solid.hull.vertices.size(), 8);
  EXPECT_LT(bounds(solid.hull).center().norm(), 1e-9);
}

TEST(Solid, HasTheMassOfItsMeshAndNotOfItsHull) {
  const Solid pair = make_solid(joined(unit_cube(), moved(unit_cube(), {3, 0, 0})), 0.01);
  EXPECT_NEAR(pair.volume, 2, 1e-14);
  EXPECT_NEAR(pair.inertia(1, 1), 2 * (1.0 / 6 + 2.25), 1e-14);
  EXPECT_NEAR(mass_properties(pair.hull).volume, 4, 1e-14);
  EXPECT_EQ(pair.hull.vertices.size(), 8);
}

TEST(Polygon, ThatIsNotConvexKeepsItsArea) {
  Mesh ell{{{2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}, {0, 0, 0}, {2, 0, 0}}, {}};
  add_polygon(ell, {0, 1, 2, 3, 4, 5});
  EXPECT_EQ(ell.triangles.size(), 4);
  EXPECT_DOUBLE_EQ(surface_area(ell), 3);
}

TEST(Shapes, EotaBlockHasItsStandardVolume) {
  const Mesh slab = eota_mesh({2, 2, 1});
  EXPECT_TRUE(is_sound_hull(slab));
  EXPECT_EQ(slab.vertices.size(), 24);
  EXPECT_NEAR(mass_properties(slab).volume, 4 * 17.0 / 24, 1e-14);
}

TEST(Shapes, EllipsoidIsSymmetricAndWithinItsTolerance) {
  RandomStream random(2, 0, Draw::shape);
  const Vec3 size(3, 2, 0.4);
  for (const double tolerance : {0.2, 0.01, 0.002}) {
    const Mesh hull = ellipsoid_solid(size, tolerance).hull;
    EXPECT_TRUE(is_sound_hull(hull));
    EXPECT_LE(furthest_from_hull(hull, on_ellipsoid(size, 500, random)), 3 * tolerance);
    EXPECT_LT(mass_properties(hull).centre_of_mass.norm(), 1e-14);
    EXPECT_EQ(bounds(hull).sizes(), size);
  }
}

TEST(Shapes, ClosedFormsAreTheLimitOfFineMeshes) {
  for (const auto& [solid, size] : {std::pair(ellipsoid_solid({3, 2, 1}, 0.01), Vec3(3, 2, 1)),
                                    std::pair(sphere_solid(0.7), Vec3(1.4, 1.4, 1.4))}) {
    const MassProperties fine = mass_properties(ellipsoid_mesh(size, 0));
    EXPECT_NEAR(fine.volume / solid.volume, 1, 1.5e-3);
    EXPECT_LT((fine.inertia - solid.inertia).norm() / solid.inertia.norm(), 2.5e-3);
  }
}

TEST(Shapes, BouldersAreAngularBlocksOfTheGivenSize) {
  const Vec3 size(1.4, 1.15, 1);
  std::set<double> volumes;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Mesh boulder = boulder_mesh(size, seed);
    ASSERT_TRUE(is_sound_hull(boulder)) << seed;
    ASSERT_TRUE(is_sound_hull(make_solid(boulder, 0.01).hull)) << seed;
    EXPECT_LT((bounds(boulder).sizes() - size).norm(), 1e-14);
    EXPECT_GE(boulder.vertices.size(), 24);
    EXPECT_LE(boulder.vertices.size(), 48);
    volumes.insert(mass_properties(boulder).volume / size.prod());
  }
  EXPECT_EQ(volumes.size(), 100);
  EXPECT_GT(*volumes.begin(), 0.35);
  EXPECT_LT(*volumes.rbegin(), 0.8);
  EXPECT_EQ(boulder_mesh(size, 7).vertices, boulder_mesh(size, 7).vertices);
}

TEST(Hull, OfALatticeHasOnlyItsEightCorners) {
  RandomStream random(3, 0, Draw::shape);
  for (const double noise : {0.0, 1e-14, 1e-12, 1e-9, 3e-7}) {
    for (int trial = 0; trial < 10; ++trial) {
      const Quat turn = trial == 0 ? Quat::Identity() : random.orientation();
      std::vector<Vec3> points;
      for (int i = 0; i < 2 * 216; ++i) {
        const Eigen::Vector3i node(i % 6, i / 6 % 6, i / 36 % 6);
        points.emplace_back(turn * node.cast<double>() + noise * random.direction());
      }
      const Mesh hull = convex_hull(points);
      EXPECT_TRUE(is_sound_hull(hull)) << noise;
      EXPECT_EQ(hull.vertices.size(), 8) << noise;
      EXPECT_NEAR(mass_properties(hull).volume, 125, 1e-3) << noise;
    }
  }
}

// Cuts far from the origin leave points along the edges, in faces that are flat only to about 1e-14.
TEST(Hull, OfACutBlockIsConvexAndHasItsVolume) {
  const Polyhedron boulder(boulder_mesh({3, 2, 2}, 1));
  for (int trial = 0; trial < 1500; ++trial) {
    RandomStream random(7, trial, Draw::shape);
    const Vec3 place = random.uniform(20, 300) * random.direction();
    Polyhedron block = boulder.transformed(Eigen::Affine3d(Eigen::Translation3d(place)));
    for (int cut = 0; cut < 4; ++cut) {
      const Vec3 normal = random.direction();
      block = block.below({normal, normal.dot(place) + random.uniform(0.05, 0.8)});
    }
    const Mesh hull = convex_hull(block.vertices());
    EXPECT_TRUE(is_sound_hull(hull)) << trial;
    EXPECT_NEAR(mass_properties(hull).volume / block.volume(), 1, 1e-5) << trial;
  }
}

TEST(Hull, IsTheSameInAnyUnit) {
  const Mesh boulder = boulder_mesh({3, 2, 2}, 1);
  for (const double unit : {1e-12, 1e-6, 1e9}) {
    std::vector<Vec3> points = boulder.vertices;
    for (Vec3& point : points) point *= unit;
    const Mesh hull = convex_hull(points);
    EXPECT_EQ(hull.vertices, points) << unit;
    EXPECT_TRUE(is_sound_hull(hull)) << unit;
  }
}

TEST(Hull, RefusesWhatHasNoVolume) {
  RandomStream random(4, 0, Draw::shape);
  for (const Vec3& size : {Vec3(1, 1, 0), Vec3(1, 0, 0), Vec3(0, 0, 0), Vec3(1, 1, 1e-7)}) {
    const Mesh cloud = moved({on_ellipsoid(size, 50, random), {}}, {1, 2, 3}, random.orientation());
    EXPECT_THROW(convex_hull(cloud.vertices), InputError);
  }
  EXPECT_THROW(convex_hull({}), InputError);
}

TEST(SimplifiedHull, KeepsEveryPointWithinTheDistance) {
  RandomStream random(5, 0, Draw::shape);
  for (int trial = 0; trial < 12; ++trial) {
    const Vec3 size{1, random.uniform(0.3, 1), random.uniform(0.05, 1)};
    const std::vector<Vec3> points = on_ellipsoid(size, 300, random);
    const double distance = random.uniform(0.002, 0.03);
    const Mesh full = convex_hull(points);
    const Mesh simple = simplified_hull(full, distance);
    EXPECT_EQ(simplified_hull(full, 0).vertices.size(), 300);
    EXPECT_TRUE(is_sound_hull(simple));
    EXPECT_LE(furthest_from_hull(simple, points), distance);
    for (const Vec3& corner : simple.vertices) EXPECT_EQ(std::ranges::count(points, corner), 1);
  }
}

// Equilateral triangles that sag by d on the unit sphere need 4 pi / (3 sqrt(3) d) corners (Fejes Toth 1948).
TEST(SimplifiedHull, NeedsFewMoreCornersThanTheBestPossible) {
  RandomStream random(6, 0, Draw::shape);
  const Mesh simple = simplified_hull(convex_hull(on_ellipsoid({2, 2, 2}, 1500, random)), 0.04);
  EXPECT_LT(simple.vertices.size(), 1.5 * 4 * pi / (3 * std::sqrt(3.0) * 0.04));
}

TEST(SimplifiedHull, LeavesAThinSlabItsBody) {
  EXPECT_EQ(make_solid(box_mesh({4, 3, 0.01}), 0.1).hull.vertices.size(), 8);
}

void expect_unit_cube(const Repair& repaired) {
  ASSERT_TRUE(repaired.open_edges.empty());
  const MassProperties mass = mass_properties(repaired.mesh);
  EXPECT_NEAR(2700 * mass.volume, 2700, 1e-2);
  EXPECT_LT((2700 * mass.inertia - 450 * Mat3::Identity()).norm(), 1e-2);
  EXPECT_EQ(repaired.mesh.vertices.size(), 8);
  EXPECT_EQ(repaired.pieces, 1);
}

TEST(Repair, LeavesASoundMeshAlone) {
  const Repair repaired = repair(unit_cube());
  EXPECT_EQ(repaired.mesh.triangles, unit_cube().triangles);
  EXPECT_EQ(repaired.welded_vertices + repaired.dropped_triangles + repaired.turned_triangles, 0);
}

TEST(Repair, TurnsAnySetOfReversedTriangles) {
  for (std::size_t reversed = 1; reversed <= 12; ++reversed) {
    Mesh cube = unit_cube();
    for (std::size_t i = 0; i < reversed; ++i)
      std::swap(cube.triangles[i * 5 % 12][0], cube.triangles[i * 5 % 12][1]);
    const Repair repaired = repair(cube);
    expect_unit_cube(repaired);
    EXPECT_EQ(repaired.turned_triangles, reversed);
  }
}

TEST(Repair, WeldsUnsharedVerticesThoughTheyDifferByRoundOff) {
  RandomStream random(7, 0, Draw::shape);
  for (const double noise : {0.0, 3e-7}) {
    Mesh soup = unshared(unit_cube());
    for (Vec3& vertex : soup.vertices) vertex += noise * random.direction();
    const Repair repaired = repair(soup);
    expect_unit_cube(repaired);
    EXPECT_EQ(repaired.welded_vertices, 28);
  }
}

TEST(Repair, CountsADoubledSurfaceOnce) {
  for (const Mesh& twin : {unit_cube(), inside_out(unit_cube())}) {
    const Repair repaired = repair(joined(unit_cube(), twin));
    expect_unit_cube(repaired);
    EXPECT_EQ(repaired.dropped_triangles, 12);
  }
}

TEST(Repair, DropsAFinAndAStrayVertex) {
  Mesh cube = unit_cube();
  const auto [a, b, c] = cube.triangles[0];
  cube.vertices.insert(cube.vertices.end(), {Vec3(5, 6, 7), Vec3(9, 9, 9)});
  cube.triangles.insert(cube.triangles.end(), {{a, b, 8}, {b, a, 8}, {c, c, a}});
  expect_unit_cube(repair(cube));
}

TEST(Repair, FindsTheRimOfAHole) {
  Mesh cube = unit_cube();
  std::erase_if(cube.triangles,
                [&](const Triangle& triangle) { return area_normal(cube, triangle).z() > 0; });
  const Repair repaired = repair(cube);
  ASSERT_EQ(repaired.open_edges.size(), 4);
  for (const auto& [from, to] : repaired.open_edges) EXPECT_EQ(from.z() + to.z(), 1);
}

TEST(Repair, TellsCavitiesFromPieces) {
  const Repair hollow = repair(joined(box_mesh({2, 2, 2}), inside_out(unit_cube())));
  EXPECT_EQ(hollow.cavities, 1);
  EXPECT_EQ(hollow.turned_triangles, 0);
  EXPECT_NEAR(mass_properties(hollow.mesh).volume, 7, 1e-14);

  const Repair apart = repair(joined(box_mesh({2, 2, 2}), inside_out(moved(unit_cube(), {4, 0, 0}))));
  EXPECT_EQ(apart.pieces, 2);
  EXPECT_NEAR(mass_properties(apart.mesh).volume, 9, 1e-14);
}

TEST(Repair, AcceptsBodiesThatShareAnEdgeOrAFace) {
  for (const Vec3& shift : {Vec3(1, 1, 0), Vec3(1, 0, 0)}) {
    const Repair repaired = repair(joined(unit_cube(), moved(unit_cube(), shift)));
    EXPECT_TRUE(repaired.open_edges.empty());
    EXPECT_NEAR(mass_properties(repaired.mesh).volume, 2, 1e-14);
  }
}

}  // namespace
}  // namespace talus
