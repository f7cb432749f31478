#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>
#include <utility>

#include "command_line/messages.hpp"
#include "commands.hpp"
#include "core/system/process.hpp"

namespace talus {
namespace {

constexpr const char* writing = "Writing the results...";
constexpr const char* too_late_to_save =
    "\nInterrupted, with no time to save. The same command with --resume goes on with a run from its last "
    "checkpoint.\n";

std::string time_in_words(double seconds) {
  const auto whole = static_cast<long long>(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string line_for(const Progress& progress, std::uint64_t done_at_start, double seconds) {
  if (progress.done == progress.total) return writing;
  constexpr std::size_t length = 20;
  const auto done = static_cast<double>(progress.done);
  const auto total = static_cast<double>(progress.total);
  const std::string filled(static_cast<std::size_t>(length * done / total), '#');
  std::string line = fmt::format("[{:.<{}}] ", filled, length);
  line += progress.time ? fmt::format("t = {:.4g} s", *progress.time)
                        : fmt::format("{}/{} rocks", progress.done, progress.total);
  if (progress.done == done_at_start) return line;
  const double rate = static_cast<double>(progress.done - done_at_start) / seconds;
  if (!progress.time) line += fmt::format(", {:.0f}/s", rate);
  return line + fmt::format(", {} left", time_in_words((total - done) / rate));
}

/// A line on standard error that is redrawn in place. It shows nothing unless that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted) : enabled_(wanted && terminal_width().has_value()) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(const Progress& progress) {
    if (!enabled_) return;
    const Clock::time_point now = Clock::now();
    // A resumed run first reports 0 while it loads, and then jumps. The rate must not count that jump.
    if (!done_at_start_ || progress.done < *done_at_start_ || *done_at_start_ == 0) {
      done_at_start_ = progress.done;
      started_ = now;
    }
    if (drawn_ && progress.done < progress.total && now - drawn_at_ < std::chrono::milliseconds(100)) return;
    draw(line_for(progress, *done_at_start_, std::chrono::duration<double>(now - started_).count()));
    drawn_at_ = now;
  }

  void draw(const std::string& line) {
    if (!enabled_) return;
    // A line that wraps could not be redrawn.
    fmt::print(stderr, "\r{}\x1b[K", line.substr(0, terminal_width().value_or(80) - 1));
    drawn_ = true;
  }

  /// Frees the line for other text.
  void clear() {
    if (drawn_) std::fputs("\r\x1b[K", stderr);
    drawn_ = false;
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool drawn_ = false;
  std::optional<std::uint64_t> done_at_start_;
  Clock::time_point started_;
  Clock::time_point drawn_at_;
};

}  // namespace

void with_progress(RunOptions options, const Request& request,
                   const std::function<void(const RunOptions&)>& work, bool can_save) {
  ProgressBar bar(!request.quiet && !request.progress_lines);
  std::optional<int> printed;
  options.stop = catch_interruption();
  options.on_progress = [&](const Progress& progress) {
    if (can_save) defer_interruption(time_to_save, too_late_to_save);
    bar.show(progress);
    const auto percent = static_cast<int>(100 * static_cast<double>(progress.done) /
                                          std::max(static_cast<double>(progress.total), 1.0));
    if (request.progress_lines && std::exchange(printed, percent) != percent)
      fmt::print(stderr, "progress: {}%\n", percent);
  };
  options.on_writing = [&](double share) {
    bar.draw(share < 1 ? fmt::format("{} {:.0f}% of the maps", writing, 100 * share) : writing);
  };
  options.on_warning = [&](const std::string& warning) {
    bar.clear();
    print_warning(warning);
  };
  work(options);
}

}  // namespace talus
