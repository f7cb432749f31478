#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace talus::test {

/// Real terrains and rocks belong to others, so they lie outside the project: in TALUS_DATA, or beside it.
inline std::filesystem::path data_folder() {
  const char* chosen = std::getenv("TALUS_DATA");
  return chosen != nullptr ? std::filesystem::path(chosen)
                           : std::filesystem::path(TALUS_SOURCE_DIR).parent_path() / "shared" / "data";
}

#define TALUS_NEEDS_DATA()                                    \
  if (!std::filesystem::exists(::talus::test::data_folder())) \
  GTEST_SKIP() << "the real data is not in " << ::talus::test::data_folder()

inline std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

/// A folder that exists for the length of one test.
class Scratch {
 public:
  Scratch() {
    std::string name = (std::filesystem::temp_directory_path() / "talus-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  std::filesystem::path write(std::string_view name, std::string_view content) const {
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace talus::test
