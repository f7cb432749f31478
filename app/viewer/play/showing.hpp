#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/math.hpp"
#include "play/camera.hpp"
#include "play/drape.hpp"
#include "play/frame.hpp"

namespace talus::viewer {

enum class PathColour : std::uint8_t { none, energy, speed };

/// From the least to the most. Energy spans a factor of 1000 on it, and speed begins at 0.
inline constexpr std::array<Tint, 5> path_ramp = {
    {{255, 246, 170}, {254, 196, 64}, {244, 109, 36}, {200, 28, 84}, {92, 14, 128}}};

/// The user's choices of what is drawn.
struct Look {
  PathColour paths = PathColour::energy;
  std::shared_ptr<const Drape> drape;
  bool contacts = false;
  int box_level = -1;  ///< of the rocks' OBB trees, from 0; none if negative
  bool shadows = true;
  bool trees = true;
  bool enlarges = true;  ///< whether far rocks keep a size that can be seen
  std::optional<std::uint64_t> chosen;
};

struct RockHit {
  Pose pose;
  double distance = 0;
  Vec3 arm;  ///< from its centre to the point, in its own axes
};

/// All frames so far of one scenery, added up: what the pictures are drawn from, and what clicks meet.
class Showing {
 public:
  explicit Showing(Frame first);

  /// It must be of the same scenery.
  void take(Frame frame);
  /// The cells whose heights have changed since the last call.
  CellRange take_changes() { return std::exchange(changes_, {}); }

  const Scenery& scenery() const { return *frame_.scenery; }
  const Frame& frame() const { return frame_; }
  const std::vector<PathPoint>& paths() const { return paths_; }
  const Pose* find(std::optional<std::uint64_t> id) const;
  /// Of the scene as it was at first.
  const Box3& bounds() const { return bounds_; }
  double lowest_ground() const { return lowest_; }
  /// Where the paths' colours end: J or m/s.
  double top_of(PathColour colour) const;
  void share_colours(const Showing& other) {
    top_energy_ = other.top_energy_;
    top_speed_ = other.top_speed_;
  }

  /// These need a terrain. Cells beyond its edge are the nearest on it.
  const Grid& grid() const { return grid_; }
  float height(Cell cell) const {
    return heights_[grid_.index(
        {std::clamp(cell.column, 0, grid_.columns - 1), std::clamp(cell.row, 0, grid_.rows - 1)})];
  }
  /// NaN over a hole, off the map, or without a terrain.
  double height_at(const Vec2& point) const;

  /// Degrees: the direction in which the terrain falls as a whole.
  double aspect() const { return aspect_; }
  /// A view of the whole scene, or only of its rocks and their paths.
  Camera overview(const Vec2& size) const;
  void frame_scene(Camera& camera) const;
  void frame_rocks(Camera& camera) const;

  /// How many times its true size a rock is drawn.
  double enlargement(const Pose& pose, const Vec3& eye, const Camera& camera, const Look& look) const;
  /// The distance along the ray.
  std::optional<double> ground_hit(const Ray& ray) const;
  /// The same to the ground or an obstacle.
  std::optional<double> fixed_hit(const Ray& ray) const;
  std::optional<RockHit> rock_hit(const Camera& camera, const Vec2& pixel, const Look& look) const;
  std::optional<PathPoint> path_near(const Camera& camera, const Vec2& pixel) const;
  /// On a rock, an obstacle or the ground, in the middle of a box, or else as deep as the camera's target.
  Vec3 place_under(const Camera& camera, const Vec2& pixel) const;

 private:
  void survey_terrain();
  void add_rock_outlines(std::vector<Vec3>& points) const;

  Frame frame_;
  std::vector<PathPoint> paths_;
  float top_energy_ = 0;
  float top_speed_ = 0;
  Grid grid_;
  std::vector<float> heights_;
  CellRange changes_;
  std::vector<Vec3> outline_;  ///< points all over the scene
  Box3 bounds_;
  double highest_ = -infinity;
  double lowest_ = infinity;
  double aspect_ = 165;
};

}  // namespace talus::viewer
