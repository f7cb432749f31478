#pragma once

#include <array>
#include <cstdint>

/// `talus view` and `talus render` hand these to talus-view as NAME=VALUE, after the command and its input.
namespace talus::viewer {

enum class Use : std::uint8_t { both, view, render };

struct Flag {
  const char* name;
  const char* form;  ///< empty for a switch
  const char* help;
  Use use = Use::both;
};

inline constexpr std::array<Flag, 17> flags = {{
    {"--output", "FILE", "A picture (.png) or a film (.mp4, .mkv, .mov, .webm, .gif)", Use::render},
    {"--set", "KEY=VALUE", "Change one key of the scenario; may be repeated"},
    {"--time", "T", "The second that is shown, or shown first"},
    {"--until", "T", "The second at which a film ends (when all is at rest)", Use::render},
    {"--speed", "FACTOR", "Simulated seconds in one second (1)"},
    {"--fps", "N", "A film's frames a second (30)", Use::render},
    {"--size", "WxH", "In pixels (1280x720)"},
    {"--camera", "AZIMUTH,ELEVATION[,DISTANCE]",
     "Where the camera stands: degrees from north, degrees up, and m"},
    {"--look-at", "X,Y,Z", "The point in the middle of the picture"},
    {"--follow", "ID", "Keep this rock in the middle"},
    {"--map", "NAME", "Drape a result such as energy_q95, or zones, or none"},
    {"--paths", "energy|speed|none", "What colours the paths"},
    {"--boxes", "LEVEL", "Draw this level of the rocks' OBB trees, from 0"},
    {"--contacts", "", "Draw contact points and their normals"},
    {"--rocks", "N", "How many rocks of an ensemble are shown (200, and 1000 in a replay)"},
    {"--bare", "", "Leave out the title, the legends and the panel"},
    {"--paused", "", "Start paused", Use::view},
}};

}  // namespace talus::viewer
