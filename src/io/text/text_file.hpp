#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace talus {

/// Refuses a path that is missing, a folder or unreadable.
void require_file(const std::filesystem::path& path);

/// The file as it is.
std::string read_bytes(const std::filesystem::path& path);

/// The file as UTF-8 with "\n" between lines, whether it was saved with a byte-order mark, as UTF-16 or
/// Windows-1252, or with CRLF or CR. A binary file is refused.
std::string read_text(const std::filesystem::path& path);

/// What `read_text` does to bytes that are in memory already. `path` names them in a message.
std::string decode_text(std::string bytes, const std::filesystem::path& path);

/// In lower case and with its dot, such as ".asc".
std::string extension_of(const std::filesystem::path& path);

/// Steps through a text, which must outlive it: `for (Lines lines(text); lines.next();) use(lines.line());`
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// False once there are no more.
  bool next();
  /// Without its line break.
  std::string_view line() const { return line_; }
  /// From 1.
  std::size_t number() const { return number_; }
  /// All that follows the current line.
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::string_view line_;
  std::size_t number_ = 0;
};

}  // namespace talus
