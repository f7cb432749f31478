#pragma once

#include <chrono>
#include <cstdint>

#include "talus/study.hpp"

/// For the modes in which all bodies share one time.
namespace talus {

/// Adds up the time for which it runs.
struct Stopwatch {
  using Clock = std::chrono::steady_clock;

  void start() { started = Clock::now(); }
  /// Returns the seconds since start().
  double stop() {
    const double lap = std::chrono::duration<double>(Clock::now() - started).count();
    seconds += lap;
    return lap;
  }

  double seconds = 0;
  Clock::time_point started;
};

inline Progress progress_at(double time, double duration) {
  constexpr std::uint64_t parts = 1'000'000;
  return {static_cast<std::uint64_t>(time / duration * parts), parts, time};
}

}  // namespace talus
