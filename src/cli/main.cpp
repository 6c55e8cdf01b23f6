#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "cli/common_options.hpp"
#include "cli/console.hpp"
#include "cli/job_file.hpp"
#include "io/hdf5.hpp"
#include "parallel/world.hpp"
#include "workflow/checkpoint.hpp"

namespace ruleveil::cli {
namespace {

void take_values(const Command& command, GivenValues& given) {
  for (const Option& option : command.options) {
    const std::string name = option.long_name();
    const std::vector<std::string>& values = given[key_of(option)];
    if (option.required && values.empty()) {
      throw input_error(fmt::format("{} needs {}; for example:\n  {}", command.name, name, command.example));
    }
    if (option.values == Values::one && values.size() > 1) throw input_error(name + " is given more than once");
    for (const std::string& value : values) option.take(value, name);
  }
}

ExitStatus run(const Communicator& ranks, int argument_count, const char* const* arguments) {
  CommonSettings settings;
  std::vector<Command> all = commands();
  for (Command& command : all) command.add(common_options(settings));
  CommandLine line = parse_command_line(all, argument_count, arguments);
  if (line.command == nullptr) {
    if (ranks.is_root()) fmt::print("{}", line.answer);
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
  return line.command->run({runtime, settings.seed, settings.quiet, on_terminal});
}

}  // namespace
}  // namespace ruleveil::cli

int main(int argument_count, char** arguments) {
  using namespace ruleveil;
  listen_for_stop_signal();
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then a write error like any other
  if (was_launched()) start_hdf5();
  return int(run_world([&](const Communicator& ranks) { return cli::run(ranks, argument_count, arguments); },
                       [](const Error& error) { fmt::print(stderr, "ruleveil: {}\n", error.what()); }));
}
