#include "geometry/hull.hpp"

#include <libqhull_r/qhull_ra.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

#include "core/error.hpp"
#include "geometry/nearest_point.hpp"

namespace talus {
namespace {

/// Qhull's two ways to deal with round-off.
enum class RoundOff : std::uint8_t {
  /// It moves each point by about 1e-11 of the size, the same way each time, so that no four are coplanar.
  joggle,
  /// It merges coplanar facets into polygons. These can fold over one another where points lie along an edge.
  merge
};

/// One run of Qhull.
class Qhull {
 public:
  Qhull(const Mesh& cloud, RoundOff round_off) {
    const Box3 box = bounds(cloud);
    // The joggle has a least size, so the points are scaled to about 1. A power of two loses no digits.
    const double scale = std::ldexp(1.0, -std::ilogb(box.sizes().maxCoeff()));
    for (const Vec3& point : cloud.vertices) {
      for (const double coordinate : Vec3(point - box.center())) coordinates_.push_back(scale * coordinate);
    }
    std::string command = round_off == RoundOff::joggle ? "qhull Pp QJ" : "qhull Pp Q12";
    qh_zero(state_.get(), stderr);
    failed_ = qh_new_qhull(state_.get(), 3, static_cast<int>(cloud.vertices.size()), coordinates_.data(),
                           False, command.data(), nullptr, stderr) != 0;
  }
  Qhull(const Qhull&) = delete;
  Qhull& operator=(const Qhull&) = delete;
  ~Qhull() {
    int blocks_left = 0;
    int bytes_left = 0;
    qh_freeqhull(state_.get(), False);
    qh_memfreeshort(state_.get(), &blocks_left, &bytes_left);
  }

  void add_facets_to(Mesh& cloud) {
    if (failed_) refuse("its convex hull cannot be computed. Thin out its points or remesh it.");
    for (facetT* facet = state_->facet_list; facet->next != nullptr; facet = facet->next) {
      std::vector<std::uint32_t> corners = corners_of(facet);
      std::ranges::rotate(corners, std::ranges::min_element(corners));
      for (std::size_t i = 2; i < corners.size(); ++i)
        cloud.triangles.push_back({corners[0], corners[i - 1], corners[i]});
    }
    std::ranges::sort(cloud.triangles);
  }

 private:
  /// Anticlockwise as seen from outside, which is the reverse of Qhull's order.
  std::vector<std::uint32_t> corners_of(facetT* facet) {
    setT* ring = qh_facet3vertex(state_.get(), facet);
    std::vector<std::uint32_t> corners;
    for (const setelemT& element : std::span(&ring->e[0], qh_setsize(state_.get(), ring))) {
      corners.push_back(qh_pointid(state_.get(), static_cast<vertexT*>(element.p)->point));
    }
    qh_settempfree(state_.get(), &ring);
    std::ranges::reverse(corners);
    return corners;
  }

  std::unique_ptr<qhT> state_ = std::make_unique<qhT>();
  std::vector<double> coordinates_;
  bool failed_ = false;
};

Mesh hull_of(std::vector<Vec3> points, RoundOff round_off) {
  Mesh hull{std::move(points), {}};
  Qhull(hull, round_off).add_facets_to(hull);
  drop_unused_vertices(hull);
  return hull;
}

/// The hull's vertices, without some that lie in a face or along an edge. Of two neighbours only one is
/// dropped in a call, since each may be redundant only because of the other.
std::vector<Vec3> without_false_corners(const Mesh& hull) {
  const double threshold = corner_threshold * bounds(hull).sizes().maxCoeff();
  std::vector<std::vector<std::uint32_t>> neighbours(hull.vertices.size());
  for (const Triangle& triangle : hull.triangles) {
    for (std::size_t i = 0; i < 3; ++i) neighbours[triangle[i]].push_back(triangle[(i + 1) % 3]);
  }
  std::vector<Vec3> kept;
  std::vector<bool> needed(hull.vertices.size());
  for (std::size_t vertex = 0; vertex < hull.vertices.size(); ++vertex) {
    const Vec3& point = hull.vertices[vertex];
    const HullPoint nearest = nearest_in_hull(hull.vertices, neighbours[vertex], point, threshold);
    if (needed[vertex] || nearest.distance() > threshold) {
      kept.push_back(point);
    } else {
      for (const std::uint32_t neighbour : neighbours[vertex]) needed[neighbour] = true;
    }
  }
  return kept;
}

}  // namespace

Vec3 principal_extents(std::span<const Vec3> points) {
  Vec3 mean = Vec3::Zero();
  for (const Vec3& point : points) mean += point - points.front();
  mean = points.front() + mean / static_cast<double>(points.size());
  Mat3 spread = Mat3::Zero();
  for (const Vec3& point : points) spread += (point - mean) * (point - mean).transpose();
  const Mat3 to_axes = Eigen::SelfAdjointEigenSolver<Mat3>(spread).eigenvectors().transpose();
  Box3 box;
  for (const Vec3& point : points) box.extend(to_axes * (point - mean));
  return box.sizes();
}

Mesh convex_hull(std::span<const Vec3> points) {
  const Vec3 extents = points.size() < 4 ? Vec3::Zero() : principal_extents(points);
  if (!(extents.minCoeff() > 1e-4 * extents.maxCoeff()))
    refuse("it is flat, so it has no volume. Give a body with three dimensions.");
  Mesh hull = hull_of({points.begin(), points.end()}, RoundOff::merge);
  while (true) {
    // A false corner shows by its neighbours, which only a joggled hull is sure to have right.
    std::vector<Vec3> corners = without_false_corners(hull_of(hull.vertices, RoundOff::joggle));
    if (corners.size() == hull.vertices.size()) return hull;
    hull = hull_of(std::move(corners), RoundOff::merge);
  }
}

Mesh simplified_hull(const Mesh& hull, double distance) {
  if (distance <= corner_threshold * bounds(hull).sizes().maxCoeff()) return hull;
  const double thickness = principal_extents(hull.vertices).minCoeff();
  return convex_hull(choose_corners(hull.vertices, std::min(distance, thickness / 10)));
}

}  // namespace talus
