#pragma once

#include <string>
#include <vector>

namespace talus {

/// Becomes the program talus-view, which lies beside this one, so that only that needs OpenGL.
[[noreturn]] void start_viewer(std::vector<std::string> arguments);

}  // namespace talus
