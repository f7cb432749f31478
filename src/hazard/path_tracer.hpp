#pragma once

#include <array>
#include <span>
#include <vector>

#include "motion/arc.hpp"
#include "terrain/terrain.hpp"

namespace talus {

/// A short, straight stretch of a rock's path on the map, with its greatest values there.
struct Stride {
  Vec2 from = Vec2::Zero();
  Vec2 to = Vec2::Zero();
  double energy = 0;  ///< J
  double speed = 0;   ///< m/s
  double height = 0;  ///< m, of its centre; NaN where it was over no surface
  double top = 0;     ///< m
};

/// Cuts a rock's path into strides. To find its exact height, it follows the centre from square to square of
/// the surface.
class PathTracer {
 public:
  explicit PathTracer(const Terrain& terrain) : terrain_(&terrain) {}

  void start(const Body& body, const State& state);
  /// The rock followed `arc` for `length` seconds, to `end`.
  void trace(const Arc& arc, double length, const State& end);
  std::span<const Stride> finish();
  std::span<const Stride> strides() const { return strides_; }
  /// Where the rock is now.
  Cell cell() const { return terrain_->grid().cell_at(at_); }
  /// Reads the heights under the rock again, which have changed.
  void note_moved_ground() { enter_square(square_.corner); }

  /// To load, start it with the same body first.
  void serialize(auto& archive) { archive(square_, from_, at_, travelled_, peaks_, strides_); }

 private:
  /// The square under the rock. Each Vec3 holds a, b and c of a x + b y + c, with x and y in cells.
  struct Square {
    Cell corner{-1, -1};
    bool has_surface = false;
    bool is_reshaped = false;     ///< by a dam or a ditch, so that the planes below do not apply
    Vec3 diagonal;                ///< its sign tells the two triangles apart
    std::array<Vec3, 2> heights;  ///< where `diagonal` is negative, and where not
  };
  /// Greatest values since the current stride began.
  struct Peaks {
    double energy = 0;  ///< J
    double squared_speed = 0;
    double height = -infinity;
  };

  void enter_square(Cell corner);
  void note_height(const Parabola& path, double from, double to);
  void follow_surface(const Parabola& path, double from, double to);
  void close_stride();

  const Terrain* terrain_;
  const Body* body_ = nullptr;
  Vec3 scale_;  ///< from the local frame to cells, with z unchanged
  Vec3 shift_;
  Square square_;

  double longest_stride_ = 0;  ///< m
  Vec2 from_;                  ///< where the current stride began
  Vec2 at_;
  double travelled_ = 0;  ///< m on the map, since then
  Peaks peaks_;
  std::vector<Stride> strides_;
};

}  // namespace talus
