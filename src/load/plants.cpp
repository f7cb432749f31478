#include "load/plants.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "load/shapes/polylines.hpp"

namespace talus {
namespace {

/// Returns the area in m2 that the stronger ones lose.
template <class Layer>
double give_way_to_weaker(std::vector<Layer*> layers, const auto& strength_of) {
  std::ranges::stable_sort(layers, {}, strength_of);
  std::vector<std::vector<Polyline>*> areas(layers.size());
  std::ranges::transform(layers, areas.begin(), [](Layer* layer) { return &layer->rings; });
  return remove_overlaps(areas);
}

/// Of two trees of which one has its centre within the other, the thicker stays. The other gets no diameter.
void mark_repeated_trees(std::vector<Tree*> trees) {
  constexpr double same_spot = 0.1;  // m
  std::ranges::stable_sort(trees, {}, [](const Tree* tree) { return tree->place.x(); });
  for (auto own = trees.begin(); own != trees.end(); ++own) {
    const Tree& tree = **own;
    const double reach = std::max(same_spot, tree.diameter / 2);
    const auto first = std::ranges::lower_bound(trees, tree.place.x() - reach, {},
                                                [](const Tree* one) { return one->place.x(); });
    for (auto other = first; other != trees.end() && (*other)->place.x() <= tree.place.x() + reach; ++other) {
      if (other != own && (*other)->diameter <= tree.diameter &&
          ((*other)->place - tree.place).norm() < reach)
        (*other)->diameter = 0;
    }
  }
}

void mark_trees_in_stands(std::span<Tree* const> trees, std::span<Stand* const> stands) {
  std::vector<Polyline> rings;
  for (const Stand* stand : stands) {
    if (stand->density > 0) rings.insert(rings.end(), stand->rings.begin(), stand->rings.end());
  }
  if (rings.empty()) return;
  const LineSet wooded(std::move(rings));
  for (Tree* tree : trees) {
    if (wooded.encloses(tree->place)) tree->diameter = 0;
  }
}

}  // namespace

void count_once(std::span<Plants> forests, Warnings& warnings) {
  std::vector<Stand*> stands;
  std::vector<Tree*> trees;
  std::vector<ShrubLayer*> shrubs;
  for (Plants& plants : forests) {
    for (Stand& stand : plants.stands) stands.push_back(&stand);
    for (Tree& tree : plants.trees) trees.push_back(&tree);
    if (plants.shrubs) shrubs.push_back(&*plants.shrubs);
  }
  const auto basal_area = [](const Stand* stand) { return stand->density * square(stand->diameter); };
  if (const double area = give_way_to_weaker(stands, basal_area); area > 0) {
    warnings.push_back(fmt::format(
        "Stands of trees overlap on {:.0f} m2. Only the one with the least basal area counts there.", area));
  }
  if (const double area = give_way_to_weaker(shrubs, &ShrubLayer::drag); area > 0)
    warnings.push_back(
        fmt::format("Shrubs overlap on {:.0f} m2. Only those with the least drag count there.", area));

  mark_trees_in_stands(trees, stands);
  mark_repeated_trees(std::move(trees));
  std::size_t repeated = 0;
  for (Plants& plants : forests)
    repeated += std::erase_if(plants.trees, [](const Tree& tree) { return tree.diameter == 0; });
  if (repeated > 0) {
    warnings.push_back(fmt::format(
        "{} listed trees stand within another tree or within a stand, and are left out so as to count once.",
        repeated));
  }
}

}  // namespace talus
