#include <algorithm>

#include "io/scenario/complete.hpp"
#include "io/scenario/rules.hpp"
#include "io/text/words.hpp"

namespace talus {
namespace {

const Ground* find_built_in(const std::string& name) {
  const auto found = std::ranges::find(built_in_grounds(), name, &Ground::name);
  return found == built_in_grounds().end() ? nullptr : &*found;
}

std::vector<std::string> built_in_names() {
  std::vector<std::string> names;
  for (const Ground& ground : built_in_grounds()) names.push_back(ground.name);
  return names;
}

struct LawKey {
  const char* name;
  GroundLaw law;
  std::optional<double> GroundSpec::* given;
  double Ground::* value;
};

constexpr std::array<LawKey, 7> law_keys = {{
    {"restitution", GroundLaw::coulomb, &GroundSpec::restitution, &Ground::restitution},
    {"friction", GroundLaw::coulomb, &GroundSpec::friction, &Ground::friction},
    {"mu_min", GroundLaw::slip, &GroundSpec::mu_min, &Ground::mu_min},
    {"mu_max", GroundLaw::slip, &GroundSpec::mu_max, &Ground::mu_max},
    {"beta", GroundLaw::slip, &GroundSpec::beta, &Ground::beta},
    {"kappa", GroundLaw::slip, &GroundSpec::kappa, &Ground::kappa},
    {"drag", GroundLaw::slip, &GroundSpec::drag, &Ground::drag},
}};

Law engine_law(GroundLaw law) {
  return law == GroundLaw::slip ? Law::slip : Law::coulomb;
}

void complete_ground(const std::string& name, GroundSpec& spec, const Rules& rules) {
  if (spec.base.empty() && !spec.law && find_built_in(name) != nullptr) spec.base = name;
  rules.of("law").require(spec.law != GroundLaw::scar && !spec.strength && !spec.scar_drag &&
                              !spec.roughness && !spec.roughness_cover && !spec.roughness_spread,
                          "is not supported by this version of Talus.");
  const Ground* base = find_built_in(spec.base);
  if (base == nullptr && !spec.base.empty()) {
    refuse("{} must be a built-in class, not \"{}\". {}",
           locate(*rules.source, child_key(rules.table, "base")), excerpt(spec.base),
           suggest(spec.base, built_in_names()));
  }
  if (base == nullptr) {
    default_to(spec.law, spec.mu_min || spec.mu_max ? GroundLaw::slip : GroundLaw::coulomb);
    default_to(spec.rolling_resistance, 0.0);
  } else if (base->law != Law::water) {
    default_to(spec.law, base->law == Law::slip ? GroundLaw::slip : GroundLaw::coulomb);
  }
  for (const LawKey& key : law_keys) {
    rules.only_for(key.name, (spec.*key.given).has_value(), spec.law == key.law,
                   fmt::format("law = \"{}\"", word_for(key.law)));
  }
  for (const LawKey& key : law_keys) {
    if (spec.law != key.law) continue;
    if (base != nullptr && base->law == engine_law(key.law)) default_to(spec.*key.given, base->*key.value);
    rules.require(
        (spec.*key.given).has_value(),
        fmt::format(R"(needs "{}" for the law "{}". Give it, or start from a class such as base = "medium".)",
                    key.name, word_for(key.law)));
  }
  rules.of("mu_min").require(spec.mu_min <= spec.mu_max, "must not be greater than mu_max.");
}

}  // namespace

void complete_grounds(Scenario& scenario) {
  for (auto& [name, ground] : scenario.grounds) {
    complete_ground(name, ground, {&scenario.source, child_key("ground", name)});
  }
}

Ground find_ground(const Scenario& scenario, const std::string& name) {
  const auto own = scenario.grounds.find(name);
  if (own == scenario.grounds.end()) {
    if (const Ground* built_in = find_built_in(name)) return *built_in;
    std::vector<std::string> names = built_in_names();
    for (const auto& entry : scenario.grounds) names.push_back(entry.first);
    refuse("there is no class of ground called \"{}\". {}", excerpt(name), suggest(name, names));
  }
  const GroundSpec& spec = own->second;
  Ground ground = spec.base.empty() ? Ground{} : *find_built_in(spec.base);
  ground.name = name;
  if (spec.law) {
    ground.law = engine_law(*spec.law);
    for (const LawKey& key : law_keys) ground.*key.value = (spec.*key.given).value_or(0);
  }
  if (spec.rolling_resistance) {
    ground.rolling_resistance = *spec.rolling_resistance;
    ground.sphere_rolling_resistance = *spec.rolling_resistance;
  }
  return ground;
}

}  // namespace talus
