#pragma once

#include <span>

#include "peer.hpp"
#include "scene/outcome.hpp"
#include "scene/scene.hpp"

namespace talus::bench {

/// A scene of one rock, one release and one ground, put in the peers' terms. The scene must outlive it.
class Translation {
 public:
  explicit Translation(const Scene& scene);
  /// For rocks that start as these samples say.
  Translation(const Scene& scene, std::span<const Sample> starts);

  const Course& course() const { return course_; }

  /// A peer's pose in the scene's terms.
  Vec3 position(const Pose& pose) const { return origin_ + Vec3(pose.position.data()); }
  Quat orientation(const Pose& pose) const;
  Pose pose(const Vec3& position, const Quat& orientation) const;

 private:
  void add_rock(const RockType& rock);
  void add_terrain(const Terrain& terrain);

  Course course_;
  Vec3 origin_ = Vec3::Zero();
  Quat principal_axes_ = Quat::Identity();  ///< from the principal axes to the solid's
};

}  // namespace talus::bench
