#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace talus::test {

/// The ceil(percent n / 100)-th smallest of n values, by sorting and in whole numbers.
inline double sorted_quantile(std::vector<double> values, std::size_t percent) {
  std::ranges::sort(values);
  return values.at(std::max<std::size_t>((percent * values.size() + 99) / 100, 1) - 1);
}

}  // namespace talus::test
