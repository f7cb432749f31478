#include <gtest/gtest.h>

#include "collision/sweep.hpp"
#include "geometry/hull.hpp"
#include "support/scenes.hpp"

// A hull that has sunk a little into the ground must get the contact that keeps it from sinking further.
namespace talus::test {
namespace {

/// The contacts of the hull of these points, which are given on the map.
Contacts contacts_of(const Terrain& terrain, const std::vector<Vec3>& corners) {
  const Mesh hull = convex_hull(corners);
  const Shape shape(make_solid(hull, 0));
  const Body body(shape, 1, 2700);
  const Vec3 centre = mass_properties(hull).centre_of_mass;
  Contacts contacts;
  Sweep(&terrain).start(body, body.launch(centre, Vec3::Zero(), Quat::Identity(), Vec3::Zero()), contacts);
  return contacts;
}

/// The depth (m) of the deepest contact whose normal is within 0.01 rad of this one.
double depth_along(const Contacts& contacts, const Vec3& normal) {
  double depth = 0;
  for (const Contact& contact : contacts) {
    if ((contact.normal - normal).norm() < 0.01) depth = std::max(depth, -contact.gap);
  }
  return depth;
}

TEST(RidgeContact, ATipThatHasSlippedUnderARidgeIsHeldByTheFlank) {
  // Level ground ends at x = 0 in a steep flank. A block beside the flank reaches 3 mm past the ridge.
  const Terrain step = terrain_of({20, 20}, 2, [](double x, double) { return 1.5 * std::min(x, 0.0); });
  const Vec3 flank = Vec3(-1.5, 0, 1).normalized();
  // The first tip is under the ridge. The second has risen, so that the ridge passes through the hull.
  for (const double height : {-0.3 * millimetre, 0.5 * millimetre}) {
    const Vec3 tip(3 * millimetre, 1, height);
    const Contacts contacts = contacts_of(
        step, {tip, tip + Vec3(-1, -0.5, -0.1), tip + Vec3(-1, 0.5, -0.1), tip + Vec3(-0.5, 0, -0.7)});
    // The underside is almost parallel to the flank, so it is about as deep in it as the tip is.
    EXPECT_NEAR(depth_along(contacts, flank), -flank.dot(tip), 0.2 * millimetre) << height;
  }
}

TEST(RidgeContact, AFaceThatLiesAlongARidgeIsHeldAtTheSaddleAtItsEnd) {
  // A level ridge runs east as far as the origin, where a valley begins to rise.
  const Terrain saddle = terrain_of({20, 20}, 2, [](double x, double y) {
    return x > 0 ? 0.1 * x + 0.5 * std::abs(y) : -0.5 * std::abs(y);
  });
  // The underside of a slab touches the ridge at x = -0.5, and is 1.5 mm deep at the origin.
  std::vector<Vec3> slab;
  for (const double x : {-0.5, 0.01}) {
    for (const double y : {-0.3, 0.3}) {
      for (const double z : {0.0, 0.3}) slab.emplace_back(x, y, z - 3 * millimetre * (x + 0.5));
    }
  }
  EXPECT_NEAR(depth_along(contacts_of(saddle, slab), Vec3::UnitZ()), 1.5 * millimetre, 1e-5);
}

}  // namespace
}  // namespace talus::test
