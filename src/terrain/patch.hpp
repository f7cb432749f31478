#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/vector.hpp"
#include "terrain/planes.hpp"
#include "terrain/terrain.hpp"

namespace talus {

/// The ground within a box, prepared for the narrow phase: its triangles and its ridges (convex edges). Flat
/// and concave edges are left out, since a convex body cannot touch them without touching a triangle.
class Patch {
 public:
  static constexpr std::uint32_t no_face = UINT32_MAX;

  struct Face {
    Plane plane;
    std::array<std::uint32_t, 3> corners;  ///< anticlockwise; side k runs from corner k to the next
    std::array<bool, 3> side_is_ridge;
    Box2 footprint;
    /// On the map it lies within its footprint, and where a x + b y + c <= 0. (a, b) is a unit vector, or 0.
    Vec3 diagonal = Vec3::Zero();

    /// It may also be true of an area that only comes near.
    bool reaches_into(const Box2& area) const {
      const auto least = [&](int axis) {
        return std::min(diagonal[axis] * area.min()[axis], diagonal[axis] * area.max()[axis]);
      };
      return footprint.intersects(area) && least(0) + least(1) + diagonal.z() <= 0;
    }
  };

  /// A convex edge, or the rim of the surface, which has no second face.
  struct Ridge {
    std::array<std::uint32_t, 2> ends;
    std::array<std::uint32_t, 2> faces;
  };

  /// Replaces the content with all the ground within `area`.
  void gather(const Terrain& terrain, const Box2& area, const Sinking& sinking = {});
  void clear() { area_.setEmpty(); }

  /// The area that it covers completely, which is at least the one given to gather().
  const Box2& area() const { return area_; }
  bool has_holes() const { return has_holes_; }
  std::span<const Face> faces() const { return faces_; }
  std::span<const Ridge> ridges() const { return ridges_; }
  const Vec3& corner(std::uint32_t index) const { return corners_[index]; }

  /// The plane through side k of a face, perpendicular to the face, with its normal pointing outwards.
  Plane side(const Face& face, std::size_t k) const;

  /// Whether `normal` lies in the normal cone of a ridge or a corner: a plane with that normal, laid on it,
  /// has the nearby ground below it. Only such a normal can be that of a contact. `tolerance` is in radians.
  bool supports(const Ridge& ridge, const Vec3& normal, double tolerance) const;
  bool supports(std::uint32_t corner, const Vec3& normal, double tolerance) const;

 private:
  /// One side of one face.
  struct Side {
    std::uint32_t face = no_face;
    std::uint32_t number = 0;
  };
  struct Square {
    Side south, east, north, west;
  };

  class FacetMesher;

  void gather_triangles(const Terrain& terrain, Cell first, Cell last, const Sinking& sinking);
  void gather_facets(const Terrain& terrain, Cell first, Cell last, const Sinking& sinking);
  Square add_square(Split split, std::uint32_t south_west, std::uint32_t row_length);
  std::uint32_t add_face(std::uint32_t a, std::uint32_t b, std::uint32_t c, const Box2& footprint);
  void join(Side one, Side other);

  Box2 area_;
  bool has_holes_ = false;
  std::vector<Vec3> corners_;
  std::vector<Face> faces_;
  std::vector<Ridge> ridges_;
  std::vector<Side> northern_sides_;
};

}  // namespace talus
