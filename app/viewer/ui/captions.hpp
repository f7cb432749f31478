#pragma once

#include <string>

#include "play/showing.hpp"

namespace talus::viewer {

/// Dear ImGui, with our font and colours, drawing into the bound framebuffer.
class Lettering {
 public:
  explicit Lettering(double scale);
  Lettering(const Lettering&) = delete;
  Lettering& operator=(const Lettering&) = delete;
  ~Lettering();

  static void begin(const Vec2& size);
  static void end();
};

/// Such as "1.5 MJ".
std::string with_prefix(double value, const char* unit);

/// The title and the time in the upper left of a rectangle, and the legends in its lower right.
void draw_captions(const Showing& showing, const Look& look, const std::string& status, const Vec2& from,
                   const Vec2& to);

}  // namespace talus::viewer
