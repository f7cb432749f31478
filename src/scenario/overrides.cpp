#include "scenario/overrides.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "core/error.hpp"
#include "formats/text/words.hpp"
#include "scenario/ground_classes.hpp"
#include "scenario/key_table.hpp"
#include "scenario/keys.hpp"
#include "scenario/toml_limits.hpp"

namespace talus {
namespace {

/// A table whose one key is "value".
toml::table parse_value(const Setting& setting) {
  if (setting.is_text) return toml::table{{"value", setting.value}};
  check_nesting(setting.value, setting.place);
  for (const std::string& spelling : {setting.value, "[" + setting.value + "]"}) {
    try {
      toml::table parsed = toml::parse("value = " + spelling);
      if (parsed.size() == 1) return parsed;
    } catch (const toml::parse_error&) {
      continue;
    }
  }
  return toml::table{{"value", setting.value}};
}

std::size_t index_in(const toml::array& list, const std::string& part, const Setting& setting) {
  const auto index = parse_integer(part);
  if (!index || *index < 0 || std::cmp_greater(*index, list.size())) {
    refuse(
        "{}: in place of \"{}\" give a position in the list, from 0, as in release.0.count=50. The list "
        "holds {}.",
        setting.place, excerpt(part), list.size());
  }
  return static_cast<std::size_t>(*index);
}

/// Whether a class's table leaves no value to its base, as the tables of a run's scenario.toml do.
bool gives_every_value(const toml::table& ground) {
  const std::vector<std::string_view> laws = words_for<GroundLaw>();
  const auto law = std::ranges::find(laws, ground["law"].value_or(std::string_view()));
  if (law == laws.end()) return false;
  const bool is_smooth = ground["roughness"].value<double>() == 0.0;
  return std::ranges::all_of(ground_keys, [&](const GroundKey& number) {
    // This one follows rolling_resistance.
    if (number.given == &GroundSpec::sphere_rolling_resistance) return true;
    return ground.contains(number.key.name) ||
           !number.belongs_to(static_cast<GroundLaw>(law - laws.begin())) ||
           (number.of_stones != nullptr && is_smooth);
  });
}

/// Follows each setting of a class, since a later one may remove a value and so give the base its effect.
void warn_of_idle_base(const std::string& name, const toml::table& ground, bool sets_base,
                       Warnings& warnings) {
  const std::string warning = fmt::format(
      "Setting ground.{0}.base changes no value of that class, because its table gives them all, as a run's "
      R"(scenario.toml does. To start afresh from a base, replace the table: `overrides` 'ground.{0}={{base="NAME"}}'.)",
      excerpt(name));
  const bool has_warned = std::erase(warnings, warning) > 0;
  if ((sets_base || has_warned) && ground.contains("base") && gives_every_value(ground))
    warnings.push_back(warning);
}

}  // namespace

Setting parse_setting(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string place = "`overrides` " + excerpt(assignment);
  const std::string_view key = trimmed(assignment.substr(0, equals));
  if (equals == std::string_view::npos || key.empty() || key.ends_with('.')) {
    refuse("{}: write KEY=VALUE, such as release.0.count=50.", place);
  }
  return {std::string(key), std::string(trimmed(assignment.substr(equals + 1))), place};
}

void apply_setting(const Setting& setting, toml::table& document, ScenarioSource& source) {
  check_nesting(setting.key, setting.place);
  std::vector<std::string> parts;
  std::istringstream key(setting.key);
  for (std::string part; std::getline(key, part, '.');) parts.push_back(part);

  // A class is the same in any letter case, so a setting changes the table that is there.
  if (const toml::table* grounds = document["ground"].as_table();
      grounds != nullptr && parts.size() > 1 && parts[0] == "ground" && !grounds->contains(parts[1])) {
    for (const auto& [name, table] : *grounds) {
      if (is_same_class(name.str(), parts[1])) parts[1] = name.str();
    }
  }

  toml::node* node = &document;
  std::string reached;
  for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
    reached = child_key(reached, parts[i]);
    source.places.try_emplace(reached, setting.place);
    if (toml::array* list = node->as_array()) {
      const std::size_t index = index_in(*list, parts[i], setting);
      if (index == list->size()) list->push_back(toml::table{});
      node = list->get(index);
    } else if (is_list_of_tables(reached)) {
      node = &node->as_table()->emplace<toml::array>(parts[i]).first->second;
    } else {
      node = &node->as_table()->emplace<toml::table>(parts[i]).first->second;
    }
    if (node->is_value())
      refuse("{}: {} is one value and has no parts. Set it as a whole.", setting.place, reached);
  }

  std::erase_if(source.places, [&](const auto& entry) { return entry.first.starts_with(setting.key + "."); });
  source.places[setting.key] = setting.place;
  const toml::table parsed = parse_value(setting);
  const bool removes = setting.value.empty() && !setting.is_text;
  if (toml::array* list = node->as_array()) {
    const std::size_t index = index_in(*list, parts.back(), setting);
    const auto at = [&] { return list->cbegin() + static_cast<std::ptrdiff_t>(index); };
    if (index < list->size()) list->erase(at());
    if (!removes) list->insert(at(), *parsed.get("value"));
  } else if (!removes) {
    node->as_table()->insert_or_assign(parts.back(), *parsed.get("value"));
  } else if (node->as_table()->erase(parts.back()) == 0) {
    refuse("{}: the scenario has no such key to remove. Give a value after the = sign.", setting.place);
  }
  if (parts.size() == 3 && parts[0] == "ground" && node->is_table())
    warn_of_idle_base(parts[1], *node->as_table(), parts[2] == "base", source.warnings);
}

}  // namespace talus
