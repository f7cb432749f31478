#include "io/results/output_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace talus {
namespace {

[[noreturn]] void fail_with_errno(const std::filesystem::path& path) {
  fail_to_write(path, std::generic_category().message(errno));
}

}  // namespace

void fail_to_write(const std::filesystem::path& path, std::string_view cause) {
  throw std::runtime_error(
      fmt::format("{}: cannot be written: {}. Check the free space on that disk.", path.string(), cause));
}

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "wb")) {
  if (file_ == nullptr) fail_with_errno(path_);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail_with_errno(path_);
}

void OutputFile::close() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail_with_errno(path_);
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.close();
}

}  // namespace talus
