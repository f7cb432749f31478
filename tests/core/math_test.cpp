#include "core/math.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/random.hpp"

namespace talus {
namespace {

TEST(PortableMath, AgreesWithTheCLibraryToTheLastDigits) {
  RandomStream random(1, 0, Draw::place);
  for (int i = 0; i < 2000; ++i) {
    const double x = random.uniform(-30, 30);
    const double positive = std::exp(x);
    EXPECT_DOUBLE_EQ(portable::sin(x), std::sin(x));
    EXPECT_DOUBLE_EQ(portable::cos(x), std::cos(x));
    EXPECT_DOUBLE_EQ(portable::tan(x), std::tan(x));
    EXPECT_DOUBLE_EQ(portable::atan(x), std::atan(x));
    EXPECT_DOUBLE_EQ(portable::exp(x), positive);
    EXPECT_DOUBLE_EQ(portable::log(positive), std::log(positive));
    EXPECT_DOUBLE_EQ(portable::pow(positive, x / 10), std::pow(positive, x / 10));
    EXPECT_DOUBLE_EQ(portable::cbrt(positive), std::cbrt(positive));
  }
}

TEST(PortableMath, IsExactWhereCallersRelyOnIt) {
  EXPECT_EQ(portable::cbrt(1), 1);
  EXPECT_EQ(portable::cbrt(8), 2);
  EXPECT_EQ(portable::tan(0), 0);
  EXPECT_EQ(portable::cos(0), 1);
  EXPECT_EQ(portable::exp(0), 1);
  EXPECT_EQ(portable::exp(-infinity), 0);
  EXPECT_EQ(portable::log(0), -infinity);
}

}  // namespace
}  // namespace talus
