#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <exception>
#include <string_view>

#include "depth.hpp"
#include "load/stages.hpp"
#include "sites.hpp"
#include "world/run/scenario_runner.hpp"

// Benchmarks of mode "world"; docs/performance.md gives the method.
namespace talus::bench {
namespace {

constexpr double duration = 20;  // s
constexpr double spacing = 1.6;  // m: just clear of two of the rock's bounding spheres

/// A scenario at its start.
struct LoadedWorld {
  explicit LoadedWorld(const Scenario& scenario, int threads = 1)
      : study(load_study(scenario)),
        script(load_script(study)),
        runner(study.scene, script, {.threads = threads}) {
    runner.advance_to(0);
  }

  std::vector<Sample> samples() const {
    std::vector<Sample> all;
    for (world::RockId id = 0; id < runner.rocks().count(); ++id) {
      if (!runner.rocks()[id].has_entered()) continue;
      const State state = runner.engine().state(id);
      all.push_back(
          {.position = state.position, .orientation = runner.engine().body(id).solid_orientation(state)});
    }
    return all;
  }

  /// Seconds of the processor.
  double advance_to(double time) {
    const std::clock_t start = std::clock();
    runner.advance_to(time);
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }

  LoadedStudy study;
  world::Script script;
  world::ScenarioRunner runner;
};

Scenario block_scenario(const std::array<std::uint64_t, 3>& block) {
  Scenario scenario = common_scenario(site_called("tirol_kot"), block[0] * block[1] * block[2]);
  scenario.simulation.mode = Mode::world;
  scenario.simulation.duration = duration;
  scenario.rocks[0].restitution = 0.25;
  scenario.releases[0].height = 1;
  scenario.releases[0].block = block;
  scenario.releases[0].spacing = {spacing, spacing, spacing};
  return scenario;
}

void compare_with_peers(std::string_view only) {
  LoadedWorld loaded(block_scenario({10, 10, 10}));
  const Translation translation(loaded.study.scene, loaded.samples());
  const Course& course = translation.course();
  Slide own;
  for (int frame = 1; frame * Slide::frame_period <= duration; ++frame) {
    own.seconds += loaded.advance_to(frame * Slide::frame_period);
    std::vector<Pose>& poses = own.frames.emplace_back();
    for (const Sample& sample : loaded.samples())
      poses.push_back(translation.pose(sample.position, sample.orientation));
  }

  fmt::print("{} rocks for {} s, on one core\n\n", course.starts.size(), duration);
  fmt::print(
      "| engine | CPU s | over Talus's | deepest in a rock, mm | in the ground | in the median frame | "
      "median runout, m |\n"
      "|---|--:|--:|--:|--:|--:|--:|\n");
  const auto print = [&](std::string_view name, const Slide& slide, test::Diagonals diagonals) {
    const Depths depths = measure_depths(loaded.study.scene, translation, slide, diagonals);
    std::vector<double> runouts;
    runouts.reserve(course.starts.size());
    for (std::size_t i = 0; i < course.starts.size(); ++i) {
      runouts.push_back(
          (translation.position(slide.frames.back()[i]) - translation.position(course.starts[i]))
              .head<2>()
              .norm());
    }
    fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} | {:.1f} | {:.0f} |\n", name, slide.seconds,
               slide.seconds / own.seconds, 1000 * depths.in_rock, 1000 * depths.in_ground,
               1000 * depths.typical, median(runouts));
    std::fflush(stdout);
  };
  print("Talus", own, test::Diagonals::as_in_talus);
  for (const int passes : {10, 4}) {
    const std::string jolt = fmt::format("Jolt, {} passes", passes);
    const std::string bullet = fmt::format("Bullet, {} passes", passes);
#ifdef TALUS_HAS_JOLT
    if (only.empty() || only == "jolt")
      print(jolt, slide_in_jolt(course, common_step, passes), test::Diagonals::as_in_talus);
#else
    fmt::print("| {} | missing |\n", jolt);
#endif
#ifdef TALUS_HAS_BULLET
    if (only.empty() || only == "bullet")
      print(bullet, slide_in_bullet(course, common_step, passes), test::Diagonals::all_from_north_west);
#else
    fmt::print("| {} | missing |\n", bullet);
#endif
  }
}

void compare_threads() {
  for (const int threads : {1, 2}) {
    LoadedWorld loaded(block_scenario({10, 10, 10}), threads);
    double slowest = 0;
    double total = 0;
    for (int second = 1; second <= duration; ++second) {
      const auto start = std::chrono::steady_clock::now();
      loaded.advance_to(second);
      const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
      slowest = std::max(slowest, wall.count());
      total += wall.count();
    }
    fmt::print("{} threads: {:.1f} times real time, and {:.1f} in the slowest second\n", threads,
               duration / total, 1 / slowest);
  }
}

void compare_sizes(std::string_view name, const Scenario& few, const Scenario& many) {
  struct Counter : world::Listener {
    void on_impact(const Impact& impact) override {
      impacts += impact.counterpart == Counterpart::rock ? 0.5 : 1;
    }
    double impacts = 0;
  };
  const auto run = [](const Scenario& scenario) {
    Counter counter;
    LoadedWorld loaded(scenario);
    loaded.runner.listen(&counter);
    const double seconds = loaded.advance_to(duration);
    return std::pair(seconds, counter.impacts);
  };
  const auto [seconds, impacts] = run(few);
  const auto [more_seconds, more_impacts] = run(many);
  fmt::print(
      "{}: {:.1f} CPU s for 1,000 rocks and {:.1f} for 10,000, which is {:.1f} times as much, for {:.1f} "
      "times the impacts\n",
      name, seconds, more_seconds, more_seconds / seconds, more_impacts / impacts);
  std::fflush(stdout);
}

/// So far apart on a plane that each is the same kind of slide.
Scenario separate_blocks(int count) {
  Scenario scenario = block_scenario({10, 10, 10});
  scenario.terrain = {
      .generate = Landform::plane, .size = {{1500, 2400}}, .cell = 5, .slope = 40, .ground = "bench"};
  scenario.releases.resize(count, scenario.releases[0]);
  for (int i = 0; i < count; ++i) scenario.releases[i].point = {50, 300.0 + 200 * i};
  return scenario;
}

/// One ball that bounces for ever, beside rocks that lie still.
void measure_sleep() {
  for (const std::uint64_t side : {1, 100}) {
    Scenario scenario = block_scenario({side, side, 1});
    scenario.terrain = {
        .generate = Landform::plane, .size = {{400, 400}}, .cell = 5, .slope = 0, .ground = "bench"};
    scenario.grounds["bench"].restitution = 1;
    scenario.rocks = {{.name = "cube", .shape = RockShape::box},
                      {.name = "ball", .shape = RockShape::sphere}};
    scenario.releases[0].point = {200, 200, 0.5};
    scenario.releases[0].height.reset();
    scenario.releases[0].rock = "cube";
    scenario.releases[0].orientation = {1, 0, 0, 0};
    scenario.releases.push_back({.point = {20, 20, 3}, .rock = "ball", .count = 1});
    LoadedWorld loaded(scenario);
    loaded.advance_to(2);
    fmt::print("One bouncing ball and {} at rest: {:.3f} CPU s for 100,000 s\n", side * side,
               loaded.advance_to(1e5));
  }
}

int run(std::string_view benchmark, std::string_view peer) {
  const std::array<std::string_view, 6> names = {"all", "slide", "threads", "scale", "large", "sleep"};
  if (std::ranges::count(names, benchmark) == 0 ||
      !(peer.empty() || peer == "jolt" || peer == "bullet" || peer == "none")) {
    fmt::print(
        stderr,
        "usage: scripts/bench world [slide [jolt | bullet | none] | threads | scale | large | sleep]\n");
    return 2;
  }
  if (is_missing(site_called("tirol_kot").dem()) || is_missing(data_folder() / bench_rock)) return 0;
  const auto wants = [&](std::string_view name) { return benchmark == name || benchmark == "all"; };
  if (wants("slide")) compare_with_peers(peer);
  if (wants("threads")) compare_threads();
  if (wants("scale")) compare_sizes("Ten blocks on a plane", separate_blocks(1), separate_blocks(10));
  if (wants("large"))
    compare_sizes("One block on tirol_kot", block_scenario({10, 10, 10}), block_scenario({25, 40, 10}));
  if (wants("sleep")) measure_sleep();
  return 0;
}

}  // namespace
}  // namespace talus::bench

int main(int argc, char** argv) {
  try {
    return talus::bench::run(argc > 1 ? argv[1] : "all", argc > 2 ? argv[2] : "");
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}
