#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "talus/tools.hpp"

namespace talus {

/// The runs of a sweep: every combination of its keys' values, with the last key changing fastest.
class SweepGrid {
 public:
  /// Refuses a key or a value that is there twice, and too many runs.
  explicit SweepGrid(std::vector<SweptKey> keys);

  const std::vector<SweptKey>& keys() const { return keys_; }
  std::vector<std::string> subjects() const;
  std::size_t runs() const { return runs_; }

  /// Where the run's value of each key is among that key's labels.
  std::vector<std::size_t> positions(std::size_t run) const;
  /// The run that differs from this one only by having the first value of `key`.
  std::size_t with_first_value(std::size_t run, std::size_t key) const;
  /// The run's label for each key.
  std::vector<std::string> labels(std::size_t run) const;
  /// Those labels, joined, for each run.
  std::vector<std::string> names(std::string_view separator = ", ") const;
  /// Such as "barrier.0.height = 3 and barrier.0.capacity = 500".
  std::string describe(const std::vector<std::size_t>& positions) const;

 private:
  /// How many runs pass before the key takes its next value.
  std::size_t stride(std::size_t key) const;

  std::vector<SweptKey> keys_;
  std::size_t runs_ = 0;
};

}  // namespace talus
