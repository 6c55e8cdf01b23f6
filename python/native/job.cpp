#include "job.hpp"

#include <algorithm>
#include <utility>

#include "cli/common_options.hpp"
#include "cli/job_file.hpp"
#include "io/output_lock.hpp"
#include "parallel/interruption.hpp"
#include "parallel/node.hpp"
#include "parallel/world.hpp"

namespace ruleveil::python {
namespace {

// The commands keep references into the settings.
struct Commands {
  cli::CommonSettings settings;
  std::vector<cli::Command> all = cli::commands_with(settings);

  const cli::Command& named(const std::string& name) const {
    const auto command = std::ranges::find(all, name, &cli::Command::name);
    if (command == all.end()) throw input_error("there is no command " + name);
    return *command;
  }
};

}  // namespace

std::map<std::string, OptionForm> options_of(const std::string& command) {
  const Commands commands;
  std::map<std::string, OptionForm> forms;
  for (const cli::Option& option : commands.named(command).options)
    forms[key_of(option)] = {option.value_name, option.values == cli::Values::none, option.values == cli::Values::many};
  return forms;
}

cli::GivenValues with_job_file(const std::string& command, cli::GivenValues values) {
  const Commands commands;
  const auto paths = values.extract("config");
  cli::add_job_file(paths.mapped().at(0), commands.named(command), commands.all, values);
  return values;
}

std::mutex& process_mutex() {
  static std::mutex mutex;
  return mutex;
}

std::string Job::run(const Communicator& ranks, const std::string& command, cli::GivenValues values, bool on_terminal) {
  const std::lock_guard guard(process_mutex());
  const Interruptible interruptible(is_interrupted_, ranks.size());
  share_node(ranks);  // first, since some defaults of the commands depend on it
  Commands commands;
  const cli::Command& chosen = commands.named(command);
  ranks.agree([&] { take_values(chosen, values); });
  Runtime runtime(ranks, *this);
  const LockKeeper locks;
  std::string printed;
  on_terminal = on_terminal && !was_launched();  // a launcher hands its ranks a pseudo-terminal even in a batch job
  // The status is dropped: a report says whether its release is sound.
  chosen.run({runtime, commands.settings.seed, commands.settings.quiet, on_terminal,
              [&](std::string_view text) { printed += text; }});
  return printed;
}

News Job::take_news() {
  const std::lock_guard guard(news_mutex_);
  return {news_.phase, news_.share_done, std::exchange(news_.notes, {})};
}

void Job::begin(std::string_view phase) {
  const std::lock_guard guard(news_mutex_);
  news_.phase = phase;
  news_.share_done.reset();
}

void Job::advance(Count done, Count total) {
  stop_if_interrupted();
  const std::lock_guard guard(news_mutex_);
  news_.share_done = total > 0 ? std::clamp(double(done) / double(total), 0.0, 1.0) : 0;
}

void Job::note(std::string_view text) {
  const std::lock_guard guard(news_mutex_);
  news_.notes.emplace_back(text);
}

}  // namespace ruleveil::python
