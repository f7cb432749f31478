#include "course.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "core/limits.hpp"
#include "core/math.hpp"
#include "ensemble/ensemble.hpp"

namespace talus::bench {
namespace {

// A rock has stopped once it stays within this distance for this long, which is what Jolt takes for sleep.
constexpr double rest_distance = 0.015;
constexpr double rest_time = 0.5;
/// m: a centre this far below the surface never comes back.
constexpr double lost_depth = 2;

Point point_of(const Vec3& vector) {
  return {vector.x(), vector.y(), vector.z()};
}

std::vector<Sample> ensemble_starts(Scene scene) {
  std::vector<Sample> starts;
  scene.trajectories = max_rocks;
  scene.duration = scene.step;
  run_ensemble(scene, 1, [&](std::span<const Outcome> outcomes) {
    for (const Outcome& outcome : outcomes) starts.push_back(outcome.samples.at(0));
  });
  return starts;
}

}  // namespace

Referee::Referee(const Course& course, const Pose& start)
    : course_(&course), start_(start.position), position_(start_), anchor_(start_) {}

bool Referee::is_over(const Point& position) {
  seconds_ += period;
  position_ = position;
  if ((Vec3(position.data()) - Vec3(anchor_.data())).norm() > rest_distance) {
    anchor_ = position;
    anchored_since_ = seconds_;
  }
  const double height = course_->height_above_ground(position);
  fell_through_ = height < -lost_depth;
  const double now = seconds_ + period / 2;
  return std::isnan(height) || fell_through_ || now > anchored_since_ + rest_time || now > course_->duration;
}

double Referee::runout() const {
  return std::hypot(position_[0] - start_[0], position_[1] - start_[1]);
}

Translation::Translation(const Scene& scene) : Translation(scene, ensemble_starts(scene)) {}

Translation::Translation(const Scene& scene, std::span<const Sample> starts) : origin_(starts[0].position) {
  course_.friction = scene.grounds.at(0).friction;
  course_.restitution = scene.grounds.at(0).restitution;
  course_.gravity = scene.gravity;
  course_.duration = scene.duration;
  add_rock(scene.rocks.at(0));
  for (const Sample& start : starts) course_.starts.push_back(pose(start.position, start.orientation));
  add_terrain(scene.terrain);
}

Quat Translation::orientation(const Pose& pose) const {
  const auto [w, x, y, z] = pose.orientation;
  return Quat(w, x, y, z) * principal_axes_.conjugate();
}

Pose Translation::pose(const Vec3& position, const Quat& orientation) const {
  const Quat q = orientation * principal_axes_;
  return {point_of(position - origin_), {q.w(), q.x(), q.y(), q.z()}};
}

void Translation::add_rock(const RockType& rock) {
  const Eigen::SelfAdjointEigenSolver<Mat3> solver(rock.solid.inertia);
  Mat3 axes = solver.eigenvectors();
  axes.col(2) = axes.col(0).cross(axes.col(1));
  principal_axes_ = Quat(axes);
  for (const Vec3& vertex : rock.solid.hull.vertices)
    course_.hull.push_back(point_of(axes.transpose() * vertex));
  course_.hull_faces = rock.solid.hull.triangles;
  course_.mass = rock.density * rock.solid.volume;
  course_.inertia = point_of(rock.density * solver.eigenvalues());
}

void Translation::add_terrain(const Terrain& terrain) {
  const Grid& grid = terrain.grid();
  course_.columns = grid.columns;
  course_.rows = grid.rows;
  course_.cell = grid.cell_size.x();
  course_.lowest = infinity;
  course_.highest = -infinity;
  const auto index = [&](Cell cell) { return static_cast<std::uint32_t>(grid.index(cell)); };
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const Point& node = course_.nodes.emplace_back(point_of(terrain.corner({column, row}) - origin_));
      course_.lowest = std::fmin(course_.lowest, node[2]);
      course_.highest = std::fmax(course_.highest, node[2]);
      if (terrain.split({column, row}) == Split::no_surface) continue;
      for (const auto& [a, b, c] : terrain.triangles({column, row})) {
        course_.ground.push_back({index(a), index(b), index(c)});
      }
    }
  }
  for (Point& node : course_.nodes) node[2] = std::fmax(node[2], course_.lowest);
  course_.height_above_ground = [&terrain, origin = origin_](const Point& point) {
    const Vec3 local = origin + Vec3(point.data());
    return local.z() - terrain.height_at(local.head<2>());
  };
}

}  // namespace talus::bench
