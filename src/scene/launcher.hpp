#pragma once

#include <cstdint>
#include <vector>

#include "dynamics/body.hpp"
#include "dynamics/fall.hpp"
#include "dynamics/shape.hpp"
#include "scene/scene.hpp"

namespace talus {

/// What was drawn for one rock.
struct Launch {
  const Release* release = nullptr;
  std::size_t rock = 0;  ///< index into Scene::rocks
  Body body;
  Vec2 place;
  Quat orientation;

  State state(Fall& fall) const;
};

/// Draws any rock of a scene from its id alone.
class Launcher {
 public:
  explicit Launcher(const Scene& scene);

  Launch draw(std::uint64_t id) const;

 private:
  const Scene* scene_;
  std::vector<Shape> shapes_;
  std::vector<std::uint64_t> first_ids_;  ///< of each release
};

Surroundings surroundings_of(const Scene& scene);

/// Throws an InputError if a release with a given elevation puts a rock in the ground.
void check_releases(const Scene& scene);

}  // namespace talus
