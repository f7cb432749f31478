#pragma once

#include <string>
#include <vector>

#include "model/houses.hpp"

namespace talus {
struct LoadedStudy;
}

namespace talus::viewer {

/// A name that is written in the picture.
struct Label {
  std::string text;
  std::vector<Vec2> places;  ///< to which it may point, the best first
  double rise = 0;           ///< m above the natural ground
  int rank = 1;              ///< where there is not room for all, the lower ranks are written
};

struct Road {
  Polyline line;
  double width = 0;  ///< m
};

struct Fence {
  Polyline line;
  double height = 0;  ///< m
};

/// What a study's measuring lines, areas and barriers are drawn as, apart from dams and ditches.
struct Landmarks {
  std::vector<Road> roads;
  std::vector<Fence> fences;
  Houses houses;
  std::vector<Polyline> outlines;  ///< of the areas that are not houses
  std::vector<Label> labels;
};

/// The study must have a terrain.
Landmarks landmarks_in(const LoadedStudy& study);

}  // namespace talus::viewer
