#include "paint/gl.hpp"
// epoxy comes before any other header of OpenGL.
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <fmt/format.h>
#include <imgui.h>

#include <cstdlib>
#include <fstream>

#include "commands.hpp"
#include "picture_files.hpp"
#include "ui/captions.hpp"
#include "ui/input.hpp"
#include "ui/panel.hpp"

namespace talus::viewer {
namespace {

// s. After this long with no input and nothing moving, pictures are drawn only now and then.
constexpr double idle_after = 1;
constexpr double idle_interval = 0.25;
constexpr double shortest_frame = 1.0 / 250;

/// GLFW, started.
struct Glfw {
  Glfw() {
    if (glfwInit() == GLFW_TRUE) return;
    refuse(
        "There is no display to open a window on. talus render needs none, and writes a picture or a film: "
        "talus render SCENARIO -o picture.png");
  }
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
  ~Glfw() { glfwTerminate(); }
};

/// A window with its context. It lasts as long as GLFW.
class Window {
 public:
  explicit Window(const Vec2& size) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    handle =
        glfwCreateWindow(static_cast<int>(size.x()), static_cast<int>(size.y()), "Talus", nullptr, nullptr);
    if (handle == nullptr) {
      throw std::runtime_error(
          "this display offers no OpenGL 3.3. Try talus render, which needs no display.");
    }
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(handle, this);
    listen();
  }

  Vec2 size() const {
    Eigen::Vector2i size;
    glfwGetFramebufferSize(handle, &size.x(), &size.y());
    return size.cwiseMax(1).cast<double>();
  }
  /// In the units of the cursor, which on some systems are larger than pixels.
  Vec2 extent() const {
    Eigen::Vector2i size;
    glfwGetWindowSize(handle, &size.x(), &size.y());
    return size.cwiseMax(1).cast<double>();
  }
  double lettering_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(handle, &scale, nullptr);
    return scale * extent().x() / size().x();
  }

  GLFWwindow* handle;
  std::vector<Event> events;

 private:
  static Window& of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }
  void note(Event::Kind kind, int code = 0, int modifiers = 0, double turn = 0) {
    events.push_back({kind, cursor_, code, modifiers, turn});
  }

  /// The cursor comes from its own events: when asked for, it may be further on already.
  void listen() {
    using enum Event::Kind;
    glfwGetCursorPos(handle, &cursor_.x(), &cursor_.y());
    glfwSetCursorPosCallback(handle, [](GLFWwindow* window, double x, double y) {
      Window& self = of(window);
      self.cursor_ = Vec2(x, y) * self.pixels_per_unit_;
      self.note(motion);
    });
    glfwSetMouseButtonCallback(handle, [](GLFWwindow* window, int button, int action, int modifiers) {
      of(window).note(action == GLFW_PRESS ? press : release, button, modifiers);
    });
    glfwSetScrollCallback(
        handle, [](GLFWwindow* window, double /*x*/, double y) { of(window).note(wheel, 0, 0, y); });
    glfwSetCharCallback(
        handle, [](GLFWwindow* window, unsigned code) { of(window).note(letter, static_cast<int>(code)); });
    glfwSetKeyCallback(handle, [](GLFWwindow* window, int code, int /*scan*/, int action, int modifiers) {
      if (code == GLFW_KEY_Q && (modifiers & GLFW_MOD_CONTROL) != 0)
        glfwSetWindowShouldClose(window, GLFW_TRUE);
      if (action != GLFW_RELEASE) of(window).note(key, code, modifiers);
    });
    pixels_per_unit_ = size().x() / extent().x();
  }

  Vec2 cursor_ = Vec2::Zero();
  double pixels_per_unit_ = 1;
};

/// With a graphics card, edges are smoothed off the screen.
void draw_scene(Desk& desk, std::optional<gl::Canvas>& canvas, bool is_fine) {
  const Eigen::Vector2i size = desk.camera.size.cast<int>();
  if (desk.showing() == nullptr) {
    glClearColor(0.14F, 0.17F, 0.22F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    return;
  }
  if (is_fine && (!canvas || !canvas->has_size(size.x(), size.y()))) canvas.emplace(size.x(), size.y(), 4);
  if (canvas) canvas->bind();
  desk.draw_scene();
  if (canvas) canvas->copy_to(0);
}

void take_screenshot(Desk& desk) {
  try {
    const std::filesystem::path path = desk.free_name(".png");
    write_png(path, gl::read_pixels(static_cast<int>(desk.camera.size.x()),
                                    static_cast<int>(desk.camera.size.y())));
    const std::string notice = fmt::format("Saved {}. talus render gives this view with {}", path.string(),
                                           flags_for(*desk.showing(), desk.camera));
    fmt::print(stderr, "{}\n", notice);
    desk.tell(notice);
  } catch (const std::runtime_error& error) {
    desk.tell(error.what());
  }
}

/// Replaces the file with a line for each fact of the picture that is on the screen.
void write_state(const std::string& path, const Desk& desk, std::uint64_t pictures) {
  std::ofstream file(path + ".new");
  file << fmt::format("pictures {}\nclock {}\nhelp {:d}\nbusy {:d}\n", pictures, glfwGetTime(),
                      desk.shows_help, desk.is_busy());
  if (const Showing* showing = desk.showing()) {
    const Camera& camera = desk.camera;
    const Frame& frame = showing->frame();
    const auto id = [](std::optional<std::uint64_t> rock) { return rock ? static_cast<double>(*rock) : -1; };
    file << fmt::format("azimuth {}\nelevation {}\ndistance {}\ntarget {}\n", camera.azimuth,
                        camera.elevation, camera.distance,
                        fmt::join(array_of(showing->scenery().to_map(camera.target)), " "));
    file << fmt::format(
        "time {}\npaused {:d}\nspeed {}\npace {}\nrocks {}\nfollowed {}\nchosen {}\nground {}\n", frame.time,
        desk.player.is_paused(), desk.player.speed, desk.player.kept_pace(), frame.poses.size(),
        id(desk.followed), id(desk.look.chosen), showing->height_at(camera.target.head<2>()));
    if (!frame.poses.empty()) {
      const Pose& last = frame.poses.back();
      file << fmt::format("position {}\nvelocity {}\nenergy {}\n",
                          fmt::join(array_of(showing->scenery().to_map(last.position)), " "),
                          fmt::join(array_of(last.velocity), " "), last.energy);
    }
  }
  file.close();
  std::filesystem::rename(path + ".new", path);
}

}  // namespace

void view_command(const Options& options) {
  const Glfw glfw;
  std::unique_ptr<Session> session = options.source.path.empty() ? nullptr : options.open();
  Window window(options.size);
  const Lettering lettering(window.lettering_scale());
  ImGui_ImplGlfw_InitForOpenGL(window.handle, true);
  const std::shared_ptr<void> unhook(nullptr, [](void* /*none*/) { ImGui_ImplGlfw_Shutdown(); });
  const char* quality = std::getenv("TALUS_VIEW_QUALITY");
  const bool is_fine = quality != nullptr ? std::string_view(quality) == "fine" : !gl::is_software();
  const char* state_file = std::getenv("TALUS_VIEW_STATE");

  Desk desk(options, std::move(session), is_fine);
  Panel panel;
  Input input;
  std::optional<gl::Canvas> canvas;
  double last = glfwGetTime();
  double last_stir = last;
  for (std::uint64_t pictures = 1; glfwWindowShouldClose(window.handle) == GLFW_FALSE; ++pictures) {
    const double rest =
        (last - last_stir > idle_after ? idle_interval : shortest_frame) - (glfwGetTime() - last);
    if (rest > 0) glfwWaitEventsTimeout(rest);
    glfwPollEvents();
    const double now = glfwGetTime();
    const bool is_playing = desk.showing() != nullptr && !desk.player.is_paused();
    if (!window.events.empty() || is_playing || desk.is_busy()) last_stir = now;

    ImGui_ImplGlfw_NewFrame();
    Lettering::begin(window.extent());
    // The user aimed at the last picture, so events come before the next frame.
    for (const Event& event : std::exchange(window.events, {})) input.take(event, desk);
    desk.update(now - std::exchange(last, now), window.size());
    const bool is_screenshot = desk.wants_screenshot;
    panel.draw(desk);
    draw_scene(desk, canvas, is_fine);
    Lettering::end();
    if (is_screenshot) {
      take_screenshot(desk);
      desk.wants_screenshot = false;
    }
    glfwSwapBuffers(window.handle);
    if (state_file != nullptr) write_state(state_file, desk, pictures);
  }
}

}  // namespace talus::viewer
