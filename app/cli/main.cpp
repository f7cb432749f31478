#include <iostream>
#include <thread>

#include "command_line/messages.hpp"
#include "commands.hpp"
#include "core/system/process.hpp"
#include "mpi_link.hpp"

namespace talus {
namespace {

/// The viewer is a program of its own, so that this one needs no OpenGL. It gets the same arguments.
[[noreturn]] void start_viewer(char** words) {
  const std::filesystem::path program = program_folder() / "talus-view";
  const std::error_code error = replace_process(program, words);
  throw std::runtime_error(
      fmt::format("cannot start {}: {}. Build Talus with the viewer; scripts/setup installs what it needs.",
                  program.string(), error.message()));
}

int run_cli(int count, char** words) try {
  Request request;
  if (const std::optional<int> status = parse_command_line(count, words, request)) return *status;
  const std::string& command = request.command;
  if (command == "run") (request.sweeps.empty() ? run_command : sweep_command)(request);
  if (command == "merge") merge_command(request);
  // Under mpirun, any other command is done once.
  if (repeats_first(words[0])) return 0;
  if (command == "calibrate") calibrate_command(request);
  if (command == "compare") compare_command(request);
  if (command == "rerun") rerun_command(request);
  if (command == "import") import_command(request);
  if (command == "check") std::cout << check(scenario_from(request.scenario), print_warning, request.page);
  if (command == "rock") rock_command(request.rock);
  if (command == "keys") keys_command(request.operands[0], request.keys_as_json);
  if (command == "view" || command == "render") start_viewer(words);
  return 0;
} catch (const InputError&) {
  // The first process has the same error. The others wait, so that mpirun does not end it before it has
  // printed that.
  if (is_follower()) std::this_thread::sleep_for(std::chrono::seconds(10));
  throw;
}

}  // namespace
}  // namespace talus

int main(int count, char** words) {
  return talus::report_errors([&] { return talus::run_cli(count, words); },
                              "Interrupted. The same command with --resume goes on with a run from here.",
                              "Use a smaller terrain or fewer balls, or keep fewer trajectories.");
}
