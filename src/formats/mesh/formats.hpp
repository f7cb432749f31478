#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "geometry/mesh.hpp"

// The reader of each mesh format, and what they share. OBJ, STL and PLY have readers of our own because
// Assimp's will not do: it keeps vertices in single precision, which ruins a rock in map coordinates, and it
// silently drops an OBJ vertex that is written as ".5".
namespace talus {

/// These limits are far beyond any scan of a rock. A terrain or an obstacle of this size takes several GB.
inline constexpr std::size_t max_vertices = 100'000'000;
inline constexpr std::size_t max_triangles = 50'000'000;
/// The most corners of one face. The time to triangulate it grows at least with their square.
inline constexpr std::size_t max_corners = 2000;

/// Refuses a mesh that exceeds the limits above.
void check_mesh_size(const std::filesystem::path& path, std::size_t vertices, std::size_t triangles);

/// Calls add_polygon(), but refuses a face that exceeds the limits above.
void add_face(Mesh& mesh, std::vector<std::uint32_t> corners, const std::filesystem::path& path);

/// A mesh in its file's own units and axes.
struct MeshFile {
  Mesh mesh;
  std::optional<double> unit;  ///< metres per unit, if the file states it
  Vec3 up = Vec3::UnitZ();
  /// False if the format repeats a vertex for each face. Welding the copies is then not reported as a repair.
  bool shares_vertices = true;
  std::string height_unit;            ///< the unit of z, if the header of a list of points names one
  std::vector<std::uint8_t> classes;  ///< of a laser scan's points, as LAS numbers them; empty if it has none
};

MeshFile read_obj(const std::filesystem::path& path);
MeshFile read_stl(const std::filesystem::path& path);
MeshFile read_ply(const std::filesystem::path& path);
/// With `may_lack_heights`, a z may be NaN.
MeshFile read_point_cloud(const std::filesystem::path& path, bool may_lack_heights = false);
/// FBX and glTF.
MeshFile read_model(const std::filesystem::path& path);

/// Whether a column or a property, in lower case, holds the classes of a laser scan.
bool names_scan_classes(std::string_view name);

/// Reads the numbers of a mesh in a text file, which may have decimal points or decimal commas but not both.
class NumberReader {
 public:
  explicit NumberReader(std::filesystem::path path) : path_(std::move(path)) {}

  /// Refuses what is not a finite number.
  double number(std::string_view word, std::size_t line);
  /// Removes the first three words from `text`, and returns them as a point.
  Vec3 take_point(std::string_view& text, std::size_t line);

 private:
  std::filesystem::path path_;
  bool has_points_ = false;
  bool has_commas_ = false;
};

/// Refuses vertices that were stored in single precision so far from the origin that their shape is lost.
void check_single_precision(const Mesh& mesh, const std::filesystem::path& path);
/// The same for a mesh of this `size` whose parts were moved by such numbers, up to `distance`.
void check_single_precision(double distance, double size, const std::filesystem::path& path);

}  // namespace talus
