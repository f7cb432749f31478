#include "ui/input.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>

#include <cmath>

namespace talus::viewer {
namespace {

constexpr double zoom_per_pixel = 0.006;
constexpr double zoom_per_notch = 0.15;

void take_key(const Event& event, Desk& desk) {
  if (event.code == GLFW_KEY_SPACE) desk.add(event.pixel);
  if (event.code == GLFW_KEY_PAGE_UP) desk.lift(event.pixel, 1);
  if (event.code == GLFW_KEY_PAGE_DOWN) desk.lift(event.pixel, -1);
  if (event.code == GLFW_KEY_HOME) desk.show_all();
  if (event.code == GLFW_KEY_TAB) desk.shows_panel = !desk.shows_panel;
  if (event.code == GLFW_KEY_F1) desk.shows_help = !desk.shows_help;
  if (event.code == GLFW_KEY_S && (event.modifiers & GLFW_MOD_CONTROL) != 0) desk.save();
  if (event.code != GLFW_KEY_ESCAPE) return;
  desk.shows_help = desk.shows_examples = false;
  desk.choose_nothing();
}

/// Letters follow the keyboard's layout, as keys do not.
void take_letter(const Event& event, Desk& desk) {
  const int letter = event.code;
  Look& look = desk.look;
  if (letter == 'p') desk.toggle_pause();
  if (letter == 'n') desk.next_impact();
  if (letter == '+' || letter == '=') desk.change_speed(2);
  if (letter == '-') desk.change_speed(0.5);
  if (letter == 'r') desk.restart();
  if (letter == 'R') desk.revert();
  if (letter == 'f') desk.toggle_following(event.pixel);
  if (letter == 's') desk.wants_screenshot = true;
  if (letter == 'h' || letter == '?') desk.shows_help = !desk.shows_help;
  if (letter == 'o') desk.shows_examples = !desk.shows_examples;
  if (letter == 't') look.paths = static_cast<PathColour>((static_cast<int>(look.paths) + 1) % 3);
  if (letter == 'c') look.contacts = !look.contacts;
  if (letter == 'b') look.box_level = look.box_level < deepest_box_level ? look.box_level + 1 : -1;
}

}  // namespace

void Input::begin_drag(const Event& event, Desk& desk) {
  const bool has_alt = (event.modifiers & GLFW_MOD_ALT) != 0;
  if (event.code == GLFW_MOUSE_BUTTON_LEFT) drag_ = has_alt ? Drag::rotate : Drag::click;
  if (event.code == GLFW_MOUSE_BUTTON_MIDDLE) drag_ = Drag::move;
  if (event.code == GLFW_MOUSE_BUTTON_RIGHT) drag_ = has_alt ? Drag::zoom : Drag::rotate;
  if (drag_ == Drag::click) {
    desk.click(event.pixel);
  } else {
    desk.anchor_camera();
  }
  if (drag_ == Drag::move) desk.followed.reset();
}

void Input::drag(const Vec2& way, Desk& desk) const {
  if (drag_ == Drag::rotate) desk.camera.rotate(way);
  if (drag_ == Drag::move) desk.camera.move(way);
  if (drag_ == Drag::zoom) desk.camera.zoom(std::exp(-zoom_per_pixel * way.sum()), desk.camera.target);
}

void Input::take(const Event& event, Desk& desk) {
  using enum Event::Kind;
  const Vec2 way = event.pixel - std::exchange(last_, event.pixel);
  if (event.kind == release) drag_ = Drag::none;
  if (desk.showing() == nullptr) return;
  if (event.kind == motion) drag(way, desk);
  const ImGuiIO& io = ImGui::GetIO();
  if (!io.WantCaptureMouse && event.kind == press) begin_drag(event, desk);
  if (!io.WantCaptureMouse && event.kind == wheel)
    desk.zoom(std::exp(-zoom_per_notch * event.turn), event.pixel);
  if (!io.WantTextInput && event.kind == key) take_key(event, desk);
  if (!io.WantTextInput && event.kind == letter) take_letter(event, desk);
}

}  // namespace talus::viewer
