#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>

namespace talus {

using Vec2 = Eigen::Vector2d;
using Vec3 = Eigen::Vector3d;
using Mat3 = Eigen::Matrix3d;
using Quat = Eigen::Quaterniond;
using Box2 = Eigen::AlignedBox2d;
using Box3 = Eigen::AlignedBox3d;

}  // namespace talus
