#pragma once

#include <string>

#include "model/scene_state.hpp"

namespace talus::viewer {

/// Owns Dear ImGui's context, with our font and colours. It draws into the bound framebuffer.
class Gui {
 public:
  explicit Gui(double scale);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  static void begin(const Vec2& size);
  static void end();
};

/// Such as "1.5 MJ".
std::string with_prefix(double value, const char* unit);

/// The title and the time in the upper left of an area of this size, the legends in its lower right, and the
/// labels between them.
void draw_captions(const SceneState& state, const Camera& camera, const DisplayOptions& display,
                   const std::string& status, const Vec2& size);

}  // namespace talus::viewer
