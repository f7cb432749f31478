#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "formats/mesh/formats.hpp"
#include "formats/text/text_file.hpp"
#include "formats/text/words.hpp"

namespace talus {
namespace {

struct NumberType {
  std::string_view name;
  std::string_view other_name;
  std::size_t bytes = 0;
  double (*decode)(const char*) = nullptr;
};

template <class Number>
constexpr NumberType number_type(std::string_view name, std::string_view other_name) {
  return {name, other_name, sizeof(Number), [](const char* bytes) {
            Number number{};
            std::memcpy(&number, bytes, sizeof number);
            return static_cast<double>(number);
          }};
}

constexpr std::array number_types{
    number_type<std::int8_t>("char", "int8"),    number_type<std::uint8_t>("uchar", "uint8"),
    number_type<std::int16_t>("short", "int16"), number_type<std::uint16_t>("ushort", "uint16"),
    number_type<std::int32_t>("int", "int32"),   number_type<std::uint32_t>("uint", "uint32"),
    number_type<float>("float", "float32"),      number_type<double>("double", "float64")};

struct Property {
  std::string name;
  NumberType type;
  std::optional<NumberType> length;  ///< the type of a list's length; none if this is no list
  bool is_class = false;
};

struct Element {
  std::string name;
  std::int64_t count = 0;
  std::vector<Property> properties;

  bool has(std::string_view property) const {
    return std::ranges::count(properties, property, &Property::name) == 1;
  }
};

class PlyReader {
 public:
  PlyReader(std::string_view content, const std::filesystem::path& path)
      : path_(path), numbers_(path), lines_(content) {}

  MeshFile read() {
    read_header();
    bytes_ = lines_.rest();
    check_elements();
    for (const Element& element : elements_) {
      for (std::int64_t index = 0; index < element.count && !element.properties.empty(); ++index)
        read_record(element, index);
    }
    if (!trimmed(byte_order_ ? bytes_ : lines_.rest()).empty())
      fail("there is more data than the header declares");
    if (single_precision_) check_single_precision(mesh_, path_);
    for (std::vector<std::uint32_t>& face : faces_) add_face(mesh_, std::move(face), path_);
    return {.mesh = std::move(mesh_), .classes = std::move(classes_)};
  }

 private:
  [[noreturn]] void fail(std::string_view fault) const {
    const bool in_binary = byte_order_ && bytes_.data() != nullptr;
    refuse("{}{}: {}. Copy or export the file again.", path_.string(),
           in_binary ? "" : fmt::format(":{}", lines_.number()), fault);
  }

  void read_header() {
    if (!lines_.next()) return;
    if (lower_case(trimmed(lines_.line())) != "ply") fail("a PLY file starts with \"ply\"");
    while (lines_.next()) {
      const std::string line = lower_case(lines_.line());
      std::string_view rest = line;
      const std::string_view keyword = take_word(rest);
      if (keyword == "end_header") return;
      if (keyword == "format") read_format(take_word(rest));
      if (keyword == "element") declare_element(rest);
      if (keyword == "property") declare_property(rest);
    }
    fail("the header has no \"end_header\"");
  }

  /// Checks the header's counts before memory is set aside for them. Each record takes at least one byte.
  void check_elements() const {
    for (const Element& element : elements_) {
      if (element.name == "vertex" && !(element.has("x") && element.has("y") && element.has("z")))
        fail("the vertices lack x, y or z");
      if (!element.properties.empty() && std::cmp_greater(element.count, bytes_.size())) {
        fail(fmt::format("the header declares {} of \"{}\", but the file ends after {} more bytes",
                         element.count, excerpt(element.name), bytes_.size()));
      }
      check_mesh_size(path_, element.name == "vertex" ? element.count : 0,
                      element.name == "face" ? element.count : 0);
    }
  }

  void read_format(std::string_view format) {
    if (format == "binary_little_endian") byte_order_ = std::endian::little;
    if (format == "binary_big_endian") byte_order_ = std::endian::big;
    if (!byte_order_ && format != "ascii") fail(fmt::format("the format \"{}\" is unknown", excerpt(format)));
  }

  void declare_element(std::string_view rest) {
    const std::string_view name = take_word(rest);
    const std::int64_t count = parse_integer(take_word(rest)).value_or(-1);
    if (count < 0) fail("an element needs a name and a count");
    if (name == "vertex") vertex_count_ += static_cast<double>(count);
    elements_.push_back({std::string(name), count});
  }

  void declare_property(std::string_view rest) {
    if (elements_.empty()) fail("a property comes before any element");
    Property property;
    std::string_view type = take_word(rest);
    if (type == "list") {
      property.length = type_named(take_word(rest));
      type = take_word(rest);
    }
    property.type = type_named(type);
    property.name = take_word(rest);
    property.is_class = !property.length && names_scan_classes(lower_case(property.name));
    if (property.name == "vertex_index") property.name = "vertex_indices";
    if (property.name == "x" && property.type.name == "float" && byte_order_) single_precision_ = true;
    elements_.back().properties.push_back(property);
  }

  NumberType type_named(std::string_view name) const {
    for (const NumberType& type : number_types) {
      if (name == type.name || name == type.other_name) return type;
    }
    fail(fmt::format("the type \"{}\" is unknown", excerpt(name)));
  }

  void read_record(const Element& element, std::int64_t index) {
    const bool is_vertex = element.name == "vertex";
    const bool is_face = element.name == "face";
    if (index == 0 && is_face && !element.has("vertex_indices")) fail("the faces lack vertex_indices");
    if (!start_record()) {
      fail(fmt::format("the header declares {} of \"{}\", but the file ends after {}", element.count,
                       excerpt(element.name), index));
    }
    Vec3 point = Vec3::Zero();
    for (const Property& property : element.properties) {
      if (is_face && property.name == "vertex_indices") {
        read_face(property);
      } else if (is_vertex && (property.name == "x" || property.name == "y" || property.name == "z")) {
        point[property.name[0] - 'x'] = number(property.type);
      } else if (is_vertex && property.is_class) {
        classes_.resize(mesh_.vertices.size() + 1);
        const double code = number(property.type);
        classes_.back() = code >= 0 && code < 256 ? static_cast<std::uint8_t>(code) : 0;
      } else {
        for (std::uint32_t left = length_of(property); left > 0; --left) take(property.type);
      }
    }
    if (!trimmed(words_).empty()) fail("the line has more values than the header declares");
    if (is_vertex) mesh_.vertices.push_back(point);
  }

  void read_face(const Property& property) {
    std::vector<std::uint32_t>& face = faces_.emplace_back();
    for (std::uint32_t left = length_of(property); left > 0; --left)
      face.push_back(whole_number(property.type, vertex_count_, "a vertex"));
    if (face.size() < 3) fail("a face needs three vertices or more");
  }

  bool start_record() {
    if (byte_order_) return !bytes_.empty();
    words_ = {};
    while (words_.empty() && lines_.next()) words_ = trimmed(lines_.line());
    return !words_.empty();
  }

  /// Takes the next value: its word in an ASCII file, or its bytes in a binary one.
  std::string_view take(const NumberType& type) {
    if (!byte_order_) {
      const std::string_view word = take_word(words_);
      if (word.empty()) fail("the line has fewer values than the header declares");
      return word;
    }
    if (bytes_.size() < type.bytes) fail("the file is cut short");
    const std::string_view bytes = bytes_.substr(0, type.bytes);
    bytes_.remove_prefix(type.bytes);
    return bytes;
  }

  double number(const NumberType& type) {
    if (!byte_order_) return numbers_.number(take(type), lines_.number());
    std::string bytes(take(type));
    if (byte_order_ != std::endian::native) std::ranges::reverse(bytes);
    return type.decode(bytes.data());
  }

  std::uint32_t whole_number(const NumberType& type, double limit, std::string_view meaning) {
    const double value = number(type);
    if (value != std::floor(value) || value < 0 || value >= std::min(limit, 0x1p32))
      fail(fmt::format("{} is not {}", value, meaning));
    return static_cast<std::uint32_t>(value);
  }

  std::uint32_t length_of(const Property& property) {
    return property.length ? whole_number(*property.length, 0x1p32, "the length of a list") : 1;
  }

  std::filesystem::path path_;
  NumberReader numbers_;
  Lines lines_;
  std::optional<std::endian> byte_order_;  ///< none in an ASCII file
  std::string_view bytes_;                 ///< what is left of a binary file
  std::string_view words_;                 ///< what is left of an ASCII file's line
  std::vector<Element> elements_;
  double vertex_count_ = 0;
  bool single_precision_ = false;
  Mesh mesh_;
  std::vector<std::uint8_t> classes_;
  std::vector<std::vector<std::uint32_t>> faces_;
};

}  // namespace

MeshFile read_ply(const std::filesystem::path& path) {
  std::string content = read_bytes(path);
  const std::string header = lower_case(std::string_view(content).substr(0, content.find("end_header")));
  if (header.find("format binary") == std::string::npos) content = decode_text(std::move(content), path);
  return PlyReader(content, path).read();
}

}  // namespace talus
