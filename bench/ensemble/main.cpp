#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>

#include "benchmarks.hpp"

namespace talus::bench {
namespace {

int run(int argc, char** argv) {
  CLI::App app("Benchmarks of mode \"ensemble\"; docs/performance.md gives the method.");
  app.require_subcommand(1);
  app.option_defaults()->delimiter(',');
  const auto add_count = [](CLI::App* command, const char* name, auto& count, const char* help,
                            int least = 1) {
    command->add_option(name, count, help)->check(CLI::Range(least, 1'000'000'000))->capture_default_str();
  };

  SpeedOptions speed;
  CLI::App* speed_command = app.add_subcommand("speed", "Talus against Bullet, ODE and Jolt");
  speed_command->add_option("--scene", speed.scenes, "Only these")->check(CLI::IsMember(speed_scenes()));
  speed_command->add_option("--engine", speed.engines, "Only these")->check(CLI::IsMember(speed_engines()));
  add_count(speed_command, "--rocks", speed.rocks, "Rocks in Talus");
  add_count(speed_command, "--peer-rocks", speed.peer_rocks,
            "Rocks in each peer, in talus-default and in every search for depth");
  add_count(speed_command, "--runs", speed.runs, "Timed runs of each engine");
  speed_command->add_flag("!--no-depth", speed.depth, "Skip the untimed search for the deepest penetration");

  SoundnessOptions soundness;
  CLI::App* soundness_command = app.add_subcommand("soundness", "Many rocks on each real terrain");
  soundness_command->add_option("--scene", soundness.scenes, "Only these")
      ->check(CLI::IsMember(real_terrains()));
  add_count(soundness_command, "--rocks", soundness.rocks, "Rocks on each");
  add_count(soundness_command, "--threads", soundness.threads, "0 uses every core", 0);

  MemoryOptions memory;
  CLI::App* memory_command =
      app.add_subcommand("memory", "The program's peak memory, for few and many rocks");
  memory_command->add_option("--scene", memory.scene, "The terrain")
      ->check(CLI::IsMember(real_terrains()))
      ->capture_default_str();
  add_count(memory_command, "--rocks", memory.rocks, "The many; the few are a tenth", 10);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (*speed_command) compare_speed(speed);
  if (*memory_command) compare_memory(memory);
  return *soundness_command && !check_soundness(soundness) ? 1 : 0;
}

}  // namespace
}  // namespace talus::bench

int main(int argc, char** argv) {
  try {
    return talus::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
