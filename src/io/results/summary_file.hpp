#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/loaded_study.hpp"
#include "talus/study.hpp"

namespace talus {

/// The text of summary.json. `rock_files` are in the order of the scene's rocks.
std::string summary_json(const Summary& summary, const LoadedStudy& study,
                         std::span<const std::string> rock_files);

}  // namespace talus
