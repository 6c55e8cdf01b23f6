#include "cli/common_options.hpp"

#include <fmt/core.h>

#include "cli/values.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::cli {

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
    const std::string name = option.long_name();
    const std::vector<std::string>& values = given[key_of(option)];
    if (option.required && values.empty()) {
      throw input_error(fmt::format("{} needs {}; for example:\n  {}", command.name, name, command.example));
    }
    if (option.values == Values::one && values.size() > 1) throw input_error(name + " is given more than once");
    for (const std::string& value : values) option.take(value, name);
  }
}

std::vector<Command> commands_with(CommonSettings& settings) {
  std::vector<Command> all = commands();
  for (Command& command : all) command.add(common_options(settings));
  return all;
}

}  // namespace ruleveil::cli
