#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "core/math.hpp"
#include "terrain/earthworks.hpp"
#include "terrain/patch.hpp"

// Builds a patch near a dam or a ditch. Facets do not share their corners, so ridges are found by position.
namespace talus {
namespace {

// m. A thinner triangle is left out. Its neighbours overlap by tolerance::seam, which covers the gap.
constexpr double thinnest = 1e-4;
// m. Sides that lie this close along one another are one edge.
constexpr double same_line = 3e-4;
// m. Corners in one cube of this side are one.
constexpr double same_corner = 1e-5;
// rad. Faces that meet at a smaller angle are coplanar, but for round-off.
constexpr double least_fold = 1e-8;

}  // namespace

/// Turns the facets of some squares into a patch's faces and ridges.
class Patch::FacetMesher {
 public:
  FacetMesher(Patch& patch, const Terrain& terrain) : patch_(patch), terrain_(terrain) {}

  /// One side of a facet, with one of the facet's faces.
  struct Edge {
    Vec3 from;
    Vec3 direction;
    double length;
    std::uint32_t face;
    int side;  ///< of that face, or -1 where its own triangle was too thin
  };
  using Edges = std::vector<Edge>;

  Edges add_square(Cell square, std::span<const Facet> facets) {
    Edges edges;
    for (const Facet& facet : facets) add_facet(facet, edges);
    for (std::size_t i = 0; i < edges.size(); ++i) join({&edges[i], 1}, std::span(edges).subspan(i + 1));
    for (const Edge& edge : edges) {
      if (is_on_rim(edge, square)) add_ridge(edge, 0, edge.length, no_face);
    }
    return edges;
  }

  /// Makes a ridge wherever two sides run along one another and the surface folds downwards.
  void join(std::span<const Edge> some, std::span<const Edge> others) {
    for (const Edge& edge : some) {
      for (const Edge& other : others) {
        if (edge.direction.dot(other.direction) > -0.9) continue;
        const Vec3& normal = patch_.faces_[edge.face].plane.normal;
        if (normal.cross(patch_.faces_[other.face].plane.normal).dot(edge.direction) < least_fold) continue;
        const double end = edge.direction.dot(other.from - edge.from);
        const double from = std::max(0.0, end - other.length);
        const double to = std::min(edge.length, end);
        const auto is_on_other = [&](double along) {
          return (edge.from + along * edge.direction - other.from).cross(other.direction).squaredNorm() <
                 square(same_line);
        };
        if (to - from < thinnest || !is_on_other(from) || !is_on_other(to)) continue;
        add_ridge(edge, from, to, other.face);
        mark(other, to - from);
      }
    }
  }

 private:
  void add_facet(const Facet& facet, Edges& edges) {
    const std::size_t count = facet.outline.size();
    const auto point = [&](std::size_t i) { return facet.lifted(facet.outline[i % count]); };
    Box2 footprint;
    for (const Vec2& corner : facet.outline) footprint.extend(corner);

    // A fan from the first corner. Side i of the facet belongs to triangle i, and the first and last to the
    // triangles beside them.
    const auto first_face = static_cast<std::uint32_t>(patch_.faces_.size());
    std::vector<std::uint32_t> fan(count, no_face);
    for (std::size_t i = 1; i + 1 < count; ++i) {
      const Vec3 left = point(i) - point(0);
      const Vec3 right = point(i + 1) - point(0);
      const double longest = std::max({left.norm(), right.norm(), (right - left).norm()});
      if (left.cross(right).norm() <= thinnest * longest) continue;
      fan[i] = static_cast<std::uint32_t>(patch_.faces_.size());
      patch_.faces_.push_back({facet.plane(),
                               {corner_at(point(0)), corner_at(point(i)), corner_at(point(i + 1))},
                               {},
                               footprint});
    }
    if (patch_.faces_.size() == first_face) return;
    for (std::size_t i = 0; i < count; ++i) {
      const Vec3 span = point(i + 1) - point(i);
      if (span.norm() < thinnest) continue;
      const std::uint32_t face = fan[std::clamp<std::size_t>(i, 1, count - 2)];
      const int side = (i > 0 ? 1 : 0) + (i + 1 == count ? 1 : 0);
      edges.push_back({point(i), span.normalized(), span.norm(), face == no_face ? first_face : face,
                       face == no_face ? -1 : side});
    }
  }

  std::uint32_t corner_at(const Vec3& point) {
    const std::pair key(std::llround(point.x() / same_corner), std::llround(point.y() / same_corner));
    const auto [entry, is_new] = corners_.try_emplace(key, patch_.corners_.size());
    if (is_new) patch_.corners_.push_back(point);
    return entry->second;
  }

  bool is_on_rim(const Edge& edge, Cell square) const {
    const Vec2 from = terrain_.grid().to_cells(edge.from.head<2>());
    const Vec2 to = terrain_.grid().to_cells((edge.from + edge.length * edge.direction).head<2>());
    const auto borders = [&](int axis, double line, Cell beyond) {
      return std::abs(from[axis] - line) + std::abs(to[axis] - line) < 1e-9 &&
             terrain_.split(beyond) == Split::no_surface;
    };
    const auto [column, row] = square;
    return borders(0, column, {column - 1, row}) || borders(0, column + 1, {column + 1, row}) ||
           borders(1, row, {column, row - 1}) || borders(1, row + 1, {column, row + 1});
  }

  /// Notes that so much of a side is a ridge. If a part of it is not, as at the foot of a joint, the face
  /// must still overlap its neighbours there.
  void mark(const Edge& edge, double length) {
    if (edge.side < 0) return;
    double& marked = ridge_lengths_[{edge.face, edge.side}];
    marked += length;
    if (marked > edge.length - same_line) patch_.faces_[edge.face].side_is_ridge[edge.side] = true;
  }

  void add_ridge(const Edge& edge, double from, double to, std::uint32_t beyond) {
    const std::array ends = {corner_at(edge.from + from * edge.direction),
                             corner_at(edge.from + to * edge.direction)};
    if (ends[0] != ends[1]) patch_.ridges_.push_back({ends, {edge.face, beyond}});
    mark(edge, to - from);
  }

  Patch& patch_;
  const Terrain& terrain_;
  std::map<std::pair<long long, long long>, std::uint32_t> corners_;
  std::map<std::pair<std::uint32_t, int>, double> ridge_lengths_;  ///< m, by face and side
};

void Patch::gather_facets(const Terrain& terrain, Cell first, Cell last, const Sinking& sinking) {
  FacetMesher mesher(*this, terrain);
  std::vector<FacetMesher::Edges> latest(last.column - first.column + 1);  // of each column
  for (int row = first.row; row <= last.row; ++row) {
    for (std::size_t i = 0; i < latest.size(); ++i) {
      const Cell square{first.column + static_cast<int>(i), row};
      has_holes_ = has_holes_ || terrain.split(square) == Split::no_surface;
      FacetMesher::Edges edges = terrain.is_reshaped(square)
                                     ? mesher.add_square(square, terrain.earthworks()->facets(square))
                                     : mesher.add_square(square, natural_facets(terrain, square, sinking));
      mesher.join(edges, latest[i]);
      if (i > 0) mesher.join(edges, latest[i - 1]);
      latest[i] = std::move(edges);
    }
  }
}

}  // namespace talus
