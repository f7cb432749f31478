#include "paint/renderer.hpp"

#include <algorithm>
#include <cmath>

#include "embedded/shaders.hpp"
#include "paint/body_painter.hpp"
#include "paint/line_painter.hpp"
#include "paint/terrain_painter.hpp"

namespace talus::viewer {
namespace {

using Mat4 = Eigen::Matrix4d;

/// The depth of all bodies as the sun sees them, round the camera's target.
class ShadowMap {
 public:
  explicit ShadowMap(int side) : side_(side) {
    bind();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, side, side, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, std::array{1.0F, 1.0F, 1.0F, 1.0F}.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  }

  void bind() const {
    glActiveTexture(GL_TEXTURE0 + gl::shadow_unit);
    glBindTexture(GL_TEXTURE_2D, texture_);
  }

  /// The width changes by steps and the middle by whole texels, or the shadows' edges would crawl.
  static double width(const Sight& sight) {
    const double wanted = std::min((sight.is_fine ? 2.4 : 1.5) * sight.camera.distance,
                                   1.3 * sight.showing.bounds().diagonal().norm());
    return std::exp2(std::ceil(3 * std::log2(wanted)) / 3);
  }
  double texel(const Sight& sight) const { return width(sight) / side_; }

  /// From the eye.
  Mat4 mapping(const Sight& sight, const Vec3& sun) const {
    Mat3 axes;
    axes.row(0) = Vec3::UnitZ().cross(sun).normalized();
    axes.row(1) = sun.cross(Vec3(axes.row(0)));
    axes.row(2) = -sun;
    const Vec3 middle = (axes * sight.camera.target / texel(sight)).array().round() * texel(sight);
    const Vec3 scale = Vec3(1, 1, 0.25) / width(sight);
    Mat4 mapping = Mat4::Identity();
    mapping.topLeftCorner<3, 3>() = scale.asDiagonal() * axes;
    mapping.topRightCorner<3, 1>() = scale.cwiseProduct(axes * sight.eye - middle).array() + 0.5;
    return mapping;
  }

  template <class Cast>
  void fill(const Cast& cast) const {
    GLint target = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture_, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glViewport(0, 0, side_, side_);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_CLAMP);
    cast();
    glDisable(GL_DEPTH_CLAMP);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
  }

 private:
  int side_;
  gl::Object texture_{gl::Kind::texture};
  gl::Object framebuffer_{gl::Kind::framebuffer};
};

/// From the eye. It has no far plane.
Mat4 projection_of(const Sight& sight) {
  const double near = 0.02 * sight.camera.distance;
  Mat4 projection = Mat4::Zero();
  projection.block<1, 3>(0, 0) = 2 * sight.focal_length / sight.camera.size.x() * sight.axes.row(0);
  projection.block<1, 3>(1, 0) = 2 * sight.focal_length / sight.camera.size.y() * sight.axes.row(1);
  projection.block<1, 3>(2, 0) = -0.99999 * sight.axes.row(2);
  projection.block<1, 3>(3, 0) = -sight.axes.row(2);
  projection(2, 3) = -2 * near;
  return projection;
}

int shadow_side(const Scenery& scenery, bool is_fine) {
  if (scenery.box) return 1;
  return is_fine ? 4096 : 1024;
}

}  // namespace

struct Renderer::Parts {
  Parts(Showing& its_showing, bool its_fineness) : showing(its_showing), is_fine(its_fineness) {
    if (showing.scenery().terrain != nullptr) terrain.emplace(showing);
    sky.set_vertices(std::array<float, 8>{-1, -1, 1, -1, -1, 1, 1, 1});
  }

  /// Fills the block View of common.glsl.
  void set_view(const Sight& sight) const {
    // What a float cannot hold of the eye's place goes into the matrices.
    const Vec3 exact_eye = sight.eye - showing.bounds().center();
    const Vec3 eye = exact_eye.cast<float>().cast<double>();
    Mat4 rest = Mat4::Identity();
    rest.topRightCorner<3, 1>() = eye - exact_eye;

    Floats view(showing);
    for (const Mat4& matrix : {Mat4(projection_of(sight) * rest), Mat4(shadows.mapping(sight, sun) * rest)}) {
      for (const double value : matrix.reshaped()) view.add({value});
    }
    const double depth = showing.bounds().diagonal().norm();
    const double thickening = terrain ? 0.3 / std::max(depth, 300.0) : 0;
    view.add(eye).add({0}).add(sun).add({shadows.texel(sight)});
    view.add({std::max(0.0, sight.camera.distance - 0.25 * depth), thickening, 1 / sight.focal_length, 0});
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, view_block);
    glBufferData(GL_UNIFORM_BUFFER, static_cast<GLsizeiptr>(view.values.size() * sizeof(float)),
                 view.values.data(), GL_DYNAMIC_DRAW);
  }

  Showing& showing;
  bool is_fine;
  Vec3 sun = sun_over(showing);
  CellTexture noise = make_noise(sun);
  ShadowMap shadows{shadow_side(showing.scenery(), is_fine)};
  gl::Object view_block{gl::Kind::buffer};
  gl::Program sky_program{embedded::sky_glsl};
  gl::Shape sky = gl::Shape({2});
  std::optional<TerrainPainter> terrain;
  BodyPainter bodies{showing};
  LinePainter lines{showing};
};

Renderer::Renderer(Showing& showing, bool is_fine) : parts_(std::make_unique<Parts>(showing, is_fine)) {}

Renderer::~Renderer() = default;

void Renderer::draw(const Camera& camera, const Look& look) {
  Parts& parts = *parts_;
  const Sight sight(parts.showing, camera, look, parts.is_fine);
  if (parts.terrain) parts.terrain->note_changes(parts.showing.take_changes());
  parts.bodies.place(sight);
  parts.set_view(sight);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  parts.shadows.fill([&] {
    if (look.shadows) parts.bodies.cast_shadows(sight);
  });

  glViewport(0, 0, static_cast<int>(camera.size.x()), static_cast<int>(camera.size.y()));
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  parts.noise.bind();
  parts.shadows.bind();
  parts.bodies.draw(sight);
  if (parts.terrain) parts.terrain->draw(sight);
  parts.sky_program.use();
  glUniform1i(parts.sky_program["is_dark"], parts.terrain ? 0 : 1);
  parts.sky.draw(GL_TRIANGLE_STRIP);
  parts.lines.draw(sight);
  glActiveTexture(GL_TEXTURE0);
}

}  // namespace talus::viewer
