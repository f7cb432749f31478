#include "paint/body_painter.hpp"

#include <algorithm>
#include <cmath>

#include "embedded/shaders.hpp"
#include "geometry/obb_tree.hpp"
#include "geometry/shapes.hpp"

namespace talus::viewer {
namespace {

constexpr std::size_t most_fine_trees = 40000;
constexpr std::size_t most_quick_trees = 2500;
// Of a rock's radius on the screen, squared, a mesh may spend so many triangles a pixel before it is coarse.
constexpr double fine_triangles_per_pixel = 30;
constexpr double quick_triangles_per_pixel = 1;

/// From -0.5 to 0.5, and far apart for neighbouring numbers.
double scattered(std::uint64_t number) {
  return std::fmod(static_cast<double>(number) * 0.6180339887, 1) - 0.5;
}

Vec3 tint_of(const Pose& pose, const Sight& sight) {
  static const std::array<Vec3, 6> balls = {Vec3(0.92, 0.26, 0.21), Vec3(0.13, 0.52, 0.92),
                                            Vec3(0.98, 0.66, 0.08), Vec3(0.16, 0.70, 0.44),
                                            Vec3(0.62, 0.34, 0.86), Vec3(0.05, 0.70, 0.78)};
  static const std::array<Vec3, 4> rocks = {Vec3(0.70, 0.50, 0.37), Vec3(0.88, 0.84, 0.77),
                                            Vec3(0.37, 0.40, 0.48), Vec3(0.85, 0.66, 0.34)};
  if (pose.id == sight.look.chosen) return {0.1, 0.9, 1};
  if (sight.showing.scenery().models[pose.model].is_ball()) return balls[pose.id % balls.size()];
  return rocks[pose.model % rocks.size()] * (1 + 0.25 * scattered(pose.id));
}

/// Turns a profile of radii and heights about the z axis.
Mesh lathed(std::initializer_list<Vec2> profile, std::uint32_t sides) {
  Mesh mesh;
  for (const Vec2& ring : profile) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (std::uint32_t i = 0; i < sides; ++i) {
      const double angle = 2 * pi * i / sides;
      mesh.vertices.emplace_back(ring.x() * std::cos(angle), ring.x() * std::sin(angle), ring.y());
      if (first == 0) continue;
      const std::uint32_t next = first + (i + 1) % sides;
      mesh.triangles.push_back({first + i - sides, next - sides, next});
      if (ring.x() > 0) mesh.triangles.push_back({first + i - sides, next, first + i});
    }
  }
  return mesh;
}

}  // namespace

BodyPainter::Solid::Solid(const Mesh& mesh, double its_grain) : grain(static_cast<float>(its_grain)) {
  std::vector<float> vertices;
  for (const Vec3& vertex : mesh.vertices) {
    for (const double part : vertex) vertices.push_back(static_cast<float>(part));
  }
  std::vector<std::uint32_t> indices;
  for (const Triangle& triangle : mesh.triangles)
    indices.insert(indices.end(), triangle.begin(), triangle.end());
  shape.set_vertices(vertices);
  shape.set_indices(indices);
}

BodyPainter::BodyPainter(const Showing& showing)
    : showing_(&showing),
      solid_program_(embedded::solid_glsl),
      shadow_program_(embedded::solid_glsl, "#define CAST"),
      ball_program_(embedded::ball_glsl) {
  const Scenery& scenery = showing.scenery();
  for (const Model& model : scenery.models) {
    const double grain = 0.1 / model.radius;
    kinds_.push_back(
        {Solid(model.is_ball() ? ellipsoid_mesh(Vec3::Constant(2 * model.radius), 0.02) : model.tree->mesh(),
               grain)});
    if (!model.coarse.triangles.empty()) kinds_.back().coarse.emplace(model.coarse, grain);
  }
  const auto add_fixed = [&](Mesh mesh, const Vec3& tint) {
    const Vec3 middle = bounds(mesh).center();
    for (Vec3& vertex : mesh.vertices) vertex -= middle;
    fixed_.emplace_back(mesh, 0.04)
        .shape.set_instances(
            Floats(showing).place(middle).add({1, 1, 1}).add(Quat::Identity()).add(tint).values);
  };
  for (const Mesh& obstacle : scenery.obstacles) add_fixed(obstacle, {0.74, 0.74, 0.73});
  if (!scenery.earthworks.triangles.empty()) add_fixed(scenery.earthworks, {0.66, 0.55, 0.40});

  tree_parts_.emplace_back(lathed({{1, -0.05}, {0.6, 0.5}}, 5), 0.1);
  tree_parts_.emplace_back(lathed({{1, 0.22}, {0.45, 0.55}, {0.68, 0.53}, {0, 1}}, 6), 0.1);
  tree_parts_.emplace_back(lathed({{0.3, 0.3}, {1.3, 0.55}, {1, 0.84}, {0, 1}}, 6), 0.1);

  // The smallest hexagon round a circle.
  std::vector<float> disc;
  for (const int corner : {0, 1, 5, 2, 4, 3}) {
    disc.push_back(static_cast<float>(std::cos(corner * pi / 3) / std::cos(pi / 6)));
    disc.push_back(static_cast<float>(std::sin(corner * pi / 3) / std::cos(pi / 6)));
  }
  balls_.set_vertices(disc);
}

void BodyPainter::place(const Sight& sight) {
  place_rocks(sight);
  plant_trees(sight);
}

void BodyPainter::place_rocks(const Sight& sight) {
  const Scenery& scenery = showing_->scenery();
  std::vector<std::pair<double, const Pose*>> by_distance;
  for (const Pose& pose : showing_->frame().poses)
    by_distance.emplace_back((pose.position - sight.eye).norm(), &pose);
  std::ranges::sort(by_distance);

  Floats balls(*showing_);
  std::vector<Floats> fine(kinds_.size(), balls);
  std::vector<Floats> coarse = fine;
  for (const auto& [distance, pose] : by_distance) {
    const Model& model = scenery.models[pose->model];
    const double scale = pose->scale * showing_->enlargement(*pose, sight.eye, sight.camera, sight.look);
    const double radius = scale * model.radius;
    // The margin is for its shadow.
    if (!sight.holds(pose->position, scenery.box ? radius : radius + 0.15 * distance)) continue;
    const Vec3 tint = tint_of(*pose, sight);
    if (model.is_ball()) balls.place(pose->position).add({radius}).add(pose->orientation).add(tint);
    if (scenery.box) continue;
    const double affordable = square(sight.focal_length * radius / distance) *
                              (sight.is_fine ? fine_triangles_per_pixel : quick_triangles_per_pixel);
    const bool is_coarse =
        kinds_[pose->model].coarse &&
        affordable < std::min(static_cast<double>(model.tree->mesh().triangles.size()), 2000.0);
    (is_coarse ? coarse : fine)[pose->model]
        .place(pose->position)
        .add({scale, scale, scale})
        .add(pose->orientation)
        .add(tint);
  }
  balls_.set_instances(balls.values);
  for (std::size_t i = 0; i < kinds_.size(); ++i) {
    kinds_[i].fine.shape.set_instances(fine[i].values);
    if (kinds_[i].coarse) kinds_[i].coarse->shape.set_instances(coarse[i].values);
  }
}

/// Of a forest that is too large, those round the camera's target.
void BodyPainter::plant_trees(const Sight& sight) {
  const Vec3& target = sight.camera.target;
  const std::size_t most = sight.is_fine ? most_fine_trees : most_quick_trees;
  if (planted_round_ && (showing_->scenery().stems.size() <= most || (*planted_round_ - target).norm() < 10))
    return;
  planted_round_ = target;
  std::vector<Stem> stems = showing_->scenery().stems;
  if (stems.size() > most) {
    std::ranges::nth_element(stems, stems.begin() + static_cast<std::ptrdiff_t>(most), {},
                             [&](const Stem& stem) { return (stem.place - target.head<2>()).squaredNorm(); });
    stems.resize(most);
  }
  std::vector<Floats> parts(tree_parts_.size(), Floats(*showing_));
  for (const Stem& stem : stems) {
    const Vec3 foot(stem.place.x(), stem.place.y(), showing_->height_at(stem.place));
    const double chance = scattered(static_cast<std::uint64_t>(std::abs(997 * stem.place.sum())));
    const Quat turn(Eigen::AngleAxisd(6 * chance, Vec3::UnitZ()));
    const double crown = 0.13 * stem.height;
    parts[0]
        .place(foot)
        .add({stem.diameter / 2, stem.diameter / 2, stem.height})
        .add(turn)
        .add({0.40, 0.30, 0.22});
    parts[stem.is_conifer ? 1 : 2]
        .place(foot)
        .add({crown, crown, stem.height})
        .add(turn)
        .add(Vec3((stem.is_conifer ? Vec3(0.17, 0.34, 0.21) : Vec3(0.35, 0.50, 0.19)) * (1 + 0.4 * chance)));
  }
  for (std::size_t i = 0; i < parts.size(); ++i) tree_parts_[i].shape.set_instances(parts[i].values);
}

void BodyPainter::cast_shadows(const Sight& sight) const {
  shadow_program_.use();
  for (const Kind& kind : kinds_) {
    kind.fine.shape.draw(GL_TRIANGLES);
    if (kind.coarse) kind.coarse->shape.draw(GL_TRIANGLES);
  }
  for (const Solid& solid : fixed_) solid.shape.draw(GL_TRIANGLES);
  if (!sight.look.trees || !sight.is_fine) return;
  for (const Solid& part : tree_parts_) part.shape.draw(GL_TRIANGLES);
}

void BodyPainter::draw(const Sight& sight) const {
  solid_program_.use();
  const GLint grain = solid_program_["grain"];
  const auto paint = [&](const Solid& solid) {
    glUniform1f(grain, solid.grain);
    solid.shape.draw(GL_TRIANGLES);
  };
  for (std::size_t i = 0; i < kinds_.size(); ++i) {
    if (!showing_->scenery().models[i].is_ball()) paint(kinds_[i].fine);
    if (kinds_[i].coarse) paint(*kinds_[i].coarse);
  }
  std::ranges::for_each(fixed_, paint);
  if (sight.look.trees) std::ranges::for_each(tree_parts_, paint);

  ball_program_.use();
  glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
  balls_.draw(GL_TRIANGLE_STRIP);
  glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
}

}  // namespace talus::viewer
