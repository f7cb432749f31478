#include "render/road_mesh.hpp"

#include <algorithm>
#include <cmath>

#include "model/drape.hpp"

namespace talus::viewer {
namespace {

// Roads that cover more squares of the grid are laid on a coarser one.
constexpr double most_squares = 60000;
// A rectangle's width over its road's. The rest is room for smooth edges.
constexpr double rectangle_width = 1.4;
// The verge, the edge lines, the asphalt and the centre line.
constexpr int road_layers = 4;

int stride_for(const std::vector<Road>& roads, const Grid& grid) {
  double area = 0;
  for (const auto& [line, width] : roads) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Box2 box = Box2(line[i - 1]).extend(line[i]).intersection(grid.extent());
      if (!box.isEmpty()) area += (box.diagonal().norm() + width) * rectangle_width * width;
    }
  }
  const double stride = std::ceil(std::sqrt(area / grid.cell_size.prod() / most_squares));
  return static_cast<int>(std::clamp<double>(stride, 1, std::max(grid.columns, grid.rows)));
}

}  // namespace

RoadMesh::RoadMesh(const SceneState& state) : state_(&state) {
  build();
}

void RoadMesh::note_changes(const CellRange& cells) {
  const Grid& grid = state_->grid();
  if (bounds_.intersects(
          Box2(grid.centre(cells.first) - grid.cell_size, grid.centre(cells.last) + grid.cell_size)))
    build();
}

void RoadMesh::build() {
  const std::vector<Road>& roads = state_->scenery().landmarks.roads;
  const int stride = stride_for(roads, state_->grid());
  FloatBuffer vertices(*state_);
  for (const auto& [line, width] : roads) {
    double chainage = 0;
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Vec2& start = line[i - 1];
      const double length = (line[i] - start).norm();
      if (length == 0) continue;
      const Vec2 along = (line[i] - start) / length;
      const Vec2 across(-along.y(), along.x());
      const Vec2 ahead = rectangle_width * width / 2 * along;
      const Vec2 left = rectangle_width * width / 2 * across;
      const std::vector<Vec2> rectangle = {start - ahead - left, line[i] + ahead - left,
                                           line[i] + ahead + left, start - ahead + left};
      for (const Vec3& corner : drape(*state_, rectangle, stride)) {
        const Vec2 offset = corner.head<2>() - start;
        vertices.place(corner).add({width / 2, along.dot(offset), across.dot(offset), length, chainage});
        bounds_.extend(corner.head<2>());
      }
      chainage += length;
    }
  }
  shape_.set_vertices(vertices.values);
}

/// Each layer is painted on all pieces before the next, so that no edge line runs across a bend.
void RoadMesh::draw(const gl::Program& program) const {
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glDepthMask(GL_FALSE);
  for (int layer = 0; layer < road_layers; ++layer) {
    glUniform1i(program["layer"], layer);
    shape_.draw(GL_TRIANGLES);
  }
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
}

}  // namespace talus::viewer
