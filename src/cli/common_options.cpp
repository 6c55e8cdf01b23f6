#include "cli/common_options.hpp"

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

}  // namespace ruleveil::cli
