#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <span>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "formats/mesh/formats.hpp"
#include "formats/mesh/gltf_header.hpp"
#include "formats/text/doubtful_input.hpp"
#include "formats/text/text_file.hpp"

namespace talus {
namespace {

using Transform = Eigen::Affine3d;

Transform transform_of(const aiNode& node) {
  Transform transform = Transform::Identity();
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) transform(row, column) = node.mTransformation[row][column];
  }
  return transform;
}

void add_part(Mesh& mesh, const aiMesh& part, const Transform& transform, const std::filesystem::path& path) {
  check_mesh_size(path, mesh.vertices.size() + part.mNumVertices, mesh.triangles.size() + part.mNumFaces);
  Mesh stored;
  for (const aiVector3D& vertex : std::span(part.mVertices, part.mNumVertices))
    stored.vertices.emplace_back(vertex.x, vertex.y, vertex.z);
  check_single_precision(stored, path);

  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (const Vec3& vertex : stored.vertices) mesh.vertices.emplace_back(transform * vertex);
  const bool mirrors = transform.linear().determinant() < 0;
  for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
    if (face.mNumIndices < 3) continue;
    std::vector<std::uint32_t> corners(face.mIndices, face.mIndices + face.mNumIndices);
    for (std::uint32_t& corner : corners) corner += first;
    if (mirrors) std::reverse(corners.begin() + 1, corners.end());
    add_face(mesh, std::move(corners), path);
  }
}

std::size_t parts_under(const aiNode& top) {
  std::size_t parts = 0;
  for (std::vector nodes = {&top}; !nodes.empty();) {
    const aiNode& node = *nodes.back();
    nodes.pop_back();
    parts += node.mNumMeshes;
    nodes.insert(nodes.end(), node.mChildren, node.mChildren + node.mNumChildren);
  }
  return parts;
}

/// A number from the file's metadata. The type in which Assimp stores it depends on Assimp's version.
double setting(const aiScene& scene, const char* key, double otherwise) {
  if (scene.mMetaData == nullptr) return otherwise;
  if (double value = 0; scene.mMetaData->Get(key, value)) return value;
  if (float value = 0; scene.mMetaData->Get(key, value)) return value;
  if (std::int32_t value = 0; scene.mMetaData->Get(key, value)) return value;
  return otherwise;
}

}  // namespace

MeshFile read_model(const std::filesystem::path& path) {
  const bool is_fbx = extension_of(path) == ".fbx";
  if (const std::string packing = is_fbx ? "" : GltfHeader(path).packing; !packing.empty()) {
    refuse(
        "{}: it stores its vertices by the extension {}, which Talus cannot read. Export it without that, or "
        "as OBJ.",
        path.string(), packing);
  }
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(path.string(), aiProcess_ValidateDataStructure);
  if (scene == nullptr || scene->mNumMeshes == 0) {
    refuse("{}: no mesh can be read from it{}. Export the rock as polygons, in OBJ or in {}.", path.string(),
           scene == nullptr ? fmt::format(" ({})", importer.GetErrorString()) : "",
           is_fbx ? "FBX 2011 or later" : "glTF 2 without compression");
  }

  // glTF is always in metres with y up.
  MeshFile file{.unit = 1, .up = Vec3::UnitY(), .shares_vertices = false};
  if (is_fbx) {
    file.unit = setting(*scene, "UnitScaleFactor", 1) / 100;
    file.up = Vec3::Unit(static_cast<int>(std::clamp(setting(*scene, "UpAxis", 1), 0.0, 2.0)));
    if (setting(*scene, "UpAxisSign", 1) < 0) file.up = -file.up;
  }
  // Skip the root's transform in an FBX file. The file has none, and Assimp 5.4 puts its own conversion of
  // units and axes there.
  std::vector<std::pair<const aiNode*, Transform>> waiting{
      {scene->mRootNode, is_fbx ? Transform::Identity() : transform_of(*scene->mRootNode)}};
  const std::size_t all_parts = parts_under(*scene->mRootNode);
  double furthest_shift = 0;
  while (!waiting.empty()) {
    const auto [node, transform] = waiting.back();
    waiting.pop_back();
    for (const unsigned part : std::span(node->mMeshes, node->mNumMeshes))
      add_part(file.mesh, *scene->mMeshes[part], transform, path);
    for (const aiNode* child : std::span(node->mChildren, node->mNumChildren)) {
      waiting.emplace_back(child, transform * transform_of(*child));
      // The error in a shift matters only if it moves some of the parts against others.
      const std::size_t parts = parts_under(*child);
      if (parts > 0 && parts < all_parts)
        furthest_shift = std::max(
            furthest_shift, (transform.linear() * transform_of(*child).translation()).cwiseAbs().maxCoeff());
    }
  }
  if (!file.mesh.vertices.empty() && !StoredRunScope::is_active())
    check_single_precision(furthest_shift, bounds(file.mesh).sizes().maxCoeff(), path);
  return file;
}

}  // namespace talus
