#include "core/system/process.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <csignal>
#include <thread>

namespace talus {
namespace {

TEST(Interruption, ThatIsNotHeededInTimeEndsTheProcessWithItsLastWords) {
  const auto stay_busy = [] {
    catch_interruption();
    defer_interruption(10, "too late");
    if (std::raise(SIGINT) == 0) std::this_thread::sleep_for(std::chrono::seconds(60));
  };
  EXPECT_EXIT(stay_busy(), testing::ExitedWithCode(interrupted_status), "too late");
}

}  // namespace
}  // namespace talus
