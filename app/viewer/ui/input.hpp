#pragma once

#include <cstdint>

#include "ui/desk.hpp"

namespace talus::viewer {

/// Something that the user did, in GLFW's codes.
struct Event {
  enum class Kind : std::uint8_t { motion, press, release, wheel, key, letter };

  Kind kind = Kind::motion;
  Vec2 pixel;  ///< where the cursor was then
  int code = 0;
  int modifiers = 0;
  double turn = 0;  ///< of the wheel
};

/// Gives the mouse and the keys their meanings.
class Input {
 public:
  /// It leaves to the panel what that wants.
  void take(const Event& event, Desk& desk);

 private:
  enum class Drag : std::uint8_t { none, click, rotate, move, zoom };

  void begin_drag(const Event& event, Desk& desk);
  void drag(const Vec2& way, Desk& desk) const;

  Drag drag_ = Drag::none;
  Vec2 last_ = Vec2::Zero();
};

}  // namespace talus::viewer
