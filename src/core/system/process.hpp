#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>

namespace talus {

inline constexpr int interrupted_status = 130;

std::optional<std::string> environment_variable(const char* name);
int process_id();
/// The folder of the running program. Empty if it cannot be found.
std::filesystem::path program_folder();
/// In columns; nothing unless standard error is a terminal.
std::optional<std::size_t> terminal_width();
/// Runs another program in place of this one. It returns only if that fails.
std::error_code replace_process(const std::filesystem::path& program, char** arguments);

/// From now on SIGINT and SIGTERM end the program at once. Returns the flag that defer_interruption() uses.
const std::atomic<bool>* catch_interruption();
/// Those signals now set the flag instead, and end the program `milliseconds` later. 0 sets no deadline.
/// If that time runs out, it prints `last_words`, which must last as long as the process.
void defer_interruption(int milliseconds, const char* last_words = "");
/// Writing to a program that has ended is then an error, and does not end this one.
void ignore_broken_pipes();

/// Holds for the calling thread and any that it starts. Where the kernel has no such filters, nothing
/// changes.
void forbid_sockets();

}  // namespace talus
