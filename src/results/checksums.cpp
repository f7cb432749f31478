#include "results/checksums.hpp"

#include <fmt/format.h>

#include <chrono>
#include <fstream>

#include "core/system/output_file.hpp"
#include "formats/binary/sha256.hpp"
#include "formats/text/text_file.hpp"
#include "results/format.hpp"
#include "results/json_text.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view scenario_seal = "# Written by Talus, checksum ";
constexpr std::string_view page_seal = "<!-- Written by Talus, checksum ";
constexpr const char* checksums_key = "checksums";

std::string short_digest(const Sha256& digest) {
  return fmt::format("{:02x}", fmt::join(std::span(digest).first<8>(), ""));
}

bool is_page(const fs::path& name) {
  return name.extension() == ".html";
}

bool is_summary_file(const fs::path& name) {
  return name.filename() == result_file::summary;
}

/// A GIS adds its statistics to these.
bool is_auxiliary(const std::string& name) {
  return name.ends_with(".aux.xml");
}

/// It leaves out the timing, so that it repeats.
std::string summary_checksum(Json summary) {
  summary.erase("compute_seconds");
  summary.erase(checksums_key);
  return short_digest(sha256_of(json_text(summary)));
}

bool is_sealed_summary(const fs::path& file) {
  const Json json = Json::parse(std::ifstream(file), nullptr, false);
  return json.contains(checksums_key) && json[checksums_key].contains(result_file::summary) &&
         json[checksums_key][result_file::summary] == summary_checksum(json);
}

}  // namespace

std::string sealed_scenario(std::string toml) {
  if (!toml.ends_with("\n\n")) toml += toml.ends_with('\n') ? "\n" : "\n\n";
  return fmt::format("{}{}{}\n", toml, scenario_seal, short_digest(sha256_of(toml)));
}

std::string sealed_page(const std::string& html) {
  return fmt::format("{}{}{} -->\n", html, page_seal, short_digest(sha256_of(html)));
}

bool is_sealed(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return false;
  const std::string text = read_bytes(file);
  const std::size_t seal = text.rfind(is_page(file) ? page_seal : scenario_seal);
  if (seal == std::string::npos) return false;
  return text == (is_page(file) ? sealed_page(text.substr(0, seal)) : sealed_scenario(text.substr(0, seal)));
}

void seal_results(const fs::path& folder, std::span<const std::string> names) {
  Json checksums = Json::object();
  for (const std::string& name : names) {
    const fs::path file = folder / name;
    if (is_page(name) && !is_sealed(file)) write_file(file, sealed_page(read_bytes(file)));
    // The scenario has its own checksum, and its paths depend on the folder.
    if (!is_page(name) && !is_summary_file(name) && !is_auxiliary(name) &&
        file.filename() != result_file::scenario)
      checksums[name] = short_digest(sha256_of_file(file));
  }
  Json summary = Json::parse(std::ifstream(folder / result_file::summary));
  summary["files"] = names;
  checksums[result_file::summary] = summary_checksum(summary);
  summary[checksums_key] = checksums;
  write_file(folder / result_file::summary, json_text(summary));
}

EditFinder::EditFinder(fs::path folder, const fs::path& summary) : folder_(std::move(folder)) {
  std::error_code ignored;
  written_ = fs::last_write_time(summary, ignored);
  const Json json = Json::parse(std::ifstream(summary), nullptr, false);
  if (!json.contains(checksums_key)) return;
  for (const auto& [name, checksum] : json[checksums_key].items()) {
    if (checksum.is_string()) checksums_[name] = checksum;
  }
}

bool EditFinder::is_edited(const std::string& name) const {
  const fs::path file = folder_ / name;
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored) || is_auxiliary(name)) return false;
  if (file.filename() == result_file::scenario) return !is_sealed(file);
  // A GIS keeps its edits of a GeoPackage in this file until it closes it.
  if (length_of_file(file.string() + "-wal") > 0) return true;
  // Results of format 1 have no checksums, but their summary was written last.
  if (checksums_.empty()) return fs::last_write_time(file, ignored) > written_ + std::chrono::seconds(2);
  if (is_summary_file(name)) return !is_sealed_summary(file);
  if (is_page(name)) return !is_sealed(file);
  const auto known = checksums_.find(name);
  return known == checksums_.end() || known->second != short_digest(sha256_of_file(file));
}

}  // namespace talus
