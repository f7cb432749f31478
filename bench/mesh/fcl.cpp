#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>

#include <algorithm>
#include <memory>

#include "peer.hpp"

namespace talus::bench {
namespace {

using Model = std::shared_ptr<const fcl::CollisionGeometryd>;

template <class Volume>
Model model_of(const PlainMesh& mesh) {
  std::vector<fcl::Vector3d> vertices;
  std::vector<fcl::Triangle> triangles;
  vertices.reserve(mesh.vertices.size());
  triangles.reserve(mesh.triangles.size());
  for (const auto& [x, y, z] : mesh.vertices) vertices.emplace_back(x, y, z);
  for (const auto& [a, b, c] : mesh.triangles) triangles.emplace_back(a, b, c);
  auto model = std::make_shared<fcl::BVHModel<Volume>>();
  model->beginModel();
  model->addSubModel(vertices, triangles);
  model->endModel();
  return model;
}

fcl::Transform3d transform_of(const PlainPose& pose) {
  fcl::Transform3d transform = fcl::Transform3d::Identity();
  transform.linear() = fcl::Matrix3d(pose.rotation.data());
  transform.translation() = fcl::Vector3d(pose.position.data());
  return transform;
}

/// It stops at the first overlap, and asks for no contact point.
Contender overlap_of(const std::string& name, const Model& first, const Model& second) {
  return {name, [=](const PlainPose& pose) {
            fcl::CollisionResultd result;
            return static_cast<double>(fcl::collide(first.get(), fcl::Transform3d::Identity(), second.get(),
                                                    transform_of(pose), fcl::CollisionRequestd(), result));
          }};
}

Contender distance_of(const std::string& name, const Model& first, const Model& second) {
  return {name, [=](const PlainPose& pose) {
            fcl::DistanceResultd result;
            return fcl::distance(first.get(), fcl::Transform3d::Identity(), second.get(), transform_of(pose),
                                 fcl::DistanceRequestd(), result);
          }};
}

}  // namespace

Contenders fcl_contenders(const PlainMesh& first, const PlainMesh& second) {
  const std::array both = {model_of<fcl::OBBRSSd>(first), model_of<fcl::OBBRSSd>(second)};
  const std::array kios = {model_of<fcl::kIOSd>(first), model_of<fcl::kIOSd>(second)};
  return {{overlap_of("OBB", model_of<fcl::OBBd>(first), model_of<fcl::OBBd>(second)),
           overlap_of("OBBRSS", both[0], both[1]), overlap_of("kIOS", kios[0], kios[1])},
          {distance_of("RSS", model_of<fcl::RSSd>(first), model_of<fcl::RSSd>(second)),
           distance_of("OBBRSS", both[0], both[1]), distance_of("kIOS", kios[0], kios[1])}};
}

}  // namespace talus::bench
