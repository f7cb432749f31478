#include "io/text/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <sstream>

#include "core/error.hpp"
#include "io/text/words.hpp"

namespace talus {
namespace {

/// Empty where the bytes are not valid in that encoding.
std::optional<std::string> to_utf8(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) return std::nullopt;
  text.resize(text.size() - out_left);
  return text;
}

/// Without a byte-order mark, UTF-16 shows in the zero bytes of its first two letters.
const char* utf16_encoding(std::string_view bytes) {
  const auto zeros_at = [&](std::size_t first) {
    return bytes.size() >= 4 && bytes[first] == 0 && bytes[first + 2] == 0 && bytes[1 - first] != 0;
  };
  if (bytes.starts_with("\xFF\xFE") || zeros_at(1)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || zeros_at(0)) return "UTF-16BE";
  return nullptr;
}

std::optional<std::string> as_utf8(std::string& bytes) {
  if (const char* encoding = utf16_encoding(bytes)) return to_utf8(bytes, encoding);
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return std::move(bytes);
  if (auto text = to_utf8(bytes, "UTF-8")) return text;
  return to_utf8(bytes, "WINDOWS-1252");
}

void unify_line_breaks(std::string& text) {
  std::size_t kept = 0;
  bool after_return = false;
  for (const char letter : text) {
    if (letter != '\n' || !after_return) text[kept++] = letter == '\r' ? '\n' : letter;
    after_return = letter == '\r';
  }
  text.resize(kept);
}

}  // namespace

void require_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (status.type() == std::filesystem::file_type::not_found) {
    refuse("{}: there is no such file. Check its name and its folder.", path.string());
  }
  if (is_directory(status)) refuse("{}: this is a folder. Name a file in it.", path.string());
  if (!std::ifstream(path)) refuse("{}: the file cannot be read. Check its permissions.", path.string());
}

std::string read_bytes(const std::filesystem::path& path) {
  require_file(path);
  const std::ifstream file(path, std::ios::binary);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

std::string read_text(const std::filesystem::path& path) {
  return decode_text(read_bytes(path), path);
}

std::string decode_text(std::string bytes, const std::filesystem::path& path) {
  std::optional<std::string> text = as_utf8(bytes);
  if (!text || std::ranges::count(*text, '\0') > 0) {
    refuse("{}: this is not a text file, or it is damaged. Save it as plain text in UTF-8.", path.string());
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text->starts_with(byte_order_mark)) text->erase(0, byte_order_mark.size());
  unify_line_breaks(*text);
  return std::move(*text);
}

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

bool Lines::next() {
  if (rest_.empty()) return false;
  line_ = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
  ++number_;
  return true;
}

}  // namespace talus
