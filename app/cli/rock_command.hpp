#pragma once

#include <filesystem>
#include <optional>
#include <ostream>
#include <string>

#include "core/error.hpp"

namespace talus {

struct RockOptions {
  std::string rock;              ///< a file, or the name of a built-in shape
  bool json = false;             ///< --json
  std::string units;             ///< --units; empty for the file's own
  std::string up;                ///< --up; empty for the file's own
  std::optional<double> volume;  ///< --volume, m3
  std::filesystem::path output;  ///< -o; empty for none
};

/// `talus rock`: describes the rock on `out`, and returns the warnings for the caller to print.
Warnings run_rock_command(const RockOptions& options, std::ostream& out);

}  // namespace talus
