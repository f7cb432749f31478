#pragma once

#include <epoxy/gl.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

/// Owners of OpenGL's objects. All need the context that they were made in.
namespace talus::viewer::gl {

enum class Kind : std::uint8_t { buffer, vertex_array, texture, framebuffer, renderbuffer, program };

class Object {
 public:
  explicit Object(Kind kind);
  Object(Object&& other) noexcept : kind_(other.kind_), name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(kind_, other.kind_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~Object();

  operator GLuint() const { return name_; }

 private:
  Kind kind_;
  GLuint name_ = 0;
};

/// The texture units, which the shaders know by these names.
enum Unit : std::uint8_t { noise_unit, shadow_unit, relief_unit, ground_unit, overlay_unit };

/// One source holds the vertex shader under #ifdef VERTEX, and the fragment shader under its #else.
/// `defines` and common.glsl are put before it.
class Program {
 public:
  explicit Program(std::string_view source, std::string_view defines = "");

  void use() const { glUseProgram(program_); }
  GLint operator[](const char* uniform) const { return glGetUniformLocation(program_, uniform); }

 private:
  Object program_{Kind::program};
};

/// Vertices of floats, perhaps with indices and with instances.
class VertexArray {
 public:
  /// How many floats each attribute has. Those of the instances take the locations after the vertices'.
  explicit VertexArray(std::initializer_list<int> vertex, std::initializer_list<int> instance = {});

  void set_vertices(std::span<const float> floats);
  void set_indices(std::span<const std::uint32_t> indices);
  void set_instances(std::span<const float> floats);
  void draw(GLenum mode) const;

 private:
  Object array_{Kind::vertex_array};
  Object vertices_{Kind::buffer};
  Object indices_{Kind::buffer};
  Object instances_{Kind::buffer};
  std::size_t vertex_floats_ = 0;
  std::size_t instance_floats_ = 0;
  GLsizei count_ = 0;
  GLsizei instance_count_ = 0;
  bool is_indexed_ = false;
};

/// Red, green and blue, row by row from the top.
struct Pixels {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> bytes;
};

/// Reads the framebuffer that is bound for reading.
Pixels read_pixels(int width, int height);

/// An off-screen framebuffer, which is antialiased if it has several samples per pixel.
class Framebuffer {
 public:
  Framebuffer(int width, int height, int samples);

  bool has_size(int width, int height) const { return width == width_ && height == height_; }
  void bind() const { glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_); }
  /// Leaves the other framebuffer bound.
  void copy_to(GLuint framebuffer) const;
  void copy_to(const Framebuffer& other) const { copy_to(other.framebuffer_); }

 private:
  int width_;
  int height_;
  Object framebuffer_{Kind::framebuffer};
  Object colour_{Kind::renderbuffer};
  Object depth_{Kind::renderbuffer};
};

/// Whether OpenGL renders in software, without a graphics card.
bool is_software();

}  // namespace talus::viewer::gl
