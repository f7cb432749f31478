#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/memo.hpp"
#include "core/random.hpp"
#include "core/vector.hpp"
#include "terrain/polyline.hpp"
#include "terrain/terrain.hpp"

/// Where the rocks of a release start. All points are in the terrain's local frame.
namespace talus {

/// Gives the start of a release's n-th rock.
using Placement = std::function<Vec2(std::uint64_t n, RandomStream&)>;

/// A distribution over those parts of some lines or areas that lie on the terrain's surface and are steep
/// enough. Later changes of the terrain do not affect it.
struct Spread {
  Placement place;        ///< empty if there is no such part
  double on_surface = 0;  ///< its true length in m, or area in m2
  double on_map = 0;      ///< the same, as seen from above
  double too_gentle = 0;  ///< what was left out for its slope, as seen from above
  double steepest = 0;    ///< degrees: the greatest slope of what was left out
  /// Of an area: a point near that of `place`, which is found without a look at the terrain.
  Placement roughly;
};

/// Uses the points in rotation. If `kinds` kinds of rock rotate too, each kind still gets each point.
Placement take_turns(std::vector<Vec2> points, std::size_t kinds);

/// `slope_above` is in degrees, and is that of the ground, whichever way a line runs over it.
Spread spread_along(const Terrain& terrain, std::span<const Polyline> lines,
                    std::optional<double> slope_above = {});

/// The polygons must not overlap, and no ring may cross another or itself.
Spread spread_within(const Terrain& terrain, std::span<const Polygon> polygons,
                     std::optional<double> slope_above = {}, const Memo& memo = {});

/// Over the surface's triangles that are steeper than `degrees`.
Spread spread_above_slope(const Terrain& terrain, double degrees, const Memo& memo = {});

/// The slope of the steepest triangle that touches a point, in degrees.
double slope_at(const Terrain& terrain, const Vec2& point);

}  // namespace talus
