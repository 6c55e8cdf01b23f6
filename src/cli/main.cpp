#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "cli/common_options.hpp"
#include "cli/console.hpp"
#include "cli/job_file.hpp"
#include "io/hdf5.hpp"
#include "io/output_lock.hpp"
#include "io/staged_file.hpp"
#include "io/working_file.hpp"
#include "parallel/launcher.hpp"
#include "parallel/memory.hpp"
#include "parallel/world.hpp"
#include "workflow/checkpoint.hpp"

namespace ruleveil::cli {
namespace {

void print_to_standard_output(std::string_view text, bool on_terminal) {
  if (on_terminal) Console::clear_bar();
  if (!has_published()) return print_result(text);
  // The job is done, and the exit status must say so whatever becomes of its summary.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    print_result(text);
  } catch (const Error& error) {
    tell(fmt::format("ruleveil: {}; the outputs are published, and this is the summary:\n{}", error.what(), text));
  }
}

// Commands are made only now, since some of their defaults depend on the rank's share of its node.
ExitStatus run(const Communicator& ranks, int argument_count, const char* const* arguments) {
  CommonSettings settings;
  const std::vector<Command> all = commands_with(settings);
  CommandLine line = parse_command_line(all, argument_count, arguments);
  if (line.command == nullptr) {
    print_result(line.answer);
    return ExitStatus::done;
  }
  ranks.agree([&] {
    if (line.values.contains("config")) add_job_file(line.values["config"].front(), *line.command, all, line.values);
    take_values(*line.command, line.values);
  });
  Progress silence;
  std::optional<Console> console;
  Runtime runtime(ranks, ranks.is_root() && !settings.quiet ? console.emplace() : silence);
  // A launcher hands its ranks a pseudo-terminal even in a batch job, so only a lone process trusts its own.
  const bool on_terminal = !was_launched() && isatty(STDOUT_FILENO) != 0;
  if (launch().kind == Launch::Kind::in_shell_of_step && !on_terminal) {
    runtime.progress.note(
        "Running alone, since a shell started this process; to join the other tasks of srun, start it with `exec`.");
  }
  const LockKeeper locks;
  const auto print = [&](std::string_view text) { print_to_standard_output(text, on_terminal); };
  return line.command->run({runtime, settings.seed, settings.quiet, on_terminal, print});
}

void print_error(const Error& error) { tell(fmt::format("ruleveil: {}\n", error.what())); }

// The help or the version, if that is all that the line asks for.
std::optional<std::string> answer_to(int argument_count, const char* const* arguments) {
  CommonSettings settings;
  try {
    const CommandLine line = parse_command_line(commands_with(settings), argument_count, arguments);
    if (line.command == nullptr) return line.answer;
  } catch (const Error&) {
    // A mistake is told once MPI has started, and so by one rank.
  }
  return std::nullopt;
}

ExitStatus run_program(int argument_count, const char* const* arguments) {
  if (launch().kind != Launch::Kind::alone) {
    if (const std::optional<std::string> answer = answer_to(argument_count, arguments)) {
      if (launch().speaks()) print_result(*answer);
      return ExitStatus::done;
    }
  }
  if (was_launched()) start_hdf5();
  return run_world([&](const Communicator& ranks) { return run(ranks, argument_count, arguments); }, print_error);
}

}  // namespace
}  // namespace ruleveil::cli

int main(int argument_count, char** arguments) {
  using namespace ruleveil;
  reuse_freed_memory();
  listen_for_stop_signal();
  remove_working_files_on_signals();
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then a write error like any other
  try {
    return int(cli::run_program(argument_count, arguments));
  } catch (const std::exception&) {
    const Error error = current_error();
    cli::print_error(error);
    return int(error.status());
  }
}
