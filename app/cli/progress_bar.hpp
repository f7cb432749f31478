#pragma once

#include <chrono>

#include "talus/study.hpp"

namespace talus {

/// One line on standard error that is drawn again and again. It shows nothing unless that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// The rate counts from the first call.
  void show(const Progress& progress);
  /// Frees the line for other text.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool drawn_ = false;
  std::optional<std::uint64_t> done_at_start_;
  Clock::time_point started_;
  Clock::time_point drawn_at_;
};

}  // namespace talus
