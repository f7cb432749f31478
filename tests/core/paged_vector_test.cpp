#include "core/paged_vector.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <fstream>
#include <numeric>
#include <string>
#include <thread>

namespace talus {
namespace {

/// Of the mapping that begins at this address, how many kB are in memory; -1 if there is none.
long resident_kilobytes(const void* start) {
  std::ifstream mappings("/proc/self/smaps");
  bool is_it = false;
  for (std::string line; std::getline(mappings, line);) {
    is_it = is_it || (line.find("talus-") != std::string::npos &&
                      std::stoull(line, nullptr, 16) == reinterpret_cast<std::uintptr_t>(start));
    if (is_it && line.starts_with("Rss:")) return std::stol(line.substr(4));
  }
  return -1;
}

TEST(PagedVector, KeepsItsValuesThoughItsPagesAreHandedBack) {
  const PagingLimit limit(1'000'000);
  const PagedVector<std::uint64_t> short_one(1000);
  EXPECT_EQ(resident_kilobytes(short_one.data()), -1);

  PagedVector<std::uint64_t> long_one(8'000'000);
  std::iota(long_one.begin(), long_one.end(), 1);
  // The pages go back on another thread, which may take those of a reader under way for a library's. So the
  // array is read again until under 4 MB of its 64 are left.
  long resident = 0;
  for (int look = 0; look == 0 || (look < 500 && resident > 4000); ++look) {
    ASSERT_EQ(std::reduce(long_one.begin(), long_one.end()), 8'000'000ULL * 8'000'001 / 2);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    resident = resident_kilobytes(long_one.data());
  }
  EXPECT_GE(resident, 0);
  EXPECT_LE(resident, 4000);
  EXPECT_EQ(long_one[1234], 1235U);
}

TEST(PagingLimit, TheLeastOfThoseThatLiveHolds) {
  const PagingLimit outer(10'000'000);
  {
    const PagingLimit inner(1'000'000);
    const PagingLimit wider(100'000'000);
    EXPECT_TRUE(is_long_array(1'000'000));
  }
  EXPECT_FALSE(is_long_array(1'000'000));
  EXPECT_TRUE(is_long_array(10'000'000));
}

}  // namespace
}  // namespace talus
