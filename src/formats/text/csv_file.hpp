#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <variant>

#include "core/system/output_file.hpp"

namespace talus {

/// A user's text as a CSV field: quoted where it must be, and behind an apostrophe if a spreadsheet would
/// take it for a formula.
std::string csv_text(std::string_view text);

/// Writes a CSV file whose numbers read back exactly. NaN is an empty field. Text is written as it is given,
/// so a user's text must come from csv_text().
class CsvFile {
 public:
  CsvFile(const std::filesystem::path& path, std::string_view header);

  template <class... Fields>
  void add_row(const Fields&... fields) {
    (add(fields), ...);
    row_[row_.size() - 1] = '\n';
    file_.write({row_.data(), row_.size()});
    row_.clear();
  }
  void close() { file_.close(); }
  void serialize(auto& archive) { archive(file_); }

 private:
  void add(double number);
  void add(std::uint64_t number);
  void add(const char* field);
  void add(const std::string& field) { add(field.c_str()); }
  template <class... Kinds>
  void add(const std::variant<Kinds...>& field) {
    std::visit([this](const auto& value) { add(value); }, field);
  }
  /// A vector or a list fills a column for each of its elements.
  template <class List>
    requires std::is_class_v<List>
  void add(const List& fields) {
    for (const auto& field : fields) add(field);
  }

  OutputFile file_;
  fmt::memory_buffer row_;
};

}  // namespace talus
