#include "hazard/statistics/break_tally.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace talus {
namespace {

constexpr double class_width = std::numbers::ln10 / 10;

}  // namespace

// The margin keeps a round volume, such as 1 m3, in its own class in spite of round-off.
void SizeCounts::add(double volume) {
  ++classes_[static_cast<int>(std::floor(portable::log(volume) / class_width + 1e-6))];
  ++count_;
}

std::vector<std::array<double, 2>> SizeCounts::at_least() const {
  std::vector<std::array<double, 2>> points;
  for (std::uint64_t left = count_; const auto& [index, count] : classes_) {
    points.push_back({portable::exp(index * class_width), static_cast<double>(left)});
    left -= count;
  }
  return points;
}

void BreakTally::add(const Outcome& rock, const Scene& scene) {
  const Grid& grid = scene.terrain.grid();
  const double density = scene.rocks[rock.rock].density;
  mass += rock.mass;
  before.add(rock.mass / density);
  double largest = 0;
  rock.for_each_body([&](const Outcome& body) {
    if (body.broke) {
      ++breaks;
      fines_mass += body.broke->fines_mass;
      breaks_by_cell.resize(grid.size());
      ++breaks_by_cell[grid.index(grid.cell_at(body.broke->position.head<2>()))];
      return;
    }
    after.add(body.mass / density);
    largest = std::max(largest, body.mass);
    if (body.piece > 0) ++fragments;
  });
  if (!rock.broke) return;
  ++broken;
  largest_shares += largest / rock.mass;
}

}  // namespace talus
