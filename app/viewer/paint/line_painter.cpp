#include "paint/line_painter.hpp"

#include <algorithm>
#include <cmath>

#include "embedded/shaders.hpp"
#include "geometry/obb_tree.hpp"

namespace talus::viewer {
namespace {

constexpr std::size_t points_in_piece = 4096;
constexpr std::size_t most_boxes = 20000;
constexpr double path_pull = 0.004;
// A float holds every id below this.
constexpr std::uint64_t id_period = 1U << 24U;

using Ink = Eigen::Vector4d;

void add(Floats& floats, std::initializer_list<Vec3> points, const Ink& ink) {
  for (const Vec3& point : points) floats.place(point).add({ink[0], ink[1], ink[2], ink[3]});
}

void add_path(Floats& floats, std::span<const PathPoint> points) {
  for (const PathPoint& point : points) {
    floats.place(point.position)
        .add({point.time, point.energy, point.speed, static_cast<double>(point.id % id_period)});
  }
}

void add_edges(Floats& lines, const OrientedBox& box, const Ink& ink) {
  const Mat3 arms = box.axes * box.half.asDiagonal();
  for (int axis = 0; axis < 3; ++axis) {
    for (const double one : {-1, 1}) {
      for (const double other : {-1, 1}) {
        const Vec3 middle = box.centre + one * arms.col((axis + 1) % 3) + other * arms.col((axis + 2) % 3);
        add(lines, {middle - arms.col(axis), middle + arms.col(axis)}, ink);
      }
    }
  }
}

/// The walls that the eye sees from within get a grid, and the nearer ones are a faint glass.
void add_walls(const Vec3& size, const Sight& sight, Floats& sheets, Floats& lines) {
  const double spacing = std::pow(10, std::floor(std::log10(size.maxCoeff() / 3)));
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 along = size.cwiseProduct(Vec3::Unit((axis + 1) % 3));
    const Vec3 across = size.cwiseProduct(Vec3::Unit((axis + 2) % 3));
    for (const double side : {0.0, size[axis]}) {
      const bool is_far = (sight.eye[axis] > side) == (side == 0);
      const Vec3 corner = side * Vec3::Unit(axis);
      add(sheets,
          {corner, corner + along, corner + across, corner + across, corner + along, corner + along + across},
          {0.55, 0.72, 0.95, is_far ? 0.10 + 0.05 * axis : 0.035});
      if (!is_far) continue;
      for (const auto& [way, line] : {std::pair(along, across), std::pair(across, along)}) {
        for (int n = 1; n * spacing < 0.999 * way.norm(); ++n) {
          const Vec3 from = corner + n * spacing * way.normalized();
          add(lines, {from, from + line}, {0.7, 0.83, 1, 0.22});
        }
      }
    }
  }
}

void add_fence(const Fence& fence, const Showing& showing, Floats& sheets, Floats& lines) {
  constexpr double post_spacing = 5;  // m
  const Vec3 up(0, 0, fence.height);
  const Ink ink = fence.height > 0 ? Ink(0.08, 0.16, 0.38, 1) : Ink(0.05, 0.35, 0.95, 1);
  for (std::size_t i = 1; i < fence.line.size(); ++i) {
    const Vec2 way = fence.line[i] - fence.line[i - 1];
    const int steps = static_cast<int>(std::clamp(std::ceil(way.norm() / post_spacing), 1.0, 1000.0));
    const auto foot = [&](int step) {
      const Vec2 place = fence.line[i - 1] + way * step / steps;
      return Vec3(place.x(), place.y(), showing.height_at(place));
    };
    for (int step = 0; step < steps; ++step) {
      const Vec3 from = foot(step);
      const Vec3 to = foot(step + 1);
      if (std::isnan(from.z() + to.z())) continue;
      add(lines, {from + up, to + up, from, from + up, to, to + up}, ink);
      add(sheets, {from, to, from + up, from + up, to, to + up}, {0.15, 0.35, 0.75, 0.4});
    }
  }
}

void add_marks(const Sight& sight, Floats& lines) {
  for (const Mark& mark : sight.showing.frame().marks) {
    const double size = (mark.point - sight.eye).norm() * 0.004 * sight.camera.size.y() / sight.focal_length;
    const Vec3 right = size * sight.axes.row(0);
    const Vec3 up = size * sight.axes.row(1);
    add(lines, {mark.point, mark.point + 9 * size * mark.normal}, {0.1, 1, 0.4, 1});
    add(lines, {mark.point - right, mark.point + right, mark.point - up, mark.point + up}, {1, 0, 0.8, 1});
  }
}

}  // namespace

LinePainter::LinePainter(const Showing& showing)
    : showing_(&showing),
      ink_program_(embedded::ink_glsl),
      path_program_(embedded::ink_glsl, "#define PATHS") {
  std::vector<float> ramp;
  for (const Tint& tint : path_ramp) {
    for (const std::uint8_t part : tint) ramp.push_back(static_cast<float>(part) / 255);
  }
  path_program_.use();
  glUniform3fv(path_program_["ramp"], path_ramp.size(), ramp.data());
  glUniform1f(path_program_["pull"], static_cast<float>(path_pull));
}

void LinePainter::draw_paths(const Sight& sight) {
  const std::span<const PathPoint> points = showing_->paths();
  for (; sealed_points_ + points_in_piece <= points.size(); sealed_points_ += points_in_piece) {
    Floats piece(*showing_);
    add_path(piece, points.subspan(sealed_points_, points_in_piece));
    paths_.push_back(gl::Shape({3, 4}));
    paths_.back().set_vertices(piece.values);
  }
  Floats rest(*showing_);
  add_path(rest, points.subspan(sealed_points_));
  add_path(rest, showing_->frame().heads);
  scratch_.set_vertices(rest.values);

  const Look& look = sight.look;
  const Frame& frame = showing_->frame();
  path_program_.use();
  glUniform4f(path_program_["scale"], static_cast<float>(frame.time),
              static_cast<float>(showing_->top_of(look.paths)),
              look.paths == PathColour::energy ? 1.0F : 0.0F,
              look.chosen ? static_cast<float>(*look.chosen % id_period) : -1);
  glLineWidth(sight.is_fine ? static_cast<float>(std::max(1.0, sight.camera.size.y() / 560)) : 1);
  for (const gl::Shape& piece : paths_) piece.draw(GL_LINES);
  scratch_.draw(GL_LINES);
}

/// Of the chosen rock, or else of as many as can be drawn.
void LinePainter::add_box_trees(const Sight& sight, Floats& lines) {
  std::size_t drawn = 0;
  for (const Pose& pose : showing_->frame().poses) {
    const Model& model = showing_->scenery().models[pose.model];
    if (model.is_ball() || drawn > most_boxes || sight.look.chosen.value_or(pose.id) != pose.id) continue;
    const double scale = pose.scale * showing_->enlargement(pose, sight.eye, sight.camera, sight.look);
    if (!sight.holds(pose.position, scale * model.radius)) continue;
    auto& levels = box_trees_[pose.model];
    if (levels.empty()) levels = model.tree->levels();
    const Mat3 turn = pose.orientation.toRotationMatrix();
    for (const OrientedBox& box : levels[std::min<std::size_t>(sight.look.box_level, levels.size() - 1)]) {
      add_edges(lines, {pose.position + scale * (turn * box.centre), turn * box.axes, scale * box.half},
                {0.05, 0.25, 0.95, 1});
      ++drawn;
    }
  }
}

void LinePainter::paint(const Floats& vertices, GLenum mode, double width, double pull) {
  if (vertices.values.empty()) return;
  ink_program_.use();
  glUniform1f(ink_program_["pull"], static_cast<float>(pull));
  glLineWidth(static_cast<float>(std::max(1.0, width)));
  scratch_.set_vertices(vertices.values);
  scratch_.draw(mode);
}

void LinePainter::draw(const Sight& sight) {
  const Scenery& scenery = showing_->scenery();
  const double pixel = sight.camera.size.y() / 720;
  if (sight.look.paths != PathColour::none) draw_paths(sight);

  Floats sheets(*showing_);
  Floats faint = sheets;
  Floats bold = sheets;
  Floats marks = sheets;
  if (scenery.box) {
    add_walls(*scenery.box, sight, sheets, faint);
    add_edges(bold, {*scenery.box / 2, Mat3::Identity(), *scenery.box / 2}, {0.78, 0.88, 1, 0.85});
  }
  for (const Fence& fence : scenery.fences) add_fence(fence, *showing_, sheets, bold);
  if (sight.look.box_level >= 0) add_box_trees(sight, faint);
  if (sight.look.contacts) add_marks(sight, marks);

  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glDepthMask(GL_FALSE);
  paint(sheets, GL_TRIANGLES, 1);
  paint(faint, GL_LINES, pixel, 1e-4);
  paint(bold, GL_LINES, 1.6 * pixel, scenery.box ? 0 : path_pull);
  // Contacts lie under their rocks.
  glDisable(GL_DEPTH_TEST);
  paint(marks, GL_LINES, 2 * pixel);
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
}

}  // namespace talus::viewer
