#include "render/renderer.hpp"

#include <algorithm>

#include "embedded/shaders.hpp"

namespace talus::viewer {
namespace {

/// From positions relative to the eye to clip space. The far plane is at infinity.
Mat4 projection_of(const View& view) {
  const double near = 0.02 * view.camera.distance;
  Mat4 projection = Mat4::Zero();
  projection.block<1, 3>(0, 0) = 2 * view.focal_length / view.camera.size.x() * view.axes.row(0);
  projection.block<1, 3>(1, 0) = 2 * view.focal_length / view.camera.size.y() * view.axes.row(1);
  projection.block<1, 3>(2, 0) = -0.99999 * view.axes.row(2);
  projection.block<1, 3>(3, 0) = -view.axes.row(2);
  projection(2, 3) = -2 * near;
  return projection;
}

int shadow_side(const Scenery& scenery, bool is_fine) {
  if (scenery.box) return 1;
  return is_fine ? 4096 : 1024;
}

}  // namespace

Renderer::Renderer(SceneState& state, bool is_fine)
    : state_(state),
      is_fine_(is_fine),
      shadows_(shadow_side(state.scenery(), is_fine)),
      sky_program_(embedded::sky_glsl) {
  if (state.scenery().terrain != nullptr) terrain_.emplace(state);
  sky_.set_vertices(std::array<float, 8>{-1, -1, 1, -1, -1, 1, 1, 1});
}

void Renderer::set_uniforms(const View& view) const {
  // The eye's position is rounded to floats, and the matrices make up for the rounding error.
  const Vec3 exact_eye = view.eye - state_.bounds().center();
  const Vec3 eye = exact_eye.unaryExpr([](double exact) -> double {
    // Without volatile, the vectoriser of GCC 12 drops a conversion to float and back.
    const volatile auto rounded = static_cast<float>(exact);
    return rounded;
  });
  Mat4 rest = Mat4::Identity();
  rest.topRightCorner<3, 1>() = eye - exact_eye;

  FloatBuffer uniforms(state_);
  for (const Mat4& matrix : {Mat4(projection_of(view) * rest), Mat4(shadows_.mapping(view, sun_) * rest)}) {
    for (const double value : matrix.reshaped()) uniforms.add({value});
  }
  const double depth = state_.bounds().diagonal().norm();
  const double thickening = terrain_ ? 0.3 / std::max(depth, 300.0) : 0;
  uniforms.add(eye).add({0}).add(sun_).add({shadows_.texel(view)});
  uniforms.add({std::max(0.0, view.camera.distance - 0.25 * depth), thickening, 1 / view.focal_length, 0});
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, view_block_);
  glBufferData(GL_UNIFORM_BUFFER, static_cast<GLsizeiptr>(uniforms.values.size() * sizeof(float)),
               uniforms.values.data(), GL_DYNAMIC_DRAW);
}

void Renderer::draw(const Camera& camera, const DisplayOptions& display) {
  const View view{state_, camera, display, is_fine_};
  if (terrain_) terrain_->note_changes(state_.take_changes());
  bodies_.place(view);
  set_uniforms(view);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  shadows_.fill([&] {
    if (display.shadows) bodies_.cast_shadows(view);
  });

  glViewport(0, 0, static_cast<int>(camera.size.x()), static_cast<int>(camera.size.y()));
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  noise_.bind();
  shadows_.bind();
  bodies_.draw_earthworks();
  if (terrain_) {
    terrain_->draw(view);
    terrain_->draw_roads(view);
  }
  bodies_.draw(view);
  sky_program_.use();
  glUniform1i(sky_program_["is_dark"], terrain_ ? 0 : 1);
  sky_.draw(GL_TRIANGLE_STRIP);
  lines_.draw(view);
  glActiveTexture(GL_TEXTURE0);
}

}  // namespace talus::viewer
