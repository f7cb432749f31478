#include "formats/mesh/gltf_header.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>

#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>

#include "formats/text/text_file.hpp"

namespace talus {

GltfHeader::GltfHeader(const std::filesystem::path& path) {
  // In a .glb, the JSON follows a header that has its length at byte 12.
  constexpr std::size_t json_start = 20;
  std::string text = read_bytes(path);
  if (text.starts_with("glTF") && text.size() >= json_start) {
    std::uint32_t length = 0;
    std::memcpy(&length, &text[12], sizeof length);
    text = text.substr(json_start, length);
  }
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (!json.is_object()) return;
  const auto list = [&](const char* key) { return json.contains(key) ? json[key] : nlohmann::json(); };
  for (const auto& buffer : list("buffers")) {
    if (!buffer.contains("uri") || !buffer["uri"].is_string()) continue;
    const std::string uri = buffer["uri"];
    if (uri.starts_with("data:")) continue;
    const std::unique_ptr<char, decltype(&VSIFree)> name(CPLUnescapeString(uri.c_str(), nullptr, CPLES_URL),
                                                         VSIFree);
    buffer_files.insert(buffer_files.end(), {path.parent_path() / uri, path.parent_path() / name.get()});
  }
  for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
    for (const auto& name : list(key)) {
      for (const char* known :
           {"KHR_mesh_quantization", "EXT_meshopt_compression", "EXT_mesh_gpu_instancing"}) {
        if (name == known) packing = known;
      }
    }
  }
}

}  // namespace talus
