#include "io/results/rock_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/results/file_names.hpp"
#include "io/results/format.hpp"

namespace talus {

std::vector<std::string> rock_files(std::span<const RockType> rocks) {
  std::vector<std::string> names(rocks.size());
  std::ranges::transform(rocks, names.begin(), &RockType::name);
  std::vector<std::string> files = file_names(names);
  for (std::string& file : files) file = fmt::format("{}/{}.obj", result_file::rocks, file);
  return files;
}

}  // namespace talus
