#pragma once

#include <filesystem>
#include <string>

#include "load/loaded_study.hpp"

/// Where the shards or the ranks of a study keep their SharedGround: in a hidden folder beside that of the
/// results.
namespace talus {

/// The name of that folder. It is empty if the terrain is too small to be worth it, or no folder may be made
/// there. That depends on the PagingLimit.
std::string ground_folder_name(const Scenario& scenario, const std::filesystem::path& output);

/// Loads a study, by way of that folder if it has a name.
LoadedStudy load_beside(const Scenario& scenario, const std::filesystem::path& output,
                        const std::string& name);

/// Does nothing unless the name is one that ground_folder_name() gives.
void remove_ground_folder(const std::filesystem::path& output, const std::string& name);

}  // namespace talus
