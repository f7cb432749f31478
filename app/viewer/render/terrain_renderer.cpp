#include "render/terrain_renderer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <queue>

#include "embedded/shaders.hpp"
#include "load/loaded_study.hpp"
#include "model/ground_look.hpp"
#include "terrain/earthworks.hpp"

namespace talus::viewer {
namespace {

constexpr int tile_side = 16;  // squares
constexpr std::size_t most_kept_tiles = 6000;

struct Detail {
  std::size_t tiles;
  double pixels;  ///< the error on the screen that is accepted
};
constexpr Detail fine_detail{1500, 0.6};
constexpr Detail quick_detail{110, 2};

/// A tile's triangles. A vertex has a position, and a brightness if it is on an outer wall.
class TileMesh {
 public:
  TileMesh(const SceneState& state, const std::array<int, 3>& key)
      : state_(state), grid_(state.grid()), stride_(key[0]), first_{key[1], key[2]}, vertices_(state) {
    CellRange{{0, 0}, {tile_side, tile_side}}.for_each([&](Cell step) { add_vertex(corner(step), 0); });
    CellRange{{0, 0}, {tile_side - 1, tile_side - 1}}.for_each([&](Cell step) { add_square(step); });
  }

  /// A skirt hides the gap to a tile of another stride. At the terrain's edge it is a wall down to `base`.
  void add_skirts(double depth, double base, const Vec3& sun) {
    const Cell last{std::min(tile_side, (grid_.columns - 2 - first_.column) / stride_ + 1),
                    std::min(tile_side, (grid_.rows - 2 - first_.row) / stride_ + 1)};
    const auto add_side = [&](Cell from, Cell step, int steps, bool is_edge) {
      const double light = is_edge ? 0.78 + 0.35 * (step.row * sun.x() - step.column * sun.y()) : 0;
      for (int i = 0; i < steps && (is_edge || depth > 0); ++i) {
        const Vec3 one = corner({from.column + i * step.column, from.row + i * step.row});
        const Vec3 next = corner({from.column + (i + 1) * step.column, from.row + (i + 1) * step.row});
        if (std::isnan(one.z() + next.z())) continue;
        const std::uint32_t start = count_;
        for (const Vec3& top : {one, next}) {
          add_vertex(top, light);
          add_vertex({top.x(), top.y(), is_edge ? std::min(base, top.z()) : std::max(base, top.z() - depth)},
                     light);
        }
        indices_.insert(indices_.end(), {start, start + 1, start + 2, start + 2, start + 1, start + 3});
      }
    };
    add_side({0, 0}, {1, 0}, last.column, first_.row == 0);
    add_side({last.column, 0}, {0, 1}, last.row, cell_of(last).column == grid_.columns - 1);
    add_side(last, {-1, 0}, last.column, cell_of(last).row == grid_.rows - 1);
    add_side({0, last.row}, {0, -1}, last.row, first_.column == 0);
  }

  void put_into(gl::VertexArray& shape) const {
    shape.set_vertices(vertices_.values);
    shape.set_indices(indices_);
  }

 private:
  Cell cell_of(Cell step) const {
    return {std::min(first_.column + stride_ * step.column, grid_.columns - 1),
            std::min(first_.row + stride_ * step.row, grid_.rows - 1)};
  }
  Vec3 corner(Cell step) const {
    const Vec2 centre = grid_.centre(cell_of(step));
    return {centre.x(), centre.y(), state_.height(cell_of(step))};
  }
  void add_vertex(const Vec3& point, double light) {
    vertices_.place(point).add({light});
    ++count_;
  }

  void add_square(Cell step) {
    const Terrain& terrain = *state_.scenery().terrain;
    const Cell square = cell_of(step);
    if (square.column == grid_.columns - 1 || square.row == grid_.rows - 1) return;
    if (stride_ == 1 && terrain.earthworks() != nullptr && terrain.is_reshaped(square)) {
      for (const Facet& facet : terrain.earthworks()->facets(square)) add_facet(facet);
      return;
    }
    const auto height = [&](int east, int north) {
      return state_.height(cell_of({step.column + east, step.row + north}));
    };
    const float rising = height(1, 1) - height(0, 0);
    const float falling = height(0, 1) - height(1, 0);
    if (std::isnan(rising + falling)) return;
    const auto south = static_cast<std::uint32_t>(step.row * (tile_side + 1) + step.column);
    const std::uint32_t north = south + tile_side + 1;
    if (stride_ == 1 ? terrain.split(square) == Split::south_west_to_north_east
                     : std::abs(rising) < std::abs(falling)) {
      indices_.insert(indices_.end(), {south, south + 1, north + 1, south, north + 1, north});
    } else {
      indices_.insert(indices_.end(), {south, south + 1, north, south + 1, north + 1, north});
    }
  }

  /// Adds only natural ground. BodyRenderer draws the facets of dams and ditches.
  void add_facet(const Facet& facet) {
    if (facet.work != Facet::natural) return;
    const std::uint32_t start = count_;
    for (const Vec2& point : facet.outline) add_vertex(facet.lifted(point), 0);
    for (std::uint32_t i = start + 2; i < count_; ++i) indices_.insert(indices_.end(), {start, i - 1, i});
  }

  const SceneState& state_;
  const Grid& grid_;
  int stride_;
  Cell first_;
  FloatBuffer vertices_;
  std::uint32_t count_ = 0;
  std::vector<std::uint32_t> indices_;
};

}  // namespace

TerrainRenderer::TerrainRenderer(const SceneState& state)
    : state_(&state),
      shading_(state),
      relief_(state.grid().columns, state.grid().rows, gl::relief_unit, GL_LINEAR),
      ground_(state.grid().columns, state.grid().rows, gl::ground_unit, GL_LINEAR),
      roads_(state),
      base_(state.lowest_ground() - 0.02 * state.bounds().sizes().head<2>().maxCoeff()) {
  relief_.paint(all_cells(state.grid()), std::cref(shading_));
  const LoadedStudy& study = *state.scenery().study;
  std::vector<Texel> looks;
  for (const Ground& ground : study.scene.grounds) {
    const auto [tint, texture] = look_of(study.scenario, ground.name);
    looks.push_back({tint[0], tint[1], tint[2], static_cast<std::uint8_t>(255 * texture)});
  }
  ground_.paint(all_cells(state.grid()), [&](Cell cell) {
    return looks[study.scene.terrain.natural_zone_at(state.grid().centre(cell))];
  });
  const Mesh& works = state.scenery().earthworks;
  for (const Triangle& triangle : works.triangles) {
    const Vec3 middle =
        (works.vertices[triangle[0]] + works.vertices[triangle[1]] + works.vertices[triangle[2]]) / 3;
    reshaped_.push_back(state.grid().square_at(middle.head<2>()));
  }
}

void TerrainRenderer::note_changes(const CellRange& cells) {
  if (cells.empty()) return;
  roads_.note_changes(cells);
  relief_.paint({{cells.first.column - Shading::reach, cells.first.row - Shading::reach},
                 {cells.last.column + Shading::reach, cells.last.row + Shading::reach}},
                std::cref(shading_));
  std::erase_if(tiles_, [&](const auto& entry) {
    const auto [stride, column, row] = entry.first;
    return column <= cells.last.column && column + stride * tile_side >= cells.first.column &&
           row <= cells.last.row && row + stride * tile_side >= cells.first.row;
  });
}

/// Finds a tile's bounds, and estimates its error from the cells halfway between its vertices.
void TerrainRenderer::measure(const Key& key, Tile& tile) const {
  const Grid& grid = state_->grid();
  const int stride = key[0];
  const int half = stride / 2;
  const Cell first{key[1], key[2]};
  const double side = stride * grid.cell_size.maxCoeff();
  CellRange{{0, 0}, {tile_side, tile_side}}.for_each([&](Cell step) {
    const Cell cell{std::min(first.column + stride * step.column, grid.columns - 1),
                    std::min(first.row + stride * step.row, grid.rows - 1)};
    const double here = state_->height(cell);
    const Vec2 place = grid.centre(cell);
    tile.bounds.extend(Vec3(place.x(), place.y(), std::isnan(here) ? state_->bounds().center().z() : here));
    for (const Cell way : {Cell{half, 0}, Cell{0, half}, Cell{half, half}}) {
      const Cell far{cell.column + 2 * way.column, cell.row + 2 * way.row};
      if (!grid.contains(far)) continue;
      const double between = state_->height({cell.column + way.column, cell.row + way.row});
      const double chord = (here + state_->height(far)) / 2;
      tile.error = std::fmax(
          tile.error, std::isnan(chord) == std::isnan(between) ? 1.3 * std::abs(between - chord) : side / 2);
    }
  });
  if (stride == 1) return;
  // What is finer than the samples may hide between them.
  tile.error = std::max(tile.error, 0.02 * side);
  const auto is_within = [&](Cell square) {
    return square.column >= first.column && square.column < first.column + stride * tile_side &&
           square.row >= first.row && square.row < first.row + stride * tile_side;
  };
  if (std::ranges::any_of(reshaped_, is_within)) tile.error = std::max(tile.error, 10 * side);
}

void TerrainRenderer::build(const Key& key, Tile& tile) const {
  TileMesh mesh(*state_, key);
  const Grid& grid = state_->grid();
  const bool has_neighbours = std::max(grid.columns, grid.rows) > key[0] * tile_side + 1;
  const double side = key[0] * grid.cell_size.maxCoeff();
  const bool is_dug = key[0] == 1 && !reshaped_.empty();
  mesh.add_skirts(has_neighbours && !is_dug ? 2 * side : 0, base_, sun_over(*state_));
  mesh.put_into(tile.shape);
}

const TerrainRenderer::Tile& TerrainRenderer::tile(const Key& key) {
  const auto [entry, is_new] = tiles_.try_emplace(key);
  if (is_new) {
    measure(key, entry->second);
    build(key, entry->second);
  }
  entry->second.last_used = pictures_;
  return entry->second;
}

/// Splits the tile whose error looks greatest, until all are fine enough or too many.
std::vector<const TerrainRenderer::Tile*> TerrainRenderer::select_tiles(const View& view) {
  const Grid& grid = state_->grid();
  const Detail detail = view.is_fine ? fine_detail : quick_detail;
  std::priority_queue<std::pair<double, Key>> open;
  const auto consider = [&](const Key& key) {
    if (key[1] >= grid.columns - 1 || key[2] >= grid.rows - 1) return;
    const Tile& candidate = tile(key);
    Box3 whole = candidate.bounds;
    const bool has_wall = key[1] == 0 || key[2] == 0 || key[1] + key[0] * tile_side >= grid.columns - 1 ||
                          key[2] + key[0] * tile_side >= grid.rows - 1;
    if (has_wall) whole.min().z() = std::min(base_, whole.min().z());
    if (!view.in_frustum(whole.center(), whole.diagonal().norm() / 2 + candidate.error)) return;
    open.emplace(
        key[0] == 1 ? 0 : view.focal_length * candidate.error / candidate.bounds.exteriorDistance(view.eye),
        key);
  };
  const auto tiles_across = static_cast<unsigned>((std::max(grid.columns, grid.rows) - 2) / tile_side + 1);
  consider({static_cast<int>(std::bit_ceil(tiles_across)), 0, 0});
  while (!open.empty() && open.size() < detail.tiles && open.top().first > detail.pixels) {
    const auto [stride, column, row] = open.top().second;
    open.pop();
    const int half = stride / 2 * tile_side;
    for (const int east : {0, half}) {
      for (const int north : {0, half}) consider({stride / 2, column + east, row + north});
    }
  }
  std::vector<const Tile*> chosen;
  for (; !open.empty(); open.pop()) chosen.push_back(&tile(open.top().second));
  // Drawn from front to back, hidden fragments fail the depth test before they are shaded.
  std::ranges::sort(chosen, {}, [&](const Tile* one) { return one->bounds.exteriorDistance(view.eye); });
  return chosen;
}

void TerrainRenderer::set_overlay(const std::shared_ptr<const Overlay>& overlay) {
  if (std::exchange(overlay_, overlay) == overlay || !overlay) return;
  const Grid& grid = state_->grid();
  std::vector<Texel> texels(1);
  const auto faded = [&](int value) {
    return static_cast<std::uint8_t>(overlay->opacity * static_cast<float>(value));
  };
  for (const auto& [tint, label, limit] : overlay->classes) {
    texels.push_back({faded(tint[0]), faded(tint[1]), faded(tint[2]), faded(255)});
  }
  if (!overlay_texture_) overlay_texture_.emplace(grid.columns, grid.rows, gl::overlay_unit, GL_NEAREST);
  overlay_texture_->paint(all_cells(grid),
                          [&](Cell cell) { return texels[overlay->cells[grid.index(cell)]]; });
}

const gl::Program& TerrainRenderer::use_program(const View& view, bool is_road) {
  const bool has_overlay = overlay_ && (!is_road || overlay_->covers_roads);
  const std::string defines = std::string(view.display.shadows ? "#define SHADOWS\n" : "") +
                              (has_overlay ? "#define OVERLAY\n" : "") + (is_road ? "#define ROAD\n" : "");
  const gl::Program& program = programs_.try_emplace(defines, embedded::terrain_glsl, defines).first->second;
  program.use();
  const Grid& grid = state_->grid();
  Eigen::Vector4d to_map = relief_.mapping();
  to_map.tail<2>() += to_map.head<2>().cwiseProduct(grid.to_cells(state_->bounds().center().head<2>()));
  to_map.head<2>() = to_map.head<2>().cwiseQuotient(grid.cell_size);
  glUniform4fv(program["to_map"], 1, to_map.cast<float>().eval().data());
  const double grain_size =
      std::min(40 * grid.cell_size.x(), state_->bounds().sizes().head<2>().maxCoeff() / 2);
  glUniform1f(program["grain"], static_cast<float>(1 / grain_size));
  const Eigen::Vector3f uphill = -direction_of(state_->aspect(), 0).cast<float>();
  glUniform2f(program["uphill"], uphill.x(), uphill.y());
  return program;
}

void TerrainRenderer::draw_roads(const View& view) {
  if (!state_->scenery().landmarks.roads.empty()) roads_.draw(use_program(view, true));
}

void TerrainRenderer::draw(const View& view) {
  set_overlay(view.display.overlay);
  relief_.bind();
  ground_.bind();
  if (overlay_) overlay_texture_->bind();
  use_program(view, false);
  ++pictures_;
  // Culling back faces lets a camera under the ground see the rocks.
  glEnable(GL_CULL_FACE);
  for (const Tile* chosen : select_tiles(view)) chosen->shape.draw(GL_TRIANGLES);
  glDisable(GL_CULL_FACE);
  if (tiles_.size() > most_kept_tiles) {
    std::erase_if(tiles_, [&](const auto& entry) { return entry.second.last_used != pictures_; });
  }
}

}  // namespace talus::viewer
