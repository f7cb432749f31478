#include "collision/silhouette.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/random.hpp"
#include "support/scenes.hpp"

namespace talus::test {
namespace {

/// The least distance on the map between a piece and the line from any corner to any other.
double slow_gap(const Body& body, const State& state, const LineSet::Piece& piece) {
  Polyline corners;
  for (const Vec3& corner : body.shape->corners)
    corners.emplace_back((state.position + body.scale * (state.rotation * corner)).head<2>());
  double gap = infinity;
  for (const Vec2& from : corners) {
    for (const Vec2& to : corners) {
      if (from == to) continue;
      const LineSet::Piece chord{from, to};
      const LineSet::Foot first(chord, piece.from);
      const LineSet::Foot start(piece, from);
      if (first.is_left != LineSet::Foot(chord, piece.to).is_left &&
          start.is_left != LineSet::Foot(piece, to).is_left)
        return 0;
      gap = std::min({gap, first.distance, LineSet::Foot(chord, piece.to).distance, start.distance});
    }
  }
  return gap;
}

TEST(Silhouette, HasTheGapOfItsNearestCornerOrSideBesideAPieceAndAtItsEnds) {
  const Shape shape(boulder());
  const Body body(shape, 1, 2700);
  RandomStream random(5, 0, Draw::place);
  int touching = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const State state =
        body.launch(2 * body.radius * random.direction(), Vec3::Zero(), random.orientation(), Vec3::Zero());
    const LineSet::Piece piece{{0, 0}, 3 * body.radius * random.direction().head<2>().normalized()};
    const double gap = slow_gap(body, state, piece);
    ASSERT_NEAR(Silhouette(body, state).gap_to(piece), gap, 1e-12) << trial;
    touching += gap == 0 ? 1 : 0;
  }
  EXPECT_GT(touching, 30);
  EXPECT_LT(touching, 270);
}

}  // namespace
}  // namespace talus::test
