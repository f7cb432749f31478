#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace talus {

struct CalibrationRequest {
  std::filesystem::path deposits;
  std::string layer;
  std::vector<std::string> fit;  ///< as choose_parameters() takes them
  double hold_out = 0.3;         ///< the share of the deposits that the fit never sees
  std::uint64_t rocks = 300;     ///< in each trial
};

}  // namespace talus
