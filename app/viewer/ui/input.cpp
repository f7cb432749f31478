#include "ui/input.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>

#include <cmath>

namespace talus::viewer {
namespace {

constexpr double zoom_per_pixel = 0.006;
constexpr double zoom_per_notch = 0.15;

void take_key(const Event& event, Controller& controller) {
  if (event.code == GLFW_KEY_SPACE) controller.add(event.pixel);
  if (event.code == GLFW_KEY_PAGE_UP) controller.lift(event.pixel, 1);
  if (event.code == GLFW_KEY_PAGE_DOWN) controller.lift(event.pixel, -1);
  if (event.code == GLFW_KEY_HOME) controller.show_all();
  if (event.code == GLFW_KEY_TAB) controller.shows_panel = !controller.shows_panel;
  if (event.code == GLFW_KEY_F1) controller.shows_help = !controller.shows_help;
  if (event.code == GLFW_KEY_S && (event.modifiers & GLFW_MOD_CONTROL) != 0) controller.save();
  if (event.code != GLFW_KEY_ESCAPE) return;
  controller.shows_help = controller.shows_examples = false;
  controller.choose_nothing();
}

/// GLFW's character events follow the keyboard's layout, while its key codes do not.
void take_letter(const Event& event, Controller& controller) {
  const int letter = event.code;
  DisplayOptions& display = controller.display;
  if (letter == 'p') controller.toggle_pause();
  if (letter == 'n') controller.next_impact();
  if (letter == '+' || letter == '=') controller.change_speed(2);
  if (letter == '-') controller.change_speed(0.5);
  if (letter == 'r') controller.restart();
  if (letter == 'R') controller.revert();
  if (letter == 'f') controller.toggle_following(event.pixel);
  if (letter == 's') controller.wants_screenshot = true;
  if (letter == 'h' || letter == '?') controller.shows_help = !controller.shows_help;
  if (letter == 'o') controller.shows_examples = !controller.shows_examples;
  if (letter == 't') display.paths = static_cast<PathColour>((static_cast<int>(display.paths) + 1) % 3);
  if (letter == 'c') display.contacts = !display.contacts;
  if (letter == 'v') display.trees = !display.trees;
  if (letter == 'l') display.labels = !display.labels;
  if (letter == 'b') display.box_level = display.box_level < deepest_box_level ? display.box_level + 1 : -1;
}

}  // namespace

void Input::begin_drag(const Event& event, Controller& controller) {
  const bool has_alt = (event.modifiers & GLFW_MOD_ALT) != 0;
  if (event.code == GLFW_MOUSE_BUTTON_LEFT) drag_ = has_alt ? Drag::rotate : Drag::click;
  if (event.code == GLFW_MOUSE_BUTTON_MIDDLE) drag_ = Drag::move;
  if (event.code == GLFW_MOUSE_BUTTON_RIGHT) drag_ = has_alt ? Drag::zoom : Drag::rotate;
  if (drag_ == Drag::click) {
    controller.click(event.pixel);
  } else {
    controller.anchor_camera();
  }
  if (drag_ == Drag::move) controller.followed.reset();
}

void Input::drag(const Vec2& way, Controller& controller) const {
  if (drag_ == Drag::rotate) controller.camera.rotate(way);
  if (drag_ == Drag::move) controller.camera.move(way);
  if (drag_ == Drag::zoom)
    controller.camera.zoom(std::exp(-zoom_per_pixel * way.sum()), controller.camera.target);
}

void Input::take(const Event& event, Controller& controller) {
  using enum Event::Kind;
  const Vec2 way = event.pixel - std::exchange(last_, event.pixel);
  if (event.kind == release) drag_ = Drag::none;
  if (controller.state() == nullptr) return;
  if (event.kind == motion) drag(way, controller);
  const ImGuiIO& io = ImGui::GetIO();
  if (!io.WantCaptureMouse && event.kind == press) begin_drag(event, controller);
  if (!io.WantCaptureMouse && event.kind == wheel)
    controller.zoom(std::exp(-zoom_per_notch * event.turn), event.pixel);
  if (!io.WantTextInput && event.kind == key) take_key(event, controller);
  if (!io.WantTextInput && event.kind == letter) take_letter(event, controller);
}

}  // namespace talus::viewer
