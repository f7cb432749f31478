#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

/// By these checksums a later run knows whether anyone has changed a result. summary.json holds those of most
/// files. A page or a summary differs from run to run by its timing, so each of those holds its own.
namespace talus {

/// Appends a checksum to a scenario's text.
std::string sealed_scenario(std::string toml);
/// Appends one to a page.
std::string sealed_page(const std::string& html);
/// Whether a file is a scenario or a page that still matches its checksum.
bool is_sealed(const std::filesystem::path& file);

/// Seals the pages among the finished results in a folder, and lists all `names` with their checksums in its
/// summary.json.
void seal_results(const std::filesystem::path& folder, std::span<const std::string> names);

/// Tells the results in a folder that are no longer as Talus wrote them.
class EditFinder {
 public:
  /// `summary` is the folder's summary.json, wherever that now is.
  EditFinder(std::filesystem::path folder, const std::filesystem::path& summary);

  bool is_edited(const std::string& name) const;

 private:
  std::filesystem::path folder_;
  std::map<std::string, std::string> checksums_;
  std::filesystem::file_time_type written_;
};

}  // namespace talus
