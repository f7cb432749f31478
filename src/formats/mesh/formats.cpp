#include "formats/mesh/formats.hpp"

#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "formats/text/words.hpp"

namespace talus {

void check_mesh_size(const std::filesystem::path& path, std::size_t vertices, std::size_t triangles) {
  if (vertices <= max_vertices && triangles <= max_triangles) return;
  refuse("{}: it has more than the most that Talus takes, {} vertices or {} triangles. Simplify it.",
         path.string(), max_vertices, max_triangles);
}

void add_face(Mesh& mesh, std::vector<std::uint32_t> corners, const std::filesystem::path& path) {
  if (corners.size() > max_corners) {
    refuse("{}: a face has {} corners, and the most is {}. Export it as triangles.", path.string(),
           corners.size(), max_corners);
  }
  check_mesh_size(path, mesh.vertices.size(), mesh.triangles.size() + corners.size() - 2);
  add_polygon(mesh, std::move(corners));
}

bool names_scan_classes(std::string_view name) {
  return name.ends_with("classification") || name == "class";
}

double NumberReader::number(std::string_view word, std::size_t line) {
  if (word.empty())
    refuse("{}:{}: a number is missing. Complete the line, or export the file again.", path_.string(), line);
  const std::optional<double> value = parse_either_decimal(word);
  if (!value || !std::isfinite(*value)) {
    refuse("{}:{}: \"{}\" is not a finite number. Correct it, or export the file again.", path_.string(),
           line, excerpt(word));
  }
  has_commas_ = has_commas_ || word.find(',') != std::string_view::npos;
  has_points_ = has_points_ || word.find('.') != std::string_view::npos;
  if (has_commas_ && has_points_) {
    refuse(
        "{}:{}: at \"{}\" the file mixes points and commas in its numbers. Use decimal points only, and no "
        "separators of thousands.",
        path_.string(), line, excerpt(word));
  }
  return *value;
}

Vec3 NumberReader::take_point(std::string_view& text, std::size_t line) {
  Vec3 point;
  for (double& coordinate : point) coordinate = number(take_word(text), line);
  return point;
}

void check_single_precision(const Mesh& mesh, const std::filesystem::path& path) {
  if (mesh.vertices.empty()) return;
  const Box3 box = bounds(mesh);
  check_single_precision(box.center().cwiseAbs().maxCoeff(), box.sizes().maxCoeff(), path);
}

void check_single_precision(double distance, double size, const std::filesystem::path& path) {
  constexpr double coarsest_step = 0.002;  // of the size
  if (distance * std::numeric_limits<float>::epsilon() > coarsest_step * size) {
    refuse(
        "{}: the mesh lies {:.6g} units from the origin, where the single precision of this format cannot "
        "hold its shape. Move it to the origin before you export it, or export it as OBJ.",
        path.string(), distance);
  }
}

}  // namespace talus
