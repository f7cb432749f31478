#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "core/system/paging.hpp"
#include "load/surface/surface.hpp"

namespace talus {
namespace {

// A step that is lower than this share of a cell tilts the ground by only a few degrees.
constexpr double least_rounding = 0.075;
// m. Higher steps are taken for real benches, unless the file can hold no finer ones.
constexpr double greatest_rounding = 1.01;

constexpr int rounding_tile = 256;   // cells
constexpr int rounding_margin = 32;  // cells around a tile that are solved with it
constexpr int rounding_passes = 400;
constexpr float strongest_pull = 6;

/// Whether a cell differs by whole steps from all that are beside it.
bool is_rounded(const Raster& raster, std::size_t cell, double step) {
  bool is_whole = !std::isnan(raster.values[cell]);
  for_each_beside(raster, cell, [&](std::size_t other) {
    const double steps = (raster.values[other] - raster.values[cell]) / step;
    is_whole = is_whole && !(std::abs(steps - std::rint(steps)) > 0.01);
  });
  return is_whole;
}

/// Calls `visit(first cell, stride, count)` for some rows and columns, of at most a million cells in all.
void for_some_lines(const Raster& raster, const auto& visit) {
  const int skip = 1 + static_cast<int>(raster.values.size() / 500'000);
  for (int row = 0; row < raster.rows; row += skip) visit(raster.index(0, row), 1, raster.columns);
  for (int row = 0; row < raster.rows; row += rows_in_a_band) {
    keep_to_paging_limit();
    for (int column = 0; column < raster.columns; column += skip)
      visit(raster.index(column, row), raster.columns, std::min(rows_in_a_band, raster.rows - row));
  }
}

/// Rounding bends a line over the ground up and down by one step, again and again. This is the share of cells
/// at which it does.
double share_of_kinks(const Raster& raster, double step) {
  constexpr int fewest_in_a_line = 8;
  double kinks = 0;
  double cells = 0;
  for_some_lines(raster, [&](std::size_t first, std::size_t stride, int count) {
    int turns = 0;
    double last = 0;
    for (int i = 1; i + 1 < count; ++i) {
      const std::size_t cell = first + i * stride;
      const double bend =
          raster.values[cell - stride] - 2 * raster.values[cell] + raster.values[cell + stride];
      cells += std::isnan(bend) ? 0 : 1;
      if (!(std::abs(std::abs(bend) / step - 1) < 0.02) || !is_rounded(raster, cell, step)) continue;
      turns += bend * last < 0 ? 1 : 0;
      last = bend;
    }
    if (turns >= fewest_in_a_line) kinks += turns;
  });
  return kinks / std::max(cells, 1.0);
}

double least_difference(const Raster& raster) {
  double least = infinity;
  for_some_lines(raster, [&](std::size_t first, std::size_t stride, int count) {
    for (std::size_t cell = first + stride; cell < first + count * stride; cell += stride) {
      const double difference = std::abs(raster.values[cell] - raster.values[cell - stride]);
      if (difference > 0) least = std::min(least, difference);
    }
  });
  return least;
}

/// A tile's cells row after row, with two rows of zeros before and after, so that no stencil leaves them.
class PaddedTile {
 public:
  /// Loops go over so many cells at once, which lets the compiler use vector instructions.
  static constexpr int lanes = 8;

  explicit PaddedTile(const Eigen::ArrayXXf& cells)
      : margin_(2 * cells.rows() + lanes), values_(cells.size() + 2 * margin_) {
    std::ranges::copy(cells.reshaped(), values_.begin() + margin_);
  }
  float* cells() { return values_.data() + margin_; }

 private:
  Eigen::Index margin_;
  std::vector<float> values_;
};

/// Sets each cell of `result` to `value_at(index)`, and up to a few beyond the last.
void fill_lanes(float* result, Eigen::Index count, const auto& value_at) {
  for (Eigen::Index first = 0; first < count; first += PaddedTile::lanes) {
    std::array<float, PaddedTile::lanes> values{};
    for (int lane = 0; lane < PaddedTile::lanes; ++lane) values[lane] = value_at(first + lane);
    std::ranges::copy(values, result + first);
  }
}

/// One of the three second differences of a thin plate's bending energy: along x, along y, or mixed. It is
/// the difference over `first` cells of the difference over `second`.
class Bending {
 public:
  /// The steps are (1, 0) or (0, 1).
  Bending(const Eigen::ArrayXXd& heights, const Eigen::Array2i& one, const Eigen::Array2i& other)
      : count_(heights.size()),
        first_(one.x() + one.y() * heights.rows()),
        second_(other.x() + other.y() * heights.rows()),
        weights_(Eigen::ArrayXXf::Zero(heights.rows(), heights.cols())),
        excess_(weights_),
        moments_(weights_) {
    const Eigen::Array2i both = one + other;
    const double* const z = heights.data();
    for (Eigen::Index y = 0; y + both.y() < heights.cols(); ++y) {
      for (Eigen::Index i = y * heights.rows(); i + both.x() < (y + 1) * heights.rows(); ++i) {
        const double bend = z[i] - z[i + first_] - z[i + second_] + z[i + first_ + second_];
        if (std::isnan(bend)) continue;
        weights_.cells()[i] = first_ == second_ ? 1 : 2;
        // Rounding alone bends a smooth surface by less than two steps. More is a real edge, and stays.
        excess_.cells()[i] = std::abs(bend) < 1.5 ? static_cast<float>(bend) : 0;
      }
    }
  }

  /// Adds the gradient of its energy, once the heights are shifted by `z`.
  void add_gradient(const float* z, float* gradient) {
    const Eigen::Index a = first_;
    const Eigen::Index b = second_;
    float* const m = moments_.cells();
    fill_lanes(m, count_, [=, weights = weights_.cells(), excess = excess_.cells()](Eigen::Index i) {
      return weights[i] * (excess[i] + z[i] - z[i + a] - z[i + b] + z[i + a + b]);
    });
    fill_lanes(gradient, count_,
               [=](Eigen::Index i) { return gradient[i] + m[i] - m[i - a] - m[i - b] + m[i - a - b]; });
  }

 private:
  Eigen::Index count_;
  Eigen::Index first_;
  Eigen::Index second_;
  PaddedTile weights_;  ///< 0 where a height is missing
  PaddedTile excess_;   ///< what the rounded heights bend by, less what is real
  PaddedTile moments_;
};

/// The smoothest surface would flatten real bumps of about a step too. So where the ground bends over a few
/// cells by more than rounding explains, each height is also drawn to its given value with this stiffness.
Eigen::ArrayXXf pull_to_given(const Eigen::ArrayXXd& heights) {
  constexpr Eigen::Index lag = 3;  // cells
  constexpr float gain = 4;        // gave the least error in the heights of four real terrains, once rounded
  Eigen::ArrayXXf pull = Eigen::ArrayXXf::Zero(heights.rows(), heights.cols());
  for (Eigen::Index y = lag; y + lag < heights.cols(); ++y) {
    for (Eigen::Index x = lag; x + lag < heights.rows(); ++x) {
      const double along_x = heights(x - lag, y) - 2 * heights(x, y) + heights(x + lag, y);
      const double along_y = heights(x, y - lag) - 2 * heights(x, y) + heights(x, y + lag);
      const double bend = std::fmax(std::abs(along_x) - 1, 0) + std::fmax(std::abs(along_y) - 1, 0);
      pull.block<5, 5>(x - 2, y - 2) += gain * static_cast<float>(bend) / 25;
    }
  }
  return pull.min(strongest_pull);
}

/// The shifts of at most `leeway` that give `heights` the least bending energy. All are in steps. This is the
/// accelerated projected gradient method (Beck and Teboulle 2009).
Eigen::ArrayXXf smoothest_shifts(const Eigen::ArrayXXd& heights, const Eigen::ArrayXXf& leeway) {
  constexpr float steepest = 64;  // the greatest eigenvalue of the energy's Hessian
  std::array bendings{Bending(heights, {1, 0}, {1, 0}), Bending(heights, {0, 1}, {0, 1}),
                      Bending(heights, {1, 0}, {0, 1})};
  const Eigen::ArrayXXf zeros = Eigen::ArrayXXf::Zero(heights.rows(), heights.cols());
  std::array tiles{PaddedTile(pull_to_given(heights)), PaddedTile(leeway), PaddedTile(zeros),
                   PaddedTile(zeros), PaddedTile(zeros)};
  const float* const pull = tiles[0].cells();
  const float* const most = tiles[1].cells();
  float* const ahead = tiles[2].cells();
  float* shifts = tiles[3].cells();
  float* next = tiles[4].cells();
  for (int pass = 0; pass < rounding_passes; ++pass) {
    fill_lanes(next, heights.size(), [=](Eigen::Index i) { return pull[i] * ahead[i]; });
    for (Bending& bending : bendings) bending.add_gradient(ahead, next);
    fill_lanes(next, heights.size(), [=](Eigen::Index i) {
      // Adding and taking 1 drops subnormal numbers, which are very slow.
      const float shift = (ahead[i] - next[i] / (steepest + strongest_pull) + 1) - 1;
      return std::max(-most[i], std::min(most[i], shift));
    });
    const float momentum = static_cast<float>(pass) / static_cast<float>(pass + 3);
    fill_lanes(ahead, heights.size(),
               [=](Eigen::Index i) { return next[i] + momentum * (next[i] - shifts[i]); });
    std::swap(shifts, next);
  }
  return Eigen::ArrayXXf::Map(shifts, heights.rows(), heights.cols());
}

}  // namespace

std::optional<double> rounding_step(const Raster& raster, double cell, double stored_step) {
  std::optional<double> best;
  double most_kinks = 0.005;
  for (const double step : {stored_step, 1.0, 0.5, 0.3048, 0.25, 0.2, 0.1, least_difference(raster)}) {
    if (step < least_rounding * cell || step > std::max(greatest_rounding, stored_step)) continue;
    const double kinks = share_of_kinks(raster, step);
    if (kinks <= most_kinks) continue;
    most_kinks = kinks;
    best = step;
  }
  return best;
}

void smooth_rounding(Raster& raster, double step) {
  if (raster.columns < 3 || raster.rows < 3) return;
  // Eigen stores by columns, so x runs along the first index.
  auto heights = Eigen::ArrayXXd::Map(raster.values.data(), raster.columns, raster.rows);
  PagedVector<float> all_shifts(raster.values.size());
  auto shifts = Eigen::ArrayXXf::Map(all_shifts.data(), raster.columns, raster.rows);
  const int tiles_across = (raster.columns - 1) / rounding_tile + 1;
  tbb::parallel_for(0, tiles_across * ((raster.rows - 1) / rounding_tile + 1), [&](int tile) {
    const Eigen::Array2i size(raster.columns, raster.rows);
    const Eigen::Array2i first = Eigen::Array2i(tile % tiles_across, tile / tiles_across) * rounding_tile;
    const Eigen::Array2i own = (size - first).min(rounding_tile);
    const Eigen::Array2i start = (first - rounding_margin).max(0);
    const Eigen::Array2i count = (first + own + rounding_margin).min(size) - start;
    const Eigen::ArrayXXf leeway =
        Eigen::ArrayXXf::NullaryExpr(count.x(), count.y(), [&](Eigen::Index x, Eigen::Index y) {
          return is_rounded(raster, raster.index(start.x(), start.y()) + x + y * raster.columns, step) ? 0.5F
                                                                                                       : 0;
        });
    shifts.block(first.x(), first.y(), own.x(), own.y()) =
        smoothest_shifts(heights.block(start.x(), start.y(), count.x(), count.y()) / step, leeway)
            .block(first.x() - start.x(), first.y() - start.y(), own.x(), own.y());
  });
  heights += step * shifts.cast<double>();
}

}  // namespace talus
