#pragma once

#include <cmath>

#include "core/math.hpp"
#include "program.hpp"
#include "support/geotiff.hpp"

namespace talus::test {

/// Balls are thrown east over water, which stops them as they land, so that all of their way is a parabola.
/// Each passes x = 20 and enters the yard; only the fast ones leave it again.
class ThrownBalls : public Program {
 protected:
  static constexpr double mass = 2700 * pi / 6;

  ThrownBalls() {
    folder.write("throw.toml", R"(
[terrain]
generate = "plane"
size = [100, 40]
cell = 2
slope = 0
ground = "water"
[[rock]]
shape = "sphere"
radius = 0.5
[[release]]
name = "slow and often"
point = [10, 14, 5.5]
velocity = [10, 0, 0]
spin = [0, 6, 0]
count = 10
rate = 0.2
[[release]]
name = "fast and seldom"
point = [10, 14, 5.5]
velocity = [40, 0, 0]
count = 30
rate = 0.005
[[release]]
name = "elsewhere"
point = [70, 30, 1.5]
count = 10
rate = 1
[[line]]
name = "road"
points = [[20, 0], [20, 12], [20, 35]]
[[area]]
name = "yard"
points = [[18, 10], [18, 20], [30, 20], [30, 10]]
[[area]]
name = "pond"
points = [[60, 25], [80, 25], [80, 35], [60, 35]]
)");
  }

  /// kJ, as a ball reaches x = 20, and without the spin's.
  static double translation(double speed) {
    return mass * (square(speed) + square(9.81 * 9.5 / speed)) / 2000;
  }

  /// The row of a table that has this name.
  Row named(const std::string& name, const std::string& file = "out/arrivals.csv") const {
    for (const Row& row : table(file)) {
      if (row.text("name") == name) return row;
    }
    throw std::runtime_error(file + " has no " + name);
  }

  double value_at(const std::string& map, double x, double y, const std::string& run = "out") const {
    const GeoTiff raster = GeoTiff::read(folder / (run + "/" + map + ".tif"));
    return raster.values.at(raster.index_at(x, y));
  }
};

}  // namespace talus::test
