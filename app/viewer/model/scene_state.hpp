#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "command_line/viewer_options.hpp"
#include "core/math.hpp"
#include "model/camera.hpp"
#include "model/frame.hpp"
#include "model/overlay.hpp"

namespace talus::viewer {

/// The user's choices of what is drawn.
struct DisplayOptions {
  PathColour paths = PathColour::energy;
  std::shared_ptr<const Overlay> overlay;
  bool contacts = false;
  int box_level = -1;  ///< of the rocks' OBB trees, from 0; none if negative
  bool shadows = true;
  bool trees = true;
  bool labels = true;
  bool enlarges = true;  ///< whether distant rocks are enlarged so that they can be seen
  std::optional<std::uint64_t> chosen;

  /// Whether the paths take the map's classes, since both show the same quantity.
  bool shares_scale() const { return paths != PathColour::none && overlay && overlay->quantity == paths; }
};

struct RockHit {
  Pose pose;
  double distance = 0;
  Vec3 arm;  ///< from its centre to the point, in its own axes
};

/// The scene as all its frames so far have made it. Pictures are drawn from it, and clicks are tested on it.
class SceneState {
 public:
  explicit SceneState(Frame first);

  /// The frame must have the same scenery as the first.
  void apply(Frame frame);
  /// The cells whose heights have changed since the last call.
  CellRange take_changes() { return std::exchange(changes_, {}); }

  const Scenery& scenery() const { return *frame_.scenery; }
  const Frame& frame() const { return frame_; }
  const std::vector<PathPoint>& paths() const { return paths_; }
  const Pose* find(std::optional<std::uint64_t> id) const;
  /// The bounding box of the scene in its first frame.
  const Box3& bounds() const { return bounds_; }
  double lowest_ground() const { return lowest_; }
  /// The upper end of the paths' colour scale, in J or m/s.
  double scale_maximum(PathColour colour) const;
  void copy_colour_scales(const SceneState& other) {
    greatest_energy_ = other.greatest_energy_;
    greatest_speed_ = other.greatest_speed_;
  }

  /// These need a terrain. A cell beyond its edge is replaced by the nearest one on it.
  const Grid& grid() const { return grid_; }
  float height(Cell cell) const {
    return heights_[grid_.index(
        {std::clamp(cell.column, 0, grid_.columns - 1), std::clamp(cell.row, 0, grid_.rows - 1)})];
  }
  /// NaN over a hole, off the map, or without a terrain.
  double height_at(const Vec2& point) const;

  /// Degrees: the direction in which the terrain falls as a whole.
  double aspect() const { return aspect_; }
  /// A camera that shows the whole scene from downhill.
  Camera overview(const Vec2& size) const;
  /// These fit a camera to the whole scene, or to the rocks, their paths and the landmarks near them.
  void frame_scene(Camera& camera) const;
  void frame_rocks(Camera& camera) const;

  /// How many times its true size a rock is drawn.
  double enlargement(const Pose& pose, const Vec3& eye, const Camera& camera,
                     const DisplayOptions& display) const;
  /// The distance along the ray to the ground.
  std::optional<double> ground_hit(const Ray& ray) const;
  /// The same to the ground or an obstacle, whichever is nearer.
  std::optional<double> fixed_hit(const Ray& ray) const;
  std::optional<RockHit> rock_hit(const Camera& camera, const Vec2& pixel,
                                  const DisplayOptions& display) const;
  std::optional<PathPoint> path_near(const Camera& camera, const Vec2& pixel) const;
  /// The point that a pixel shows: on a rock, an obstacle or the ground, or halfway through a box. Where the
  /// pixel shows none of these, the point is at the depth of the camera's target.
  Vec3 place_under(const Camera& camera, const Vec2& pixel) const;

 private:
  void sample_terrain();
  void add_landmarks_near(std::vector<Vec3>& points) const;
  void add_rock_outlines(std::vector<Vec3>& points) const;

  Frame frame_;
  std::vector<PathPoint> paths_;
  float greatest_energy_ = 0;
  float greatest_speed_ = 0;
  Grid grid_;
  std::vector<float> heights_;
  CellRange changes_;
  std::vector<Vec3> outline_;  ///< points that a view of the whole scene must include
  Box3 bounds_;
  double highest_ = -infinity;
  double lowest_ = infinity;
  double aspect_ = 165;
};

}  // namespace talus::viewer
