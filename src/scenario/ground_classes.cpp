#include "scenario/ground_classes.hpp"

#include <algorithm>

#include "formats/text/words.hpp"
#include "scenario/key_table.hpp"
#include "scenario/messages.hpp"

namespace talus {
namespace {

std::string plain_name(std::string_view name) {
  std::string plain = lower_case(trimmed(name));
  std::ranges::replace_if(plain, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return plain;
}

Ground ground_of(const std::string& name, const GroundSpec& spec) {
  const Ground* base = base_of(spec);
  Ground ground = base != nullptr ? *base : Ground{};
  ground.name = name;
  ground.law = spec.law.value_or(ground.law);
  ground.is_water = ground.is_water && !spec.law;
  if (spec.roughness) ground.roughness = {};
  for (const GroundKey& number : ground_keys) {
    // The base's values for another law do not carry over.
    if (spec.*number.given || number.laws != every_law) number.in(ground) = (spec.*number.given).value_or(0);
  }
  if (spec.rolling_resistance && !spec.sphere_rolling_resistance)
    ground.sphere_rolling_resistance = *spec.rolling_resistance;
  return ground;
}

}  // namespace

bool is_same_class(std::string_view one, std::string_view other) {
  return plain_name(one) == plain_name(other);
}

const Ground* find_class(std::span<const Ground> classes, std::string_view name) {
  auto found = std::ranges::find(classes, name, &Ground::name);
  if (found == classes.end())
    found =
        std::ranges::find_if(classes, [&](const Ground& ground) { return is_same_class(ground.name, name); });
  return found == classes.end() ? nullptr : &*found;
}

const Ground* base_of(const GroundSpec& spec) {
  if (spec.base.empty() && spec.law == GroundLaw::scar) {
    // The surface under the soft layer.
    static const Ground smooth_and_hard = [] {
      Ground ground = *find_class(slip_classes(), "hard");
      ground.roughness = {};
      return ground;
    }();
    return &smooth_and_hard;
  }
  const Ground* slip_class = find_class(slip_classes(), spec.base);
  const bool is_plastic = spec.law.value_or(GroundLaw::plastic) == GroundLaw::plastic;
  return slip_class != nullptr && !is_plastic ? slip_class : find_class(built_in_grounds(), spec.base);
}

Ground find_ground(const Scenario& scenario, const std::string& name) {
  if (const auto own = scenario.grounds.find(name); own != scenario.grounds.end())
    return ground_of(name, own->second);
  std::vector<std::string> names;
  for (const Ground& ground : built_in_grounds()) names.push_back(ground.name);
  for (const auto& [own_name, spec] : scenario.grounds) {
    if (is_same_class(own_name, name)) return ground_of(own_name, spec);
    names.push_back(own_name);
  }
  if (const Ground* built_in = find_class(built_in_grounds(), name)) return *built_in;
  refuse("there is no class of ground called \"{}\". {}", excerpt(name), suggest(name, names));
}

bool is_firm(const Scenario& scenario, const std::string& name) {
  const auto own = scenario.grounds.find(name);
  return std::ranges::any_of(firm_classes, [&](std::string_view firm) {
    return is_same_class(firm, name) ||
           (own != scenario.grounds.end() && is_same_class(firm, own->second.base));
  });
}

void spell_out(std::span<const Ground> grounds, Scenario& scenario) {
  for (const Ground& ground : grounds) {
    if (ground.is_water) continue;
    GroundSpec& spec =
        scenario.grounds.try_emplace(ground.name, GroundSpec{.base = ground.name}).first->second;
    spec.law = ground.law;
    for (const GroundKey& number : ground_keys) {
      const bool is_repeated = number.value == &Ground::sphere_rolling_resistance &&
                               ground.rolling_resistance == ground.sphere_rolling_resistance;
      const bool is_unused = number.of_stones != nullptr && number.of_stones != &Roughness::height &&
                             ground.roughness.height == 0;
      if (number.belongs_to(ground.law) && !is_repeated && !is_unused) spec.*number.given = number.in(ground);
    }
  }
}

}  // namespace talus
