#include "formats/binary/block_file.hpp"

#include <algorithm>
#include <bit>
#include <fstream>

#include "core/error.hpp"
#include "core/system/files.hpp"
#include "formats/binary/sha256.hpp"
#include "formats/text/text_file.hpp"

namespace talus {
namespace {

static_assert(std::endian::native == std::endian::little, "the headers hold numbers as the CPU does");

constexpr std::size_t longest_block = std::size_t{1} << 16U;

struct FileHeader {
  std::array<char, 12> signature{"Talus state"};
  std::uint32_t format = block_file_format;
};

struct BlockHeader {
  std::uint32_t length = 0;
  std::array<unsigned char, 12> checksum{};  ///< the start of the block's SHA-256

  bool operator==(const BlockHeader&) const = default;
};

BlockHeader header_of(std::string_view block) {
  BlockHeader header{static_cast<std::uint32_t>(block.size())};
  std::copy_n(sha256_of(block).begin(), header.checksum.size(), header.checksum.begin());
  return header;
}

void write_header(OutputFile& file, const auto& header) {
  file.write({reinterpret_cast<const char*>(&header), sizeof header});
}

bool read_header(std::ifstream& file, auto& header) {
  return file.read(reinterpret_cast<char*>(&header), sizeof header).good();
}

}  // namespace

BlockWriter::BlockWriter(const std::filesystem::path& path, std::uint64_t length)
    : file_(path), block_(longest_block, '\0') {
  setp(block_.data(), block_.data() + block_.size());
  if (length > 0) {
    file_.go_on_from(length);
  } else {
    write_header(file_, FileHeader{});
  }
}

BlockWriter::int_type BlockWriter::overflow(int_type byte) {
  end_block();
  return sputc(traits_type::to_char_type(byte));
}

void BlockWriter::end_block() {
  const std::string_view filled(pbase(), pptr());
  if (filled.empty()) return;
  write_header(file_, header_of(filled));
  file_.write(filled);
  setp(pbase(), epptr());
}

std::uint64_t BlockWriter::settle() {
  end_block();
  return file_.settle();
}

void BlockWriter::close() {
  end_block();
  file_.close();
}

BlockReader::BlockReader(std::filesystem::path path) : path_(std::move(path)), offset_(sizeof(FileHeader)) {
  require_file(path_);
  std::ifstream file(path_, std::ios::binary);
  FileHeader header;
  if (!read_header(file, header) || header.signature != FileHeader{}.signature || header.format == 0) {
    refuse("{}: this file is damaged, or was not written by Talus.", path_.string());
  }
  if (header.format > block_file_format) {
    refuse("{}: this file has format {}, and this version of Talus reads formats up to {}. Update Talus.",
           path_.string(), header.format, block_file_format);
  }
  format_ = header.format;
}

void refuse_damaged_file(const std::filesystem::path& path) {
  refuse("{}: this file is damaged or cut short. Copy it again, or repeat its run with `force`.",
         path.string());
}

BlockReader::int_type BlockReader::underflow() {
  std::ifstream file(path_, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset_));
  BlockHeader header;
  if (!read_header(file, header) || header.length == 0 || header.length > longest_block) refuse_as_damaged();
  block_.resize(header.length);
  if (!file.read(block_.data(), std::ssize(block_)) || header != header_of(block_)) refuse_as_damaged();
  offset_ += sizeof header + block_.size();
  setg(block_.data(), block_.data(), block_.data() + block_.size());
  return traits_type::to_int_type(block_.front());
}

void write_whole(const std::filesystem::path& path, const std::function<void(BlockWriter&)>& write) {
  const std::filesystem::path draft = path.string() + ".draft";
  replace_by_draft(path, draft, [&] {
    BlockWriter writer(draft);
    write(writer);
    writer.close();
  });
}

}  // namespace talus
