#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace talus {

/// Throws the std::runtime_error that tells of a failed write.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, std::string_view cause);

/// A new file, every failure of which throws.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// The file is whole only once this has returned.
  void close();

 private:
  std::filesystem::path path_;
  std::FILE* file_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace talus
