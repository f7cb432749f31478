#include "formats/mesh/scan_damage.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/error.hpp"
#include "formats/text/doubtful_input.hpp"
#include "geometry/hull.hpp"
#include "geometry/solid.hpp"

namespace talus {
namespace {

/// The greatest power of ten or of two of which all coordinates along an axis are multiples, or 0.
double step_along(const Mesh& mesh, int axis, double size) {
  double greatest = 0;
  for (const double base : {10.0, 2.0}) {
    double step = 1;
    while (step < size) step *= base;
    // Text rounds a number of single precision once more.
    const double slack = base == 2 ? 0.02 : 1e-4;
    const auto is_multiple = [&](const Vec3& vertex) {
      return std::abs(std::remainder(vertex[axis], step)) < slack * step;
    };
    for (step /= base; step > 1e-4 * size && !std::ranges::all_of(mesh.vertices, is_multiple);) step /= base;
    if (step > 1e-4 * size) greatest = std::max(greatest, step);
  }
  return greatest;
}

std::size_t distinct_along(const Mesh& mesh, int axis) {
  std::vector<double> values(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, values.begin(), [&](const Vec3& vertex) { return vertex[axis]; });
  std::ranges::sort(values);
  return std::ranges::unique(values).begin() - values.begin();
}

/// For each vertex, one that stands for all that triangles connect it to. This is union-find.
std::vector<std::uint32_t> pieces_of(const Mesh& mesh) {
  std::vector<std::uint32_t> parent(mesh.vertices.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root_of = [&](std::uint32_t vertex) {
    while (parent[vertex] != vertex) vertex = parent[vertex] = parent[parent[vertex]];
    return vertex;
  };
  for (const auto& [a, b, c] : mesh.triangles) {
    parent[root_of(b)] = root_of(a);
    parent[root_of(c)] = root_of(a);
  }
  for (std::uint32_t vertex = 0; vertex < parent.size(); ++vertex) parent[vertex] = root_of(vertex);
  return parent;
}

/// The largest pieces, which have most of the surface between them, are marked true.
std::map<std::uint32_t, bool> mark_main_pieces(const Mesh& mesh, const std::vector<std::uint32_t>& piece_of) {
  constexpr double main_share = 0.85;
  std::map<std::uint32_t, double> areas;
  for (const Triangle& triangle : mesh.triangles)
    areas[piece_of[triangle[0]]] += area_normal(mesh, triangle).norm() / 2;
  std::vector<std::pair<std::uint32_t, double>> by_size(areas.begin(), areas.end());
  std::ranges::stable_sort(by_size, std::greater(), [](const auto& entry) { return entry.second; });
  std::map<std::uint32_t, bool> is_main;
  const double whole = surface_area(mesh);
  double missing = main_share * whole;
  for (const auto& [piece, area] : by_size) {
    // Where one piece has most of the surface, the others are not needed to make up the rock.
    const double largest = by_size.front().second;
    is_main[piece] = (missing > 0 && 2 * largest < whole) || area > largest / 4;
    missing -= area;
  }
  return is_main;
}

}  // namespace

// A drawn block has round coordinates too. A scan shows by the many finer ones of its heights.
void refuse_lost_digits(const Mesh& mesh, const std::string& name) {
  constexpr double coarsest_step = 0.01;  // of the size
  constexpr std::size_t fewest_values = 8;
  const Box3 box = bounds(mesh);
  const double size = box.sizes().maxCoeff();
  int far = 0;
  const double distance = box.center().cwiseAbs().maxCoeff(&far);
  if (distance < 1000 * size) return;
  const double step = box.sizes()[far] == 0 ? size : step_along(mesh, far, size);
  if (step < coarsest_step * size) return;
  for (int axis = 0; axis < 3; ++axis) {
    if (step_along(mesh, axis, size) > step / 5 || distinct_along(mesh, axis) < fewest_values) continue;
    refuse_doubtful(
        "{}: the rock lies {:.7g} units from the origin, and its {} is given only to {:.3g}, so lost digits "
        "have destroyed its shape. Export it with more digits, or move it to the origin first.",
        name, distance, "xyz"[far], step);
  }
}

std::size_t remove_debris(Mesh& mesh, bool wherever) {
  constexpr double touching = 0.01;  // of the size
  const std::vector<std::uint32_t> piece_of = pieces_of(mesh);
  std::map<std::uint32_t, bool> stays = mark_main_pieces(mesh, piece_of);
  const auto count_debris = [&] {
    return std::ranges::count_if(stays, [](const auto& entry) { return !entry.second; });
  };
  if (count_debris() == 0) return 0;
  if (!wherever) {
    std::vector<Vec3> body;
    for (std::size_t i = 0; i < piece_of.size(); ++i) {
      if (stays[piece_of[i]]) body.push_back(mesh.vertices[i]);
    }
    const Mesh hull = convex_hull(body);
    const double gap = touching * bounds(hull).sizes().maxCoeff();
    for (std::size_t i = 0; i < piece_of.size(); ++i) {
      const auto is_beyond = [&](const Triangle& face) {
        return area_normal(hull, face).normalized().dot(mesh.vertices[i] - hull.vertices[face[0]]) > gap;
      };
      if (!stays[piece_of[i]]) stays[piece_of[i]] = std::ranges::none_of(hull.triangles, is_beyond);
    }
  }
  std::erase_if(mesh.triangles, [&](const Triangle& triangle) { return !stays[piece_of[triangle[0]]]; });
  drop_unused_vertices(mesh);
  return count_debris();
}

// Distances are measured as if the rock were a ball (Mahalanobis 1936). Those of its own points leave no gap.
std::size_t remove_stray_points(std::vector<Vec3>& points) {
  constexpr std::size_t fewest_points = 50;
  constexpr double least_gap = 1.3;        // the ratio of two distances in turn
  constexpr double greatest_growth = 1.8;  // of the hull, by its outermost sixth of points
  if (points.size() < fewest_points) return 0;
  const std::size_t core = points.size() - points.size() / 6;
  std::vector<std::pair<double, std::size_t>> distances(points.size());
  const auto measure = [&](const auto& distance_of) {
    for (std::size_t i = 0; i < points.size(); ++i) distances[i] = {distance_of(points[i]), i};
    std::ranges::sort(distances);
  };
  Vec3 centre;
  for (int axis = 0; axis < 3; ++axis) {
    measure([&](const Vec3& point) { return point[axis]; });
    centre[axis] = distances[points.size() / 2].first;
  }
  measure([&](const Vec3& point) { return (point - centre).norm(); });
  const double core_radius = distances[core - 1].first;
  Mat3 moments = Mat3::Zero();
  for (const auto& [distance, i] : std::span(distances).first(core))
    moments += (points[i] - centre) * (points[i] - centre).transpose();
  // A cloud may show little of its rock's thickness, so no direction counts as very thin.
  const Eigen::LLT<Mat3> shape(moments + 0.02 * moments.trace() * Mat3::Identity());
  if (core_radius == 0 || shape.info() != Eigen::Success) return 0;
  measure([&](const Vec3& point) { return shape.matrixL().solve(point - centre).norm(); });
  std::size_t kept = points.size() - std::max<std::size_t>(3, points.size() / 50);
  while (kept < points.size() && distances[kept].first < least_gap * distances[kept - 1].first) ++kept;
  const auto nearest = [&](std::size_t count) {
    std::vector<bool> is_near(points.size());
    for (const auto& [distance, i] : std::span(distances).first(count)) is_near[i] = true;
    std::vector<Vec3> some;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (is_near[i]) some.push_back(points[i]);
    }
    return some;
  };
  const auto volume_of = [&](std::size_t count) {
    return mass_properties(convex_hull(nearest(count))).volume;
  };
  if (points.size() >= 10 * fewest_points && volume_of(kept) > greatest_growth * volume_of(core)) {
    refuse_doubtful(
        "a sixth of its points make up {:.0f}% of its hull, so they may be noise or another object. Remove "
        "those, or give the rock as a mesh.",
        100 * (1 - volume_of(core) / volume_of(kept)));
  }
  points = nearest(kept);
  return distances.size() - kept;
}

void refuse_open_parts(const Mesh& mesh) {
  const std::vector<std::uint32_t> piece_of = pieces_of(mesh);
  std::map<std::uint32_t, Box3> boxes;
  for (std::size_t i = 0; i < piece_of.size(); ++i) boxes[piece_of[i]].extend(mesh.vertices[i]);
  const double gap = 0.05 * bounds(mesh).sizes().maxCoeff();
  for (int axis = 0; axis < 3; ++axis) {
    std::multimap<double, double> spans;
    for (const auto& [piece, box] : boxes) spans.emplace(box.min()[axis], box.max()[axis]);
    double end = spans.begin()->second;
    for (const auto& [low, high] : spans) {
      if (low > end + gap)
        refuse_doubtful(
            "it has large parts that lie {:.3g} apart, and is not closed. Remove all but the rock.",
            low - end);
      end = std::max(end, high);
    }
  }
}

}  // namespace talus
