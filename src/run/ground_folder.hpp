#pragma once

#include <filesystem>
#include <string>
#include <utility>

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

/// The same folder for the processes of one merge. It is never that of the shards, so the inputs are read
/// again.
class MergeGround {
 public:
  /// Without `is_shared` it makes no folder. The leader's removes the folder at its end.
  MergeGround(std::filesystem::path output, bool is_shared, bool is_leader)
      : output_(std::move(output)), is_shared_(is_shared), is_leader_(is_leader) {}
  MergeGround(const MergeGround&) = delete;
  MergeGround& operator=(const MergeGround&) = delete;
  ~MergeGround();

  /// As load_as_run().
  LoadedStudy load(const Scenario& scenario, const std::string& simulated_by);

 private:
  std::filesystem::path output_;
  bool is_shared_;
  bool is_leader_;
  std::string name_;
};

/// Does nothing unless the name is one that ground_folder_name() gives.
void remove_ground_folder(const std::filesystem::path& output, const std::string& name);

}  // namespace talus
