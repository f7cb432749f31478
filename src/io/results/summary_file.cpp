#include "io/results/summary_file.hpp"

#include <nlohmann/json.hpp>

#include "io/results/format.hpp"

namespace talus {

using Json = nlohmann::ordered_json;

std::string summary_json(const Summary& summary, const LoadedStudy& study,
                         std::span<const std::string> rock_files) {
  Json json = {{"format", results_format},
               {"version", version()},
               {"rocks", summary.rocks},
               {name_of(Fate::stopped), summary.stopped},
               {name_of(Fate::left_map), summary.left_map},
               {name_of(Fate::timed_out), summary.timed_out},
               {name_of(Fate::caught), summary.caught},
               {"simulated_seconds", summary.simulated_seconds},
               {"compute_seconds", summary.compute_seconds},
               {"impacts", summary.impacts},
               {"max_penetration", summary.max_penetration},
               {"failed", summary.failed},
               {"inputs", Json::array()},
               {"shapes", Json::array()}};
  for (const InputFile& input : study.inputs) {
    json["inputs"].push_back({{"key", input.key}, {"file", input.name}, {"sha256", input.sha256}});
  }
  for (std::size_t i = 0; i < rock_files.size(); ++i) {
    json["shapes"].push_back({{"rock", study.scene.rocks[i].name}, {"file", rock_files[i]}});
  }
  // A file's name need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace talus
