#include "core/system/process.hpp"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <string_view>

namespace talus {
namespace {

// A signal handler may touch only lock-free atomics.
std::atomic<long> grace_milliseconds = -1;
std::atomic<const char*> words_at_deadline = "";
std::atomic<bool> stop_asked = false;

void on_signal(int signal) {
  const long grace = grace_milliseconds;
  if (signal == SIGALRM) {
    const std::string_view words = words_at_deadline.load();
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, words.data(), words.size());
  }
  if (grace < 0 || signal == SIGALRM) std::_Exit(interrupted_status);
  const itimerval deadline{.it_value = {.tv_sec = grace / 1000, .tv_usec = grace % 1000 * 1000}};
  if (!stop_asked.exchange(true)) setitimer(ITIMER_REAL, &deadline, nullptr);
}

}  // namespace

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

int process_id() {
  return getpid();
}

std::filesystem::path program_folder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

std::optional<std::size_t> terminal_width() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col > 0 ? size.ws_col : 80;
}

std::error_code replace_process(const std::filesystem::path& program, char** arguments) {
  execv(program.c_str(), arguments);
  return {errno, std::generic_category()};
}

const std::atomic<bool>* catch_interruption() {
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) std::signal(signal, on_signal);
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of files is then an error, like a full disk
  return &stop_asked;
}

void defer_interruption(int milliseconds, const char* last_words) {
  words_at_deadline = last_words;
  grace_milliseconds = milliseconds;
}

void ignore_broken_pipes() {
  std::signal(SIGPIPE, SIG_IGN);
}

void forbid_sockets() {
  std::array<sock_filter, 4> steps{{{BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
                                    {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_socket},
                                    {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EACCES},
                                    {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW}}};
  const sock_fprog filter{steps.size(), steps.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0) prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

}  // namespace talus
