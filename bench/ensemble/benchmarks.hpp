#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Each benchmark prints Markdown tables; docs/performance.md gives the method.
namespace talus::bench {

struct SpeedOptions {
  std::vector<std::string> scenes;   ///< all, if empty
  std::vector<std::string> engines;  ///< all, if empty
  std::uint64_t rocks = 5000;        ///< in Talus
  std::uint64_t peer_rocks = 200;
  int runs = 3;
  bool depth = true;
};

struct SoundnessOptions {
  std::vector<std::string> scenes;  ///< all, if empty
  std::uint64_t rocks = 100'000;
  int threads = 0;
};

struct MemoryOptions {
  std::string scene = "trentino";
  std::uint64_t rocks = 1'000'000;  ///< compared with a tenth as many
};

std::vector<std::string> real_terrains();
std::vector<std::string> speed_scenes();
std::vector<std::string> speed_engines();

void compare_speed(const SpeedOptions& options);
/// False if a rock went through the ground or has a NaN.
bool check_soundness(const SoundnessOptions& options);
void compare_memory(const MemoryOptions& options);

}  // namespace talus::bench
