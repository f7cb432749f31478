#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "options.hpp"
#include "paint/renderer.hpp"
#include "play/player.hpp"

namespace talus::viewer {

inline constexpr int deepest_box_level = 6;

/// What a window shows, and all that its keys, mouse and panel can do to it. Pixels are the camera's.
class Desk {
 public:
  /// There may be no session yet. It needs an OpenGL context.
  Desk(Options options, std::unique_ptr<Session> session, bool is_fine);

  /// Moves on by `seconds` of the clock, and takes in the frames that are ready.
  void update(double seconds, const Vec2& size);
  void draw_scene();

  /// Null until something is open. All calls below need it, but for open() and tell().
  const Showing* showing() const { return showing_.get(); }
  /// Whether some of what was asked for is not yet in the picture.
  bool is_busy() const { return was_busy_; }
  /// Such as "paused".
  std::string status() const;
  const std::string& notice() const { return notice_; }
  void tell(std::string notice);

  void open(const std::filesystem::path& path);
  void restart();
  void revert();
  void restart_with(const Scenario& scenario);
  void become_world();
  void save();
  /// A name in the working directory that no file has.
  std::filesystem::path free_name(const std::string& extension) const;

  /// Strikes a rock, or else chooses the rock or the path there.
  void click(const Vec2& pixel);
  void add(const Vec2& pixel);
  /// `sign` is 1 to raise and -1 to lower.
  void lift(const Vec2& pixel, double sign);
  /// Follows the rock there, or else the chosen or the fastest one; or stops following.
  void toggle_following(std::optional<Vec2> pixel);
  void choose_nothing();
  /// A replay that is at its end begins again.
  void toggle_pause();
  void next_impact() { player.seek_impact(followed); }
  void change_speed(double factor);
  void lay_drape(const std::string& name);

  /// Makes what is in the middle of the picture the point that the camera circles.
  void anchor_camera();
  void zoom(double factor, const Vec2& pixel);
  void show_all();

  Player player;
  Camera camera;
  Look look;
  std::string drape_name;
  std::optional<std::uint64_t> followed;
  std::optional<PathPoint> chosen_point;
  std::string chosen_results;  ///< what a replay's tables say of the chosen rock
  double strength = 1;         ///< of a click

  bool shows_panel = true;
  bool shows_help = false;
  bool shows_examples = false;
  bool wants_screenshot = false;

 private:
  void begin_showing(Frame frame);
  void make_room_for_panel();
  void choose(std::uint64_t id);
  /// On the session's thread. It tells if an ensemble has become a world.
  void touch(std::function<void(Session&)> act);

  Options options_;
  bool is_fine_;
  bool was_paused_ = true;
  bool was_busy_ = false;
  std::unique_ptr<Showing> showing_;
  std::unique_ptr<Renderer> renderer_;
  std::string notice_;
  double notice_age_ = 0;
};

}  // namespace talus::viewer
