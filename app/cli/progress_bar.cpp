#include "progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <string>

namespace talus {
namespace {

std::string time_in_words(double seconds) {
  const auto whole = static_cast<long long>(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string line_for(const Progress& progress, std::uint64_t done_at_start, double seconds) {
  if (progress.done == progress.total) return "Writing the results...";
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

/// A line that wraps cannot be drawn over.
std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressBar::ProgressBar(bool wanted) : enabled_(wanted && isatty(STDERR_FILENO) == 1) {}

void ProgressBar::show(const Progress& progress) {
  if (!enabled_) return;
  const Clock::time_point now = Clock::now();
  // A resumed run starts in its middle, after a report of nothing done while it loads.
  if (!done_at_start_ || progress.done < *done_at_start_ || *done_at_start_ == 0) {
    done_at_start_ = progress.done;
    started_ = now;
  }
  if (drawn_ && progress.done < progress.total && now - drawn_at_ < std::chrono::milliseconds(100)) return;
  const std::string line =
      line_for(progress, *done_at_start_, std::chrono::duration<double>(now - started_).count());
  fmt::print(stderr, "\r{}\x1b[K", line.substr(0, terminal_width() - 1));
  drawn_ = true;
  drawn_at_ = now;
}

void ProgressBar::clear() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
  drawn_ = false;
}

}  // namespace talus
