#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "ui/desk.hpp"

namespace talus::viewer {

/// The physics of a live scenario. A change runs it again from the start, with all that the user has done.
class Settings {
 public:
  void draw(Desk& desk);

 private:
  bool draw_box();
  bool draw_ground(const Scenery& scenery);
  bool draw_rocks();
  bool draw_integrator();
  bool draw_erosion();

  std::shared_ptr<const Scenario> running_;
  Scenario draft_;
  std::size_t ground_ = 0;  ///< the class that is shown
};

/// All that lies over the picture in a window.
class Panel {
 public:
  void draw(Desk& desk);

 private:
  struct Example {
    std::filesystem::path path;
    std::string title;
    std::string mode;
    std::string comment;
  };

  static std::vector<Example> find_examples();
  void draw_examples(Desk& desk);
  /// Returns where it begins.
  float draw_side(Desk& desk);

  Settings settings_;
  std::vector<Example> examples_;
  bool has_looked_for_examples_ = false;
};

}  // namespace talus::viewer
