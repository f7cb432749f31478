#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/vector.hpp"

namespace CLI {
class App;
}

namespace talus::viewer {

/// What is to be shown.
struct Source {
  std::filesystem::path path;  ///< a scenario, or a folder of results
  std::vector<std::string> overrides;
  std::optional<std::uint64_t> rocks;  ///< how many of an ensemble's rocks
};

enum class PathColour : std::uint8_t { none, energy, speed };

/// The flags of `talus view` and `talus render`.
struct Options {
  Source source;
  std::filesystem::path output;
  std::optional<double> time;
  std::optional<double> until;
  std::optional<double> speed;
  double fps = 30;
  Vec2 size{1280, 720};
  std::vector<double> camera;
  std::optional<Vec3> look_at;
  std::optional<std::uint64_t> follow;
  std::optional<std::string> map;
  std::optional<PathColour> paths;
  int box_level = -1;
  bool contacts = false;
  bool hides_trees = false;
  bool hides_labels = false;
  bool is_bare = false;
  bool is_paused = false;
};

void add_viewer_commands(CLI::App& app, Options& options);

}  // namespace talus::viewer
