#include "ui/desk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace talus::viewer {
namespace {

namespace fs = std::filesystem;

using Held = std::unique_ptr<Session>;

constexpr double notice_life = 8;  // s
constexpr double slowed_below = 0.9;
// A hump's radius over its distance from the eye, and its height over its radius.
constexpr double hump_angle = 0.05;
constexpr double hump_steepness = 0.15;
constexpr double hump_duration = 0.5;  // s

}  // namespace

Desk::Desk(Options options, std::unique_ptr<Session> session, bool is_fine)
    : player(std::move(session)), options_(std::move(options)), is_fine_(is_fine) {
  player.pause(options_.is_paused);
  shows_panel = !options_.is_bare;
  shows_examples = options_.source.path.empty();
  update(0, options_.size);
}

void Desk::update(double seconds, const Vec2& size) {
  // The time since the last picture counts only if the clock ran then too.
  const bool was_paused = std::exchange(was_paused_, player.is_paused());
  was_busy_ = player.is_busy();
  Player::News news = player.tick(was_paused ? 0 : seconds, look.contacts);
  camera.size = options_.size = size;
  for (Frame& frame : news.frames) {
    if (showing_ && frame.scenery == showing_->frame().scenery) {
      showing_->take(std::move(frame));
    } else {
      begin_showing(std::move(frame));
    }
  }
  notice_age_ += seconds;
  if (notice_age_ > notice_life) notice_.clear();
  for (std::string& notice : news.notices) tell(std::move(notice));
  if (!showing_) return;
  if (const Pose* pose = showing_->find(followed)) camera.target = pose->position;
  const Frame& frame = showing_->frame();
  if (frame.time == frame.end && !was_busy_) player.pause(true);
}

void Desk::begin_showing(Frame frame) {
  const bool is_same_source = showing_ && frame.source == showing_->frame().source;
  const Pose* const target = is_same_source ? showing_->find(followed) : nullptr;
  if (target != nullptr && !frame.poses.empty() &&
      frame.scenario->simulation.mode != showing_->frame().scenario->simulation.mode) {
    // A world numbers an ensemble's rocks anew.
    const auto distance = [&](const Pose& pose) { return (pose.position - target->position).norm(); };
    followed = std::ranges::min(frame.poses, {}, distance).id;
  }
  renderer_.reset();
  showing_ = std::make_unique<Showing>(std::move(frame));
  renderer_ = std::make_unique<Renderer>(*showing_, is_fine_);
  choose_nothing();
  if (is_same_source) return;

  const Scenery& scenery = showing_->scenery();
  look = options_.look_of(scenery);
  drape_name = options_.map.value_or(usual_drape(scenery));
  camera = options_.camera_for(*showing_, showing_->frame().end.has_value());
  if (options_.camera.empty() && !options_.look_at && !options_.follow) make_room_for_panel();
  followed = options_.follow;
  player.speed = options_.speed ? *options_.speed / scenery.pace : 1;
}

void Desk::draw_scene() {
  renderer_->draw(camera, look);
}

std::string Desk::status() const {
  if (was_busy_) return "working…";
  if (player.is_paused()) return "paused";
  const double speed = player.speed * showing_->scenery().pace;
  if (player.kept_pace() < slowed_below) {
    return fmt::format("slowed to {:.2g}× by the simulation", speed * player.kept_pace());
  }
  return speed == 1 ? "" : fmt::format("{:.3g}×", speed);
}

void Desk::tell(std::string notice) {
  notice_ = std::move(notice);
  notice_age_ = 0;
}

void Desk::open(const fs::path& path) {
  const std::array words = {path.string()};
  options_ = Options(words);
  shows_examples = false;
  player.pause(false);
  tell(fmt::format("Opening {}…", path.filename().string()));
  player.post([source = options_.source](Held& session) {
    session = std::make_unique<Session>(source);
    return "Press H for the keys.";
  });
}

void Desk::restart() {
  player.post([](Held& session) {
    session->restart();
    return "";
  });
}

void Desk::revert() {
  player.post([](Held& session) {
    session->revert();
    return "This is the scenario as its file has it.";
  });
}

void Desk::restart_with(const Scenario& scenario) {
  player.post([scenario](Held& session) {
    session->restart(scenario);
    return "";
  });
}

void Desk::become_world() {
  touch([](Session& session) { session.become_world(); });
}

fs::path Desk::free_name(const std::string& extension) const {
  const fs::path source = fs::weakly_canonical(showing_->frame().source);
  for (int number = 1;; ++number) {
    fs::path path = fmt::format("{}_{}{}", source.stem().string(), number, extension);
    if (!fs::exists(fs::symlink_status(path))) return path;
  }
}

void Desk::save() {
  player.post([path = free_name(".toml")](Held& session) {
    session->save(path);
    return fmt::format("Saved {}. Run it or view it to see all this again.", path.string());
  });
}

void Desk::touch(std::function<void(Session&)> act) {
  player.post([act = std::move(act)](Held& session) {
    const Mode before = session->stage().scenario().simulation.mode;
    act(*session);
    return session->stage().scenario().simulation.mode == before
               ? ""
               : "These rocks now share one world and meet each other, from time 0. Shift+R brings back the "
                 "ensemble.";
  });
}

void Desk::choose(std::uint64_t id) {
  look.chosen = id;
  const auto& results = showing_->scenery().outcomes;
  chosen_results = id < results.size() ? results[id] : "";
}

void Desk::choose_nothing() {
  look.chosen.reset();
  chosen_point.reset();
}

void Desk::click(const Vec2& pixel) {
  choose_nothing();
  const std::optional<RockHit> hit = showing_->rock_hit(camera, pixel, look);
  if (hit && showing_->frame().end) {
    choose(hit->pose.id);
  } else if (hit) {
    const Poke poke{hit->pose.id, hit->arm, camera.ray(pixel).direction, strength};
    // Once an earlier click has made the ensemble a world, the id is another rock's.
    touch([poke, seen = showing_->frame().scenery](Session& session) {
      if (session.stage().scenery() == seen) session.poke(poke);
    });
  } else if (look.paths != PathColour::none) {
    chosen_point = showing_->path_near(camera, pixel);
    if (chosen_point) choose(chosen_point->id);
  }
}

void Desk::add(const Vec2& pixel) {
  const Ray ray = camera.ray(pixel);
  if (showing_->scenery().terrain != nullptr && !showing_->fixed_hit(ray)) {
    tell("There is no ground under the cursor.");
    return;
  }
  touch([place = showing_->place_under(camera, pixel), ray](Session& session) {
    session.add(place, ray.direction);
  });
}

void Desk::lift(const Vec2& pixel, double sign) {
  const Ray ray = camera.ray(pixel);
  const std::optional<double> distance = showing_->ground_hit(ray);
  if (!distance) {
    tell("There is no ground under the cursor.");
    return;
  }
  const Vec2 centre = ray.at(*distance).head<2>();
  const double radius = std::max(hump_angle * *distance, 2.5 * showing_->grid().cell_size.maxCoeff());
  const double duration = player.is_paused() ? 0 : hump_duration;
  touch([=](Session& session) { session.lift(centre, radius, sign * hump_steepness * radius, duration); });
}

void Desk::toggle_following(std::optional<Vec2> pixel) {
  const std::vector<Pose>& poses = showing_->frame().poses;
  if (std::exchange(followed, std::nullopt) || poses.empty()) return;
  const std::optional<RockHit> hit = pixel ? showing_->rock_hit(camera, *pixel, look) : std::nullopt;
  const Pose* pose = showing_->find(hit ? hit->pose.id : look.chosen);
  if (pose == nullptr)
    pose = &*std::ranges::max_element(poses, {}, [](const Pose& one) { return one.velocity.norm(); });
  followed = pose->id;
  camera.distance = std::min(camera.distance, following_distance(*pose, showing_->scenery()));
}

void Desk::toggle_pause() {
  if (player.is_paused() && showing_->frame().time == showing_->frame().end) restart();
  player.pause(!player.is_paused());
}

void Desk::change_speed(double factor) {
  player.speed = std::clamp(player.speed * factor, 1.0 / 1024, 1024.0);
}

void Desk::lay_drape(const std::string& name) {
  try {
    look.drape = load_drape(showing_->scenery(), name);
    drape_name = name;
  } catch (const InputError& error) {
    tell(error.what());
  }
}

void Desk::anchor_camera() {
  const Ray ray = camera.ray(camera.size / 2);
  const std::optional<double> distance = showing_->ground_hit(ray);
  if (followed || !distance || *distance < 0.01 * camera.distance) return;
  camera.target = ray.at(*distance);
  camera.distance = *distance;
}

void Desk::zoom(double factor, const Vec2& pixel) {
  camera.zoom(factor, followed ? camera.target : showing_->place_under(camera, pixel));
}

void Desk::show_all() {
  followed.reset();
  camera = showing_->overview(camera.size);
  make_room_for_panel();
}

void Desk::make_room_for_panel() {
  if (!shows_panel) return;
  camera.distance *= 1.15;
  camera.move({-0.11 * camera.size.x(), 0});
}

}  // namespace talus::viewer
