#include "io/resume/shard_files.hpp"

#include <nlohmann/json.hpp>

#include "io/results/format.hpp"

namespace talus {

std::string shard_summary_json(const Summary& summary, Shard shard, std::span<const InputFile> inputs) {
  using Json = nlohmann::ordered_json;
  Json json = {{"format", results_format}, {"version", version()},
               {"shard", shard.index},     {"shards", shard.count},
               {"rocks", summary.rocks},   {"compute_seconds", summary.compute_seconds},
               {"inputs", Json::array()}};
  for (const InputFile& input : inputs) {
    json["inputs"].push_back({{"key", input.key}, {"file", input.name}, {"sha256", input.sha256}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace talus
