#include "run/identity.hpp"

#include <algorithm>
#include <ranges>

#include "formats/text/words.hpp"
#include "run/format_1.hpp"
#include "run/records.hpp"
#include "scenario/complete.hpp"
#include "scenario/format_1.hpp"
#include "scenario/keys.hpp"
#include "scenario/write.hpp"

namespace talus {
namespace {

constexpr std::string_view content_prefix = "the content of ";

/// Whether a key such as "release.0.count" is one of `known`, which has "release.count".
bool is_among(const std::string& key, const std::vector<std::string>& known) {
  const auto ends_of = [](std::string_view whole) {
    return std::pair(whole.substr(0, whole.find('.')), whole.substr(whole.rfind('.') + 1));
  };
  return key.starts_with(content_prefix) ||
         std::ranges::any_of(known, [&](const std::string& other) { return ends_of(other) == ends_of(key); });
}

}  // namespace

Identity identity_of(const Scenario& scenario, std::span<const InputFile> inputs) {
  Identity identity{version(), std::string(engine_version())};
  for (const KeyInfo& key : scenario_keys()) identity.known_keys.push_back(key.path);
  // Every file gets the same name, since only its content counts.
  const Spelling nameless{.path = [](const std::filesystem::path& /*path*/) { return "/FILE"; }};
  for_each_table(completed(scenario), nameless, [&](const GivenTable& table) {
    for (const auto& [key, text] : table.values) identity.values[child_key(table.path, key.name)] = text;
  });
  identity.values.erase("title");
  identity.values.erase("author");
  for (const InputFile& input : inputs)
    identity.values[std::string(content_prefix) + input.key] += input.sha256;
  return identity;
}

std::string Identity::difference_from(const Identity& stored) const {
  for (const auto& [key, value] : values) {
    const auto other = stored.values.find(key);
    if (other == stored.values.end()) {
      if (is_among(key, stored.known_keys)) return key + " is new";
    } else if (other->second != value) {
      if (key.starts_with(content_prefix)) return key + " differs";
      return fmt::format("{} is {} and not {}", key, excerpt(value), excerpt(other->second));
    }
  }
  for (const std::string& key : std::views::keys(stored.values)) {
    if (!values.contains(key)) return key + " is missing";
  }
  return "";
}

std::string difference_from_stored(const Scenario& given, std::span<const InputFile> inputs,
                                   const Identity& own, const Identity& stored) {
  if (stored.version != format_1::version) return own.difference_from(stored);
  return identity_of(format_1::with_its_defaults(given), inputs).difference_from(stored);
}

void write_header(BlockWriter& file, const RunHeader& header) {
  const Identity& identity = header.identity;
  // The values are a list of pairs, since a box may list a million balls, and an ordered object is slow to
  // grow.
  Json record = {{"version", identity.version},       {"engine", identity.engine},
                 {"known_keys", identity.known_keys}, {"values", Json::array()},
                 {"shard", header.shard.index},       {"shards", header.shard.count}};
  for (const auto& [key, value] : identity.values) record["values"].push_back(Json::array({key, value}));
  write_record(file, record);
}

RunHeader read_header(BlockReader& file) {
  if (file.format() == 1) return format_1::read_header(file);
  return read_record(file, [](const Json& record) {
    RunHeader header{{record.at("version"), record.at("engine"), record.at("known_keys")},
                     {record.at("shard"), record.at("shards")}};
    for (const Json& pair : record.at("values")) header.identity.values[pair.at(0)] = pair.at(1);
    return header;
  });
}

}  // namespace talus
