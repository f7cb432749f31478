#include "collision/face_contact.hpp"

#include <gtest/gtest.h>

#include "support/scenes.hpp"

namespace talus::test {
namespace {

/// Whether the lowest point of a ball touches a triangle whose sides all overlap their neighbours. The ground
/// is level, at the height 0.
bool touches(const std::array<Vec3, 3>& corners, const Vec3& point) {
  FacePrism face;
  const Vec3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized();
  face.plane = {normal, normal.dot(corners[0])};
  for (std::size_t k = 0; k < 3; ++k) {
    const Vec3 outwards = (corners[(k + 1) % 3] - corners[k]).cross(normal).normalized();
    face.sides[k] = {outwards, outwards.dot(corners[k]) + tolerance::seam};
    face.overlaps[k] = tolerance::seam;
  }
  constexpr double radius = 1e-5;
  const Shape shape(sphere_solid(radius));
  const Body body(shape, 1, 2700);
  Contacts contacts;
  collide_corner(body, body.launch(point + radius * normal, Vec3::Zero(), Quat::Identity(), Vec3::Zero()), 0,
                 face, level(), contacts);
  return !contacts.empty();
}

TEST(FaceContact, ASliverReachesOnlyASeamBeyondItsTip) {
  const std::array<Vec3, 3> sliver = {Vec3(0, 0, 0), Vec3(1, -0.01, 0), Vec3(1, 0.01, 0)};
  EXPECT_TRUE(touches(sliver, {-0.9 * tolerance::seam, 0, 0}));
  EXPECT_TRUE(touches(sliver, {0.5, 0.005 + 0.9 * tolerance::seam, 0}));
  EXPECT_FALSE(touches(sliver, {-0.03, 0, 0}));
}

TEST(FaceContact, APointBehindASteepFaceTouchesItOnlyInTheGround) {
  const std::array<Vec3, 3> wall = {Vec3(0, -1, -1), Vec3(0, 1, -1), Vec3(-0.1, 0, 1)};
  EXPECT_TRUE(touches(wall, {-0.05 - 0.001, 0, -0.001}));
  EXPECT_FALSE(touches(wall, {-0.05 - 0.001, 0, 0.001}));
  // A corner that slides on top of a step lies a little deep in it, and must not catch on the step's wall.
  EXPECT_FALSE(touches(wall, {-0.05 - 0.001, 0, -tolerance::skin}));
}

}  // namespace
}  // namespace talus::test
