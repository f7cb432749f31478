#pragma once

#include <cstdint>
#include <vector>

#include "collision/contact.hpp"
#include "collision/face_contact.hpp"
#include "collision/ridge_contact.hpp"
#include "motion/arc.hpp"
#include "motion/kernels.hpp"
#include "terrain/patch.hpp"

namespace talus {

/// A neighbour list: the few pairs of a feature of the body and a feature of the terrain that may touch soon.
/// It caches the time bound of each pair, so that most pairs need only one distance query.
class Neighbourhood {
 public:
  /// Without a terrain it finds nothing.
  explicit Neighbourhood(const Terrain* terrain) : terrain_(terrain) {}

  /// Forgets the last body, so that it cannot affect the results of the next.
  void clear(const Sinking& sinking) {
    patch_.clear();
    sinking_ = sinking;
    path_length_ = 0;
  }

  /// Returns the terrain within `area`, and invalidates the list. A new patch also extends by `ahead`.
  const Patch& fetch(const Box2& area, const Vec2& ahead);
  const Patch& patch() const { return patch_; }

  /// Lists what may touch within `horizon` seconds of this motion, or of any within `margin` (m) of it.
  void list_along(const Motion& motion, double horizon, double margin = 0);
  /// Lists what may touch until some point of the body has moved by `reach`, in any direction.
  void list_around(const Body& body, const State& state, double reach);
  /// How much of that reach is left, in m.
  double reach_left() const { return list_end_ - path_length_; }
  /// To be called before the body moves without moved_by(), as when its bounding sphere advances.
  void invalidate() {
    list_end_ = 0;
    ++generation_;
  }

  /// Resets the cached times, which count from the start of an arc.
  void start_arc();
  /// The latest time, up to `limit`, to which the body can move without missing a contact. `speed` bounds the
  /// speed of its points until then.
  double safe_until(const Motion& motion, double now, double limit, double speed);
  void moved_by(double distance) { path_length_ += distance; }
  void find_contacts(const Body& body, const State& state, double now, Contacts& contacts);

 private:
  struct CachedBounds {
    double clear_until = 0;  ///< the value of `path_length_` up to which they cannot touch
    double apart_until = -1;
    double safe_until = -1;
  };
  struct CornerPair {
    CornerOnFace features;
    CachedBounds bounds;
  };
  /// One for each ridge of the patch. Its clearance stays valid from list to list, until invalidate().
  struct RidgePair {
    CachedRidge ridge;
    CachedBounds bounds;
    std::uint64_t generation = 0;  ///< the value of `generation_` when it was last listed; 0 if never
  };

  void list(const Body& body, const Vec3& origin, const std::array<Vec3, 3>& centre, ControlPoints corners,
            double margin);

  const Terrain* terrain_;
  Sinking sinking_;
  Patch patch_;
  std::vector<FacePrism> prisms_;
  std::vector<std::uint8_t> has_prism_;

  std::vector<CornerPair> corner_pairs_;
  std::vector<RidgePair> ridge_pairs_;
  std::vector<std::uint32_t> listed_ridges_;
  double path_length_ = 0;  ///< m: a bound on any point's path, summed over moved_by()
  double list_end_ = 0;     ///< the value of `path_length_` at which the list expires
  std::uint64_t generation_ = 1;

  std::vector<FaceTarget> targets_;
  std::vector<CornerOnFace> reaching_;
  std::vector<std::uint8_t> is_reached_;
};

}  // namespace talus
