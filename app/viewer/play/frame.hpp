#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "play/scenery.hpp"
#include "terrain/grid.hpp"

namespace talus::viewer {

/// A rock or a ball at one instant.
struct Pose {
  std::uint64_t id = 0;
  std::size_t model = 0;
  double scale = 1;
  double mass = 0;
  Vec3 position = Vec3::Zero();
  Quat orientation = Quat::Identity();
  Vec3 velocity = Vec3::Zero();  ///< m/s
  double energy = 0;             ///< J, kinetic
};

/// A contact or an impact.
struct Mark {
  std::uint64_t id = 0;
  double time = 0;
  Vec3 point;
  Vec3 normal;
};

struct PathPoint {
  Vec3 position;
  double time = 0;
  float energy = 0;  ///< J
  float speed = 0;
  std::uint64_t id = 0;
};

/// J, of all rocks. The potential energy counts from its value at the start.
struct EnergyMoment {
  double time = 0;
  double kinetic = 0;
  double potential = 0;
};

/// A rectangle of cells, with both of these corners.
struct CellRange {
  Cell first;
  Cell last{-1, -1};

  bool empty() const { return last.column < first.column; }
  void extend(Cell cell) {
    if (empty()) first = last = cell;
    first = {std::min(first.column, cell.column), std::min(first.row, cell.row)};
    last = {std::max(last.column, cell.column), std::max(last.row, cell.row)};
  }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int row = first.row; row <= last.row; ++row) {
      for (int column = first.column; column <= last.column; ++column) visit(Cell{column, row});
    }
  }
};

struct NewHeight {
  Cell cell;
  float height = 0;
};

/// A scene at one instant. `ground` and `paths` hold only what is new since the frame before.
struct Frame {
  std::filesystem::path source;
  std::shared_ptr<const Scenery> scenery;
  std::shared_ptr<const Scenario> scenario;  ///< with all that the user has done
  double time = 0;
  std::optional<double> end;  ///< of a replay
  std::vector<Pose> poses;
  std::vector<Mark> marks;
  std::vector<NewHeight> ground;
  std::vector<PathPoint> paths;  ///< in pairs
  std::vector<PathPoint> heads;  ///< in pairs: from the end of each path to its rock
  std::vector<EnergyMoment> energies;
};

}  // namespace talus::viewer
