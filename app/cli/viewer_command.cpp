#include "viewer_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <stdexcept>

namespace talus {

void start_viewer(std::vector<std::string> arguments) {
  std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("talus-view");
  std::vector<char*> pointers = {program.data()};
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execv(program.c_str(), pointers.data());
  throw std::runtime_error(
      fmt::format("cannot start {}: {}. Build Talus with the viewer; scripts/setup installs what it needs.",
                  program, std::strerror(errno)));
}

}  // namespace talus
