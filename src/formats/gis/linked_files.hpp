#pragma once

#include <filesystem>
#include <vector>

namespace talus {

/// The further files on which a file's content depends: the sources of a VRT at any depth, with the archives
/// that hold them and the files beside them; the edits of a GeoPackage that is still open in a GIS; and the
/// buffers of a glTF.
std::vector<std::filesystem::path> linked_files(const std::filesystem::path& path);

}  // namespace talus
