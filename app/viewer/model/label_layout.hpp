#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/scene_state.hpp"

namespace talus::viewer {

/// A label in the picture, in the camera's pixels.
struct PlacedLabel {
  std::string text;  ///< shortened, and on one line
  Box2 box;
  Vec2 anchor;  ///< what it points to

  /// Where the line from the anchor meets the box.
  Vec2 joint() const { return anchor.cwiseMax(box.min()).cwiseMin(box.max()); }
  /// The bounding box of that line.
  Box2 leader() const { return Box2(anchor).extend(joint()); }
};

/// Finds room for as many labels as stay readable. None covers another, or anything in `taken`, and none
/// points to a place behind a hill. Within a rank, those nearest to the camera's target come first.
std::vector<PlacedLabel> place_labels(std::span<const Label> labels, const SceneState& state,
                                      const Camera& camera, std::span<const Box2> taken,
                                      const std::function<Vec2(const std::string&)>& size_of);

}  // namespace talus::viewer
