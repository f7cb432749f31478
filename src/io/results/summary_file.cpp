#include "io/results/summary_file.hpp"

#include <nlohmann/json.hpp>

#include "io/results/format.hpp"

namespace talus {

using Json = nlohmann::ordered_json;

namespace {

Json figures_json(std::span<const Figure> figures) {
  Json list = Json::array();
  for (const Figure& figure : figures) {
    list.push_back({{"subject", figure.subject},
                    {"name", figure.name},
                    {"quantity", figure.quantity},
                    {"value", figure.value},
                    {"low", figure.low},
                    {"high", figure.high},
                    {"rocks", figure.rocks}});
  }
  return list;
}

std::string text_of(const Json& json) {
  // A file's name need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string summary_json(const Summary& summary, const LoadedStudy& study,
                         std::span<const std::string> rock_files, std::string_view more) {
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
               {"figures", figures_json(summary.figures)},
               {"inputs", Json::array()},
               {"shapes", Json::array()}};
  json.update(Json::parse(more));
  for (const InputFile& input : study.inputs) {
    json["inputs"].push_back({{"key", input.key}, {"file", input.name}, {"sha256", input.sha256}});
  }
  for (std::size_t i = 0; i < rock_files.size(); ++i) {
    json["shapes"].push_back({{"rock", study.scene.rocks[i].name}, {"file", rock_files[i]}});
  }
  return text_of(json);
}

std::string derived_summary_json(std::string_view kind, std::span<const std::string> labels,
                                 std::span<const std::vector<Figure>> figures) {
  Json json = {{"format", results_format}, {"version", version()}, {"kind", kind}, {"runs", Json::array()}};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    json["runs"].push_back({{"label", labels[i]}, {"figures", figures_json(figures[i])}});
  }
  return text_of(json);
}

}  // namespace talus
