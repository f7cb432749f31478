#include "interruption.hpp"

#include <sys/time.h>

#include <csignal>
#include <cstdlib>

namespace talus {
namespace {

constexpr itimerval time_to_save{.it_value = {.tv_sec = 1, .tv_usec = 700'000}};

std::atomic<bool> is_deferred{false};
std::atomic<bool> stop_asked{false};

void on_signal(int signal) {
  if (!is_deferred || signal == SIGALRM) std::_Exit(interrupted_status);
  if (!stop_asked.exchange(true)) setitimer(ITIMER_REAL, &time_to_save, nullptr);
}

}  // namespace

const std::atomic<bool>* catch_interruption() {
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) std::signal(signal, on_signal);
  // A limit on the size of files is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  return &stop_asked;
}

void defer_interruption() {
  is_deferred = true;
}

}  // namespace talus
