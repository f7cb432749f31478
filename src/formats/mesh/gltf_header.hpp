#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace talus {

/// What the JSON of a .gltf or .glb file says that Assimp does not pass on. It is empty for a damaged file.
struct GltfHeader {
  explicit GltfHeader(const std::filesystem::path& path);

  std::vector<std::filesystem::path> buffer_files;
  std::string packing;  ///< an extension that changes how the vertices are stored, if it uses one
};

}  // namespace talus
