#pragma once

#include <memory>
#include <string>

#include "model/scene_state.hpp"
#include "model/session.hpp"

/// Sets up a session and its picture as the flags say. Each function refuses a flag that does not suit the
/// scene.
namespace talus::viewer {

/// Prints the session's warnings, and advances it to --time.
std::unique_ptr<Session> open_session(const Options& options);
DisplayOptions display_for(const Options& options, const Scenery& scenery);
/// Without flags for the camera, it shows the whole scene, or with `is_close` only the rocks and their paths.
Camera camera_for(const Options& options, const SceneState& state, bool is_close);

/// How far a camera stands from a rock that it follows.
double following_distance(const Pose& pose, const Scenery& scenery);

/// The flags that give this view again.
std::string flags_for(const SceneState& state, const Camera& camera, const DisplayOptions& display);

}  // namespace talus::viewer
