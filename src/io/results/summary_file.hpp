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

/// The shapes that a summary.json lists as its run's; none if the file is missing or not one of ours.
std::vector<std::string> listed_rock_files(const std::filesystem::path& summary);

}  // namespace talus
