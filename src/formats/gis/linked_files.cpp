#include "formats/gis/linked_files.hpp"

#include <cpl_minixml.h>

#include <set>
#include <string>

#include "formats/gis/gdal.hpp"
#include "formats/gis/offline.hpp"
#include "formats/mesh/gltf_header.hpp"
#include "formats/text/text_file.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// The file in a name such as "/vsizip/tiles.zip/a.tif" or "NETCDF:dem.nc:z", if there is one.
std::optional<fs::path> file_named_in(const std::string& name, const fs::path& folder) {
  std::vector<std::string> parts = {name};
  const CPLStringList pieces(CSLTokenizeString2(name.c_str(), ":{}", CSLT_HONOURSTRINGS));
  for (int i = 0; i < pieces.size(); ++i) parts.emplace_back(pieces[i]);
  for (std::string& part : parts) {
    const bool is_packed = part.starts_with("/vsi");
    while (part.starts_with("/vsi") && part.find('/', 1) != std::string::npos)
      part.erase(0, part.find('/', 1) + 1);
    for (fs::path path = folder / part; path.has_relative_path(); path = path.parent_path()) {
      if (is_plain_file(path)) return path;
      if (!is_packed) break;
    }
  }
  return std::nullopt;
}

std::vector<fs::path> sources_of_vrt(const fs::path& path) {
  const GdalScope gdal;
  const CPLXMLTreeCloser tree(CPLParseXMLString(read_bytes(path).c_str()));
  std::vector<fs::path> sources;
  for (std::vector<const CPLXMLNode*> waiting = {tree.get()}; !waiting.empty();) {
    const CPLXMLNode* const node = waiting.back();
    waiting.pop_back();
    if (node == nullptr) continue;
    waiting.insert(waiting.end(), {node->psNext, node->psChild});
    const std::string_view tag = node->eType == CXT_Element ? node->pszValue : "";
    if (tag != "SourceFilename" && tag != "SourceDataset" && tag != "SrcDataSource") continue;
    const bool is_relative = CPLTestBool(CPLGetXMLValue(node, "relativeToVRT", "0"));
    const auto file = file_named_in(CPLGetXMLValue(node, "", ""), is_relative ? path.parent_path() : "");
    if (!file) continue;
    sources.push_back(*file);
    if (has_extension(*file, {".zip", ".gz", ".7z", ".vrt"})) continue;
    if (const GDALDatasetUniquePtr dataset = open_dataset(*file, GDAL_OF_RASTER | GDAL_OF_VECTOR))
      std::ranges::copy(files_of(*dataset), std::back_inserter(sources));
  }
  return sources;
}

std::vector<fs::path> directly_linked(const fs::path& path) {
  if (has_extension(path, {".vrt"})) return offline([&] { return sources_of_vrt(path); });
  if (has_extension(path, {".gltf", ".glb"})) return GltfHeader(path).buffer_files;
  const fs::path journal = path.string() + "-wal";
  return length_of_file(journal) > 0 ? std::vector{journal} : std::vector<fs::path>{};
}

}  // namespace

std::vector<fs::path> linked_files(const fs::path& path) {
  std::error_code ignored;
  std::vector<fs::path> files = {path};
  std::set<fs::path> seen = {fs::canonical(path, ignored)};
  for (std::size_t next = 0; next < files.size(); ++next) {
    for (const fs::path& file : directly_linked(files[next])) {
      if (is_plain_file(file) && seen.insert(fs::canonical(file, ignored)).second) files.push_back(file);
    }
  }
  files.erase(files.begin());
  return files;
}

}  // namespace talus
