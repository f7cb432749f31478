// Drops a stack of boulders on a slope in a side wind, and prints what becomes of them.
#include <cstdio>
#include <talus/world.hpp>

int main() {
  talus::Scenario scenario;
  scenario.terrain = {.generate = talus::Landform::plane, .size = {{200, 60}}, .cell = 2, .slope = 20};
  scenario.releases = {{.point = {20, 30}, .height = 2, .block = {{2, 2, 3}}, .spacing = {{2, 2, 2}}}};
  talus::World world(scenario);

  const std::size_t wind = world.add_force([](std::uint32_t, const talus::RockState& rock, double) {
    return talus::Load{.force = {0, 20 * (25 - rock.velocity[1]), 0}};
  });
  world.advance_to(1.5);
  world.remove_force(wind);
  world.apply_impulse(11, {20'000, 0, 0}, {0, 0, 0.3});
  world.advance_to(30);

  int between_rocks = 0;
  for (const talus::RockImpact& impact : world.take_impacts()) {
    if (impact.counterpart == talus::Counterpart::rock) ++between_rocks;
  }
  std::printf("%d impacts between rocks\n", between_rocks);
  for (std::uint32_t id = 0; id < world.count(); ++id) {
    const talus::RockState rock = world.rock(id);
    const auto [x, y, z] = rock.position;
    const double top = 100 - world.cast_ray({x, y, 100}, {0, 0, -1})->distance;
    std::printf("rock %u %s at %.1f, %.1f, under %.1f\n", id,
                rock.phase == talus::RockPhase::asleep ? "rests" : "is", x, y, top);
  }
}
