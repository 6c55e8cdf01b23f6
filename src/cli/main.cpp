#include <fmt/core.h>
#include <unistd.h>

#include "cli/console.hpp"
#include "cli/job_file.hpp"
#include "cli/values.hpp"
#include "parallel/threads.hpp"
#include "parallel/world.hpp"

namespace ruleveil::cli {
namespace {

struct CommonSettings {
  std::optional<std::uint64_t> seed;
  bool quiet = false;
};

std::vector<Option> common_options(CommonSettings& settings) {
  const auto threads = [](const std::string& value, const std::string& option) {
    set_thread_count(int(parse_count(value, option, 1, 4096)));
  };
  const auto read_earlier = [](const std::string&, const std::string&) {};
  return grouped("Every command",
                 {{"--threads", "N", "Threads of each rank (default: its share of the cores)", threads},
                  {"--seed", "N", "Seed of searches, never of keys or noise (default 1)", count_into(settings.seed, 0)},
                  {"--config", "JOB.toml", "Take the options not given here from a file", read_earlier},
                  flag("--quiet", "Show no progress and no notes", settings.quiet)});
}

void take_values(const Command& command, GivenValues& given) {
  for (const Option& option : command.options) {
    const std::string name = option.names.substr(option.names.find(',') + 1);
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
  return int(run_world([&](const Communicator& ranks) { return cli::run(ranks, argument_count, arguments); },
                       [](const Error& error) { fmt::print(stderr, "ruleveil: {}\n", error.what()); }));
}
