#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace talus {

/// Saves state or loads it, through one function that serves both ways:
///
///     void Rock::archive(Archive& archive) { archive(position, contacts); }
///
/// It takes whatever has such a function, the standard containers, and plain structs without pointers, which
/// go as their bytes. What is archived is a stored format: to change it, raise `archive_format` and go on
/// reading the earlier one.
class Archive {
 public:
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  virtual ~Archive() = default;

  bool is_loading() const { return is_loading_; }

  template <class... Values>
  void operator()(Values&... values) {
    (one(values), ...);
  }

  /// Saves a count, or returns the one that was saved.
  std::size_t count(std::size_t present) {
    std::uint64_t stored = present;
    one(stored);
    return stored;
  }
  /// The count of elements that follow, each of at least a byte. Room may be made for them at once.
  std::size_t length(std::size_t present) {
    const std::size_t elements = count(present);
    check_length(elements);
    return elements;
  }

 protected:
  explicit Archive(bool is_loading) : is_loading_(is_loading) {}
  virtual void transfer(void* bytes, std::size_t size) = 0;
  virtual void check_length(std::size_t /*elements*/) const {}

 private:
  template <class Value>
  static constexpr bool has_function = requires(Value& value, Archive& archive) { value.archive(archive); };
  template <class Value>
  static constexpr bool is_plain =
      std::is_trivially_destructible_v<Value> && !std::is_pointer_v<Value> && !has_function<Value>;

  template <class Value>
  void one(Value& value) {
    if constexpr (has_function<Value>) {
      value.archive(*this);
    } else if constexpr (requires { value.has_value(); }) {
      if (count(value.has_value() ? 1 : 0) == 0) {
        value.reset();
      } else {
        one(value ? *value : value.emplace());
      }
    } else if constexpr (requires { value.first, value.second; } && !is_plain<Value>) {
      (*this)(value.first, value.second);
    } else if constexpr (requires { typename Value::mapped_type; }) {
      entries(value);
    } else if constexpr (requires { value.clear(), value.resize(0); }) {
      value.resize(length(value.size()));
      elements(value);
    } else if constexpr (requires { std::tuple_size<Value>::value, value.data(); }) {
      elements(value);
    } else {
      static_assert(is_plain<Value>, "this type needs a member function archive(Archive&)");
      transfer(&value, sizeof(Value));
    }
  }

  template <class List>
  void elements(List& list) {
    using Element = typename List::value_type;
    if constexpr (is_plain<Element> && requires { list.data(); }) {
      if (!list.empty()) transfer(list.data(), list.size() * sizeof(Element));
    } else {
      for (Element& element : list) one(element);
    }
  }

  template <class Map>
  void entries(Map& map) {
    const std::size_t size = count(map.size());
    if (is_loading_) map.clear();
    auto entry = map.begin();
    for (std::size_t i = 0; i < size; ++i) {
      typename Map::key_type key = is_loading_ ? typename Map::key_type{} : (entry++)->first;
      one(key);
      one(map[key]);
    }
  }

  bool is_loading_;
};

/// The version of all that goes through an Archive: checkpoints and shards.
inline constexpr std::uint32_t archive_format = 1;

class MemorySaver : public Archive {
 public:
  MemorySaver() : Archive(false) {}
  std::string take() { return std::exchange(bytes_, {}); }

 private:
  void transfer(void* bytes, std::size_t size) override { bytes_.append(static_cast<char*>(bytes), size); }

  std::string bytes_;
};

class MemoryLoader : public Archive {
 public:
  /// The bytes must outlive it.
  explicit MemoryLoader(std::string_view bytes) : Archive(true), rest_(bytes) {}

 private:
  void transfer(void* bytes, std::size_t size) override {
    if (rest_.copy(static_cast<char*>(bytes), size) < size)
      throw std::runtime_error("a saved state ends early");
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
};

}  // namespace talus
