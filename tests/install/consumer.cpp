#include <cmath>
#include <iostream>
#include <talus/study.hpp>

namespace {

bool is_refused(const talus::Scenario& scenario) {
  try {
    talus::check(scenario);
  } catch (const talus::InputError&) {
    return true;
  }
  return false;
}

}  // namespace

// A ball that falls 10 m, and keeps half its speed at each bounce, rests after three times its first fall.
int main() {
  talus::Scenario scenario;
  scenario.terrain.generate = talus::Landform::plane;
  scenario.terrain.ground = "lab";
  scenario.grounds["lab"].restitution = 0.5;
  scenario.grounds["lab"].friction = 0.6;
  scenario.rocks.emplace_back().shape = talus::RockShape::sphere;
  talus::ReleaseSpec& release = scenario.releases.emplace_back();
  release.point = {100, 100};
  release.height = 10;
  release.count = 1;

  const talus::Summary summary = talus::run(scenario);
  std::cout << "Talus " << talus::version() << ": the ball rests after " << summary.simulated_seconds
            << " s\n";
  const bool is_right =
      summary.stopped == 1 && std::abs(summary.simulated_seconds - 3 * std::sqrt(20 / 9.81)) < 0.05;
  return is_right && is_refused({}) ? 0 : 1;
}
