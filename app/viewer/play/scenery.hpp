#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/vector.hpp"
#include "geometry/mesh.hpp"
#include "talus/scenario.hpp"

namespace talus {
class ObbTree;
class Terrain;
struct Ground;
struct LoadedStudy;
}  // namespace talus

namespace talus::viewer {

/// One kind of rock at scale 1, with its centre of mass at the origin.
struct Model {
  std::string name;
  double radius = 1;                    ///< of its bounding sphere
  std::shared_ptr<const ObbTree> tree;  ///< with its mesh; a ball has none
  Mesh coarse;                          ///< for far rocks, where the mesh is fine

  bool is_ball() const { return !tree; }
};

struct Stem {
  Vec2 place;
  double diameter = 0;
  double height = 0;
  bool is_conifer = true;
};

/// A line on the ground, or a net if it has a height.
struct Fence {
  std::vector<Vec2> line;
  double height = 0;
};

/// All of a scene that does not move. Places are in the engine's frame.
struct Scenery {
  std::string title;
  std::vector<Model> models;
  std::shared_ptr<const LoadedStudy> study;  ///< a box has none
  const Terrain* terrain = nullptr;          ///< the study's, as it is at first
  std::vector<Mesh> obstacles;
  Mesh earthworks;
  std::vector<Stem> stems;
  std::vector<Fence> fences;

  std::optional<Vec3> box;  ///< the size of a box of balls
  double unit = 1;          ///< m. A box of atoms or of planets is drawn at a size that floats can hold.
  double pace = 1;          ///< the simulated seconds that a second on the clock shows well
  double gravity = 0;
  std::filesystem::path results;      ///< the folder of a replay
  std::vector<std::string> outcomes;  ///< what its tables say of each rock, as lines of text

  Vec3 to_map(const Vec3& place) const;
  Vec3 from_map(const Vec3& map) const;
};

std::shared_ptr<Scenery> scenery_of(const std::shared_ptr<const LoadedStudy>& study);

inline std::array<double, 3> array_of(const Vec3& vector) {
  return {vector.x(), vector.y(), vector.z()};
}

inline std::array<double, 4> array_of(const Quat& turn) {
  return {turn.w(), turn.x(), turn.y(), turn.z()};
}

}  // namespace talus::viewer
