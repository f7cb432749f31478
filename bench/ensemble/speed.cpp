#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <ctime>

#include "benchmarks.hpp"
#include "core/limits.hpp"
#include "course.hpp"
#include "ensemble/ensemble.hpp"
#include "sites.hpp"
#include "support/brute_force_depth.hpp"

namespace talus::bench {
namespace {

using test::BruteForceDepth;
using test::Diagonals;
using MakePeer = std::unique_ptr<Peer> (*)(const Course&);

#ifdef TALUS_HAS_BULLET
constexpr MakePeer bullet = make_bullet;
#else
constexpr MakePeer bullet = nullptr;
#endif
#ifdef TALUS_HAS_ODE
constexpr MakePeer ode = make_ode;
#else
constexpr MakePeer ode = nullptr;
#endif
#ifdef TALUS_HAS_JOLT
constexpr MakePeer jolt = make_jolt;
#else
constexpr MakePeer jolt = nullptr;
#endif

struct PeerSetup {
  const char* name;
  MakePeer make;        ///< null if the peer is not installed
  Diagonals diagonals;  ///< its depth is measured in the surface that it was given
  double step = common_step;
};

constexpr std::array peer_setups = {
    PeerSetup{"bullet", bullet, Diagonals::all_from_north_west},
    PeerSetup{"ode", ode, Diagonals::all_from_south_west},
    PeerSetup{"jolt", jolt, Diagonals::as_in_talus},
    PeerSetup{"jolt-10ms", jolt, Diagonals::as_in_talus, 0.01},
};

struct SpeedScene {
  const char* name;
  const char* site;
  int refinement;  ///< each cell is resampled to so many a side
};

constexpr std::array scenes = {SpeedScene{"tirol_kot", "tirol_kot", 1}, SpeedScene{"trentino", "trentino", 1},
                               SpeedScene{"trentino_fine", "trentino", 4}};

constexpr const char* scanned_rock = "rocks/apollo/apollo_04.obj";

/// Bilinear, between the same outermost centres.
Terrain refined(const Terrain& coarse, int factor) {
  Grid grid = coarse.grid();
  grid.columns = (grid.columns - 1) * factor + 1;
  grid.rows = (grid.rows - 1) * factor + 1;
  grid.cell_size /= factor;
  PagedVector<double> heights;
  for (int row = 0; row < grid.rows; ++row) {
    const auto along = [&](int column) {
      return std::lerp(coarse.height({column, row / factor}),
                       coarse.height({column, (row + factor - 1) / factor}),
                       static_cast<double>(row % factor) / factor);
    };
    for (int column = 0; column < grid.columns; ++column) {
      heights.push_back(std::lerp(along(column / factor), along((column + factor - 1) / factor),
                                  static_cast<double>(column % factor) / factor));
    }
  }
  return {grid, std::move(heights)};
}

Scene scene_of(const SpeedScene& choice, const Scenario& scenario) {
  Scene scene = load_scene(scenario);
  if (choice.refinement > 1) {
    scene.terrain = refined(scene.terrain, choice.refinement);
    Vec2 point = scene.terrain.grid().to_local(Vec2(scenario.releases[0].point.data()));
    scene.releases[0].place = [point](std::uint64_t, RandomStream&) { return point; };
  }
  return scene;
}

Scene common_scene(const SpeedScene& choice, std::uint64_t rocks) {
  return scene_of(choice, common_scenario(site_called(choice.site), rocks));
}

/// What a user gets from `talus run` with a scanned rock and no other choice.
Scene default_scene(const SpeedScene& choice, std::uint64_t rocks) {
  Scenario scenario = scenario_at(site_called(choice.site), rocks);
  scenario.rocks = {{.mesh = data_folder() / scanned_rock, .volume = VolumeSpec{.value = 1}}};
  return scene_of(choice, scenario);
}

struct Tally {
  double seconds = 0;  ///< simulated
  std::vector<double> runouts;
  int lost = 0;  ///< through the ground
};

/// One row of the table.
struct Contender {
  std::string name;
  std::function<Tally()> run;        ///< empty if the engine is missing
  std::function<double()> deepest;   ///< runs again, untimed
  bool sets_the_pace = false;        ///< a peer at the common step
  std::vector<double> cpu_seconds;   ///< of each run
  std::vector<double> wall_seconds;  ///< of each run
  Tally tally;

  void run_timed() {
    const auto wall = std::chrono::steady_clock::now();
    const std::clock_t cpu = std::clock();
    tally = run();
    cpu_seconds.push_back(static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC);
    wall_seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - wall).count());
  }
  double rate() const { return tally.seconds / median(cpu_seconds); }
};

Tally run_talus(const Scene& scene, int threads) {
  const BruteForceDepth ground(scene.terrain);
  Tally tally;
  run_ensemble(scene, threads, [&](std::span<const Outcome> outcomes) {
    for (const Outcome& outcome : outcomes) {
      tally.seconds += outcome.time;
      tally.runouts.push_back(outcome.runout());
      if (ground.height_above(outcome.end) < 0) ++tally.lost;
    }
  });
  return tally;
}

double deepest_in_talus(Scene scene, std::uint64_t rocks) {
  scene.releases[0].count = std::min(scene.releases[0].count, rocks);
  scene.trajectories = max_rocks;
  scene.interval = 0.85 * common_step;  // so that samples fall within steps too
  const BruteForceDepth ground(scene.terrain);
  double deepest = 0;
  run_ensemble(scene, 1, [&](std::span<const Outcome> outcomes) {
    for (const Outcome& outcome : outcomes) {
      for (const Sample& sample : outcome.samples) {
        deepest = ground.depth(scene.rocks[outcome.rock].solid, outcome.scale, sample.position,
                               sample.orientation, deepest);
      }
    }
  });
  return deepest;
}

Contender talus_contender(const char* name, const Scene& scene, int threads, std::uint64_t examined) {
  Contender contender{.name = name, .run = [scene, threads] { return run_talus(scene, threads); }};
  if (threads == 1) contender.deepest = [scene, examined] { return deepest_in_talus(scene, examined); };
  return contender;
}

Contender peer_contender(const PeerSetup& setup, const Scene& scene, const Translation& translation) {
  if (setup.make == nullptr) return {.name = setup.name};
  const std::shared_ptr<Peer> peer = setup.make(translation.course());
  const auto run = [peer, &setup] {
    Tally tally;
    for (const Referee& rock : peer->run(setup.step, {})) {
      tally.seconds += rock.seconds();
      tally.runouts.push_back(rock.runout());
      if (rock.fell_through()) ++tally.lost;
    }
    return tally;
  };
  const auto deepest = [peer, &setup, &scene, &translation] {
    const BruteForceDepth ground(scene.terrain, setup.diagonals);
    double depth = 0;
    peer->run(setup.step, [&](const Pose& pose) {
      depth = ground.depth(scene.rocks[0].solid, 1, translation.position(pose), translation.orientation(pose),
                           depth);
    });
    return depth;
  };
  return {.name = setup.name, .run = run, .deepest = deepest, .sets_the_pace = setup.step == common_step};
}

void print_table(const std::vector<Contender>& contenders, bool with_depth) {
  double pace = 0;
  for (const Contender& contender : contenders) {
    if (contender.sets_the_pace) pace = std::max(pace, contender.rate());
  }
  fmt::print(
      "| engine | rocks | simulated s per CPU s | ratio to the fastest peer at 2 ms | deepest (mm) | lost | "
      "median runout (m) |\n|---|--:|--:|--:|--:|--:|--:|\n");
  for (const Contender& contender : contenders) {
    if (!contender.run) {
      fmt::print("| {} | | missing | | | | |\n", contender.name);
      continue;
    }
    fmt::print("| {} | {} | {:.0f} | {} | {} | {} | {:.1f} |\n", contender.name,
               contender.tally.runouts.size(), contender.rate(),
               pace > 0 ? fmt::format("{:.2f}", contender.rate() / pace) : "",
               with_depth && contender.deepest ? fmt::format("{:.2f}", 1000 * contender.deepest()) : "",
               contender.tally.lost, median(contender.tally.runouts));
    std::fflush(stdout);
  }
  const auto one = std::ranges::find(contenders, "talus", &Contender::name);
  const auto two = std::ranges::find(contenders, "talus-2-threads", &Contender::name);
  if (one != contenders.end() && two != contenders.end()) {
    fmt::print("\nTwo threads against one, by the clock: {:.2f}\n",
               median(one->wall_seconds) / median(two->wall_seconds));
  }
}

bool is_chosen(const std::vector<std::string>& choice, std::string_view name) {
  return choice.empty() || std::ranges::find(choice, name) != choice.end();
}

void compare_on(const SpeedScene& choice, const SpeedOptions& options) {
  fmt::print("\n### {}\n\n", choice.name);
  if (is_missing(site_called(choice.site).dem()) || is_missing(data_folder() / bench_rock)) return;
  const auto chosen = [&](std::string_view name) { return is_chosen(options.engines, name); };

  const Scene scene = common_scene(choice, options.rocks);
  Scene peer_scene = scene;
  peer_scene.releases[0].count = options.peer_rocks;
  std::optional<Translation> translation;

  std::vector<Contender> contenders;
  if (chosen("talus")) contenders.push_back(talus_contender("talus", scene, 1, options.peer_rocks));
  if (chosen("talus-2-threads")) contenders.push_back(talus_contender("talus-2-threads", scene, 2, 0));
  for (const PeerSetup& setup : peer_setups) {
    if (!chosen(setup.name)) continue;
    if (!translation) translation.emplace(peer_scene);
    contenders.push_back(peer_contender(setup, scene, *translation));
  }
  if (chosen("talus-default") && !is_missing(data_folder() / scanned_rock)) {
    contenders.push_back(
        talus_contender("talus-default", default_scene(choice, options.peer_rocks), 1, options.peer_rocks));
  }

  // Taking turns spreads any drift in the machine's speed over all of them.
  for (int run = 0; run < options.runs; ++run) {
    for (Contender& contender : contenders) {
      if (contender.run) contender.run_timed();
    }
  }
  print_table(contenders, options.depth);
}

}  // namespace

std::vector<std::string> speed_scenes() {
  std::vector<std::string> names;
  names.reserve(scenes.size());
  for (const SpeedScene& scene : scenes) names.emplace_back(scene.name);
  return names;
}

std::vector<std::string> speed_engines() {
  std::vector<std::string> names = {"talus", "talus-2-threads", "talus-default"};
  for (const PeerSetup& setup : peer_setups) names.emplace_back(setup.name);
  return names;
}

void compare_speed(const SpeedOptions& options) {
  for (const SpeedScene& scene : scenes) {
    if (is_chosen(options.scenes, scene.name)) compare_on(scene, options);
  }
}

}  // namespace talus::bench
