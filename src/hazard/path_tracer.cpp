#include "hazard/path_tracer.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

// A stride ends where the path is longer than its chord by this share of the longest stride. The path then
// keeps within 2% of that length from the chord.
constexpr double greatest_detour = 0.0008;
// m between the points at which the height over a dam or a ditch is taken.
constexpr double earthwork_stride = 0.02;

struct Exit {
  double time = infinity;
  int direction = 0;
};

/// When, after `now`, one coordinate of a path leaves [index, index + 1]. It never leaves [0, last + 1].
Exit exit_from(const Parabola& path, int axis, double now, int index, int last) {
  const double acceleration = path.acceleration[axis];
  const double velocity = path.velocity[axis] + now * acceleration;
  const double within =
      std::clamp(path.position[axis] + now * (velocity - now * acceleration / 2) - index, 0.0, 1.0);
  double down = infinity;
  double up = infinity;
  if (acceleration == 0) {
    if (velocity < 0) down = within / -velocity;
    if (velocity > 0) up = (1 - within) / velocity;
  } else {
    down = first_zero(within, velocity, acceleration);
    up = first_zero(1 - within, -velocity, -acceleration);
  }
  if (down < up) return index > 0 ? Exit{now + down, -1} : Exit{};
  return index < last ? Exit{now + up, 1} : Exit{};
}

double value_at(const Vec3& plane, const Vec3& point) {
  return plane.x() * point.x() + plane.y() * point.y() + plane.z();
}

/// The greatest height of a path over a plane between two times.
double greatest_height(const Parabola& path, const Vec3& plane, double from, double to) {
  const double height = path.position.z() - value_at(plane, path.position);
  const double rate = path.velocity.z() - plane.head<2>().dot(path.velocity.head<2>());
  const double curvature = path.acceleration.z() - plane.head<2>().dot(path.acceleration.head<2>());
  const auto at = [&](double time) { return height + time * (rate + time * curvature / 2); };
  const bool peaks_between = rate + from * curvature > 0 && rate + to * curvature < 0;
  return peaks_between ? at(-rate / curvature) : std::max(at(from), at(to));
}

}  // namespace

void PathTracer::start(const Body& body, const State& state) {
  const Grid& grid = terrain_->grid();
  body_ = &body;
  scale_ = {1 / grid.cell_size.x(), 1 / grid.cell_size.y(), 1};
  shift_ = Vec3(grid.middle().column, grid.middle().row, 0);
  longest_stride_ = std::max(body.equal_radius(), grid.cell_size.minCoeff() / 4);
  from_ = at_ = state.position.head<2>();
  travelled_ = 0;
  strides_.clear();

  const Vec3 position = state.position.cwiseProduct(scale_) + shift_;
  peaks_ = {body.kinetic_energy(state), state.velocity.squaredNorm()};
  enter_square(grid.square_at(at_));
  note_height({position, Vec3::Zero(), Vec3::Zero()}, 0, 0);
}

void PathTracer::trace(const Arc& arc, double length, const State& end) {
  const Parabola centre = arc.centre();
  const Parabola path{centre.position.cwiseProduct(scale_) + shift_, centre.velocity.cwiseProduct(scale_),
                      centre.acceleration.cwiseProduct(scale_)};
  // The squared speed is convex in time, and the energy of turning is constant in flight and all but linear
  // in a step. So both are greatest at the ends of any part of an arc.
  const double first_turning = Body::turning_energy(arc.start());
  const double last_turning = Body::turning_energy(end);
  const auto note_motion = [&](const Vec3& velocity, double done) {
    const double squared_speed = velocity.squaredNorm();
    const double turning = done == 1 ? last_turning : first_turning + done * (last_turning - first_turning);
    peaks_.squared_speed = std::max(peaks_.squared_speed, squared_speed);
    peaks_.energy = std::max(peaks_.energy, body_->mass * squared_speed / 2 + turning);
  };

  const double whole = (end.position.head<2>() - at_).norm();
  const int parts = whole < longest_stride_ ? 1 : 1 + static_cast<int>(whole / longest_stride_);
  const double share = parts == 1 ? 1 : 1.0 / parts;
  const double step = share * whole;
  for (int part = 1; part <= parts; ++part) {
    const double before = (part - 1) * share;
    const double after = part == parts ? 1 : part * share;
    const Vec2 next = centre.position_at(after * length).head<2>();
    const double least_chord = travelled_ + step - greatest_detour * longest_stride_;
    if (travelled_ + step > longest_stride_ ||
        (least_chord > 0 && (next - from_).squaredNorm() < square(least_chord)))
      close_stride();
    note_motion(centre.velocity_at(before * length), before);
    follow_surface(path, before * length, after * length);
    note_motion(part == parts ? end.velocity : centre.velocity_at(after * length), after);
    travelled_ += step;
    at_ = next;
  }
}

/// Notes the greatest height between two times of a path.
void PathTracer::follow_surface(const Parabola& path, double from, double to) {
  const Vec3 last = path.position_at(to);
  std::array<int, 2> index = {square_.corner.column, square_.corner.row};
  const auto stays = [&](int axis) { return last[axis] >= index[axis] && last[axis] < index[axis] + 1; };
  if (!stays(0) || !stays(1)) {
    const std::array<int, 2> last_index = {terrain_->grid().columns - 2, terrain_->grid().rows - 2};
    const auto next_exit = [&](int axis) {
      return exit_from(path, axis, from, index[axis], last_index[axis]);
    };
    std::array<Exit, 2> exits = {next_exit(0), next_exit(1)};
    while (true) {
      const int axis = exits[1].time < exits[0].time ? 1 : 0;
      const Exit exit = exits[axis];
      if (exit.time >= to) break;
      note_height(path, from, exit.time);
      from = exit.time;
      index[axis] += exit.direction;
      enter_square({index[0], index[1]});
      exits[axis] = next_exit(axis);
    }
  }
  note_height(path, from, to);
}

std::span<const Stride> PathTracer::finish() {
  close_stride();
  return strides_;
}

void PathTracer::enter_square(Cell corner) {
  const Split split = terrain_->split(corner);
  square_.corner = corner;
  square_.has_surface = split != Split::no_surface;
  square_.is_reshaped = terrain_->is_reshaped(corner);
  const double sw = terrain_->height(corner);
  const double se = terrain_->height({corner.column + 1, corner.row});
  const double nw = terrain_->height({corner.column, corner.row + 1});
  const double ne = terrain_->height({corner.column + 1, corner.row + 1});
  // From the rise across the square to the east and to the north, and the value at its south-west corner.
  const auto plane = [&](double east, double north, double value) {
    return Vec3(east, north, value - east * corner.column - north * corner.row);
  };
  if (split == Split::south_west_to_north_east) {
    square_.diagonal = plane(-1, 1, 0);
    square_.heights = {plane(se - sw, ne - se, sw), plane(ne - nw, nw - sw, sw)};
  } else {
    square_.diagonal = plane(1, 1, -1);
    square_.heights = {plane(se - sw, nw - sw, sw), plane(ne - nw, ne - se, se + nw - ne)};
  }
}

void PathTracer::note_height(const Parabola& path, double from, double to) {
  if (!square_.has_surface) return;
  if (square_.is_reshaped) {
    const auto local = [&](double time) -> Vec3 {
      return (path.position_at(time) - shift_).cwiseQuotient(scale_);
    };
    const int parts = 1 + static_cast<int>((local(to) - local(from)).norm() / earthwork_stride);
    for (int part = 0; part <= parts; ++part) {
      const Vec3 point = local(from + (to - from) * part / parts);
      peaks_.height = std::fmax(peaks_.height, point.z() - terrain_->height_at(point.head<2>()));
    }
    return;
  }
  const double first = value_at(square_.diagonal, path.position_at(from));
  const double last = value_at(square_.diagonal, path.position_at(to));
  if ((first < 0) != (last < 0)) {
    const double crossing = from + (to - from) * first / (first - last);
    peaks_.height =
        std::max(peaks_.height, greatest_height(path, square_.heights[first < 0 ? 0 : 1], from, crossing));
    from = crossing;
  }
  peaks_.height = std::max(peaks_.height, greatest_height(path, square_.heights[last < 0 ? 0 : 1], from, to));
}

// A fence is as high as the rock's top is above the fence's foot. On a slope, that foot is lower than the
// ground under the rock's centre.
void PathTracer::close_stride() {
  const double height = peaks_.height == -infinity ? no_value : peaks_.height;
  const Vec2 gradient = (square_.heights[0] + square_.heights[1]).cwiseProduct(scale_).head<2>() / 2;
  const double fall = square_.has_surface ? body_->equal_radius() * gradient.norm() : 0;
  strides_.push_back(
      {from_, at_, peaks_.energy, std::sqrt(peaks_.squared_speed), height, height + body_->radius + fall});
  from_ = at_;
  travelled_ = 0;
  peaks_ = {};
}

}  // namespace talus
