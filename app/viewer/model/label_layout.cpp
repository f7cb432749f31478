#include "model/label_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "formats/text/words.hpp"

namespace talus::viewer {
namespace {

// More would hide the picture.
constexpr std::size_t most_labels = 30;
constexpr double leader_length = 2;  // heights of a label
constexpr int sight_samples = 40;

/// Samples the line of sight, most densely near the point.
bool is_in_sight(const Vec3& point, const Vec3& eye, const SceneState& state) {
  // The margin is for bumps that are smaller than a few pixels.
  const double margin = 0.003 * (eye - point).norm();
  for (int n = 1; n <= sight_samples; ++n) {
    const Vec3 sample = point + square(static_cast<double>(n) / sight_samples) * (eye - point);
    if (sample.z() + margin < state.height_at(sample.head<2>())) return false;
  }
  return true;
}

Box2 widened(const Box2& box, double margin) {
  return {box.min() - Vec2::Constant(margin), box.max() + Vec2::Constant(margin)};
}

/// The direction in the picture in which the terrain falls as a whole. Its larger part is 1 or -1.
Vec2 downhill_in_picture(const SceneState& state, const Camera& camera) {
  const Vec3 seen = camera.axes() * direction_of(state.aspect(), -10);
  const double larger = seen.head<2>().cwiseAbs().maxCoeff();
  return larger > 0.01 ? Vec2(seen.x() / larger, -seen.y() / larger) : Vec2(0, 1);
}

/// Lays out the labels of one picture, one by one.
class Layout {
 public:
  Layout(const SceneState& state, const Camera& camera, std::span<const Box2> taken)
      : state_(&state), camera_(camera), taken_(taken), downhill_(downhill_in_picture(state, camera)) {}

  /// It is best downhill of its place, where it hides the fewest paths, and well apart from the others.
  void add(const Label& label, const std::string& text, const Vec2& size) {
    const std::array<std::pair<Vec2, double>, 4> ways_and_gaps = {
        {{downhill_, 2.5}, {downhill_, 0.2}, {Vec2(0, 1), 0.2}, {Vec2(0, -1), 0.2}}};
    for (const auto& [way, gap] : ways_and_gaps) {
      const Vec2 offset = way.cwiseProduct(size / 2 + Vec2::Constant(leader_length * size.y()));
      for (const Vec2& place : label.places) {
        const Vec3 point(place.x(), place.y(), state_->height_at(place) + label.rise);
        const std::optional<Vec2> anchor = std::isnan(point.z()) ? std::nullopt : camera_.pixel_of(point);
        if (!anchor) continue;
        PlacedLabel tried{{}, {*anchor + offset - size / 2, *anchor + offset + size / 2}, *anchor};
        if (!has_room(tried, gap * size.y()) || !is_in_sight(point, camera_.eye(), *state_)) continue;
        tried.text = text;
        placed.push_back(std::move(tried));
        return;
      }
    }
  }

  std::vector<PlacedLabel> placed;

 private:
  /// `gap` is the least distance from its box to the other labels and their lines.
  bool has_room(const PlacedLabel& label, double gap) const {
    const Box2 leader = label.leader();
    const Box2 whole = label.box.merged(leader);
    const Box2 wide = widened(label.box, gap);
    const auto is_covered = [&](const Box2& other) { return other.intersects(whole); };
    const auto is_near = [&](const PlacedLabel& other) {
      return other.box.intersects(wide) || other.leader().intersects(wide) || other.box.intersects(leader);
    };
    return Box2(Vec2::Zero(), camera_.size).contains(whole) && std::ranges::none_of(taken_, is_covered) &&
           std::ranges::none_of(placed, is_near);
  }

  const SceneState* state_;
  Camera camera_;
  std::span<const Box2> taken_;
  Vec2 downhill_;
};

}  // namespace

std::vector<PlacedLabel> place_labels(std::span<const Label> labels, const SceneState& state,
                                      const Camera& camera, std::span<const Box2> taken,
                                      const std::function<Vec2(const std::string&)>& size_of) {
  std::vector<std::tuple<int, double, const Label*>> order;
  for (const Label& label : labels) {
    if (label.places.empty() || label.text.empty()) continue;
    order.emplace_back(label.rank, (label.places.front() - camera.target.head<2>()).norm(), &label);
  }
  std::ranges::sort(order);

  Layout layout(state, camera, taken);
  for (const auto& [rank, distance, label] : order) {
    if (layout.placed.size() == most_labels) break;
    const std::string text = excerpt(label->text);
    layout.add(*label, text, size_of(text));
  }
  return std::move(layout.placed);
}

}  // namespace talus::viewer
