#include "cli/parser.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>
#include <sstream>

namespace ruleveil::cli {
namespace {

CLI::App* add_command(CLI::App& program, const Command& command) {
  CLI::App* parent = &program;
  std::string name = command.name;
  if (const auto space = name.find(' '); space != std::string::npos) {
    const std::string family = name.substr(0, space);
    name = name.substr(space + 1);
    const auto known = program.get_subcommands([&](const CLI::App* other) { return other->get_name() == family; });
    parent = known.empty()
                 ? program.add_subcommand(family, command.summary + "; related commands")->require_subcommand(1)
                 : known.front();
  }
  return parent->add_subcommand(name, command.summary)->footer("Example:\n  " + command.example);
}

bool may_be_named(const Command& command, std::span<const char* const> arguments) {
  const std::string last_word = command.name.substr(command.name.find(' ') + 1);
  return std::ranges::find(arguments, last_word) != arguments.end();
}

// The help of `hide` is long, so it starts with the few options that most people need, and ends with the published
// methods. Groups appear in the order of their first options.
std::vector<Option> in_order_of_help(const Command& command) {
  if (command.name != "hide") return command.options;
  const std::vector<std::string> first = {
      "DATA", "--rules", "--min-support", "--min-confidence", "--output", "--report", "--layout", "--erase", "--keep"};
  const std::vector<std::string> last = {"--method", "--set", "--literal"};
  const auto place_of = [&](const Option& option) {
    const auto among_first = std::ranges::find(first, option.long_name()) - first.begin();
    return std::pair(std::ranges::count(last, option.long_name()) > 0, among_first);
  };
  std::vector<Option> options = command.options;
  std::ranges::stable_sort(options, {}, place_of);
  const std::string main_group = Option().group;
  for (Option& option : options) {
    if (place_of(option).first) {
      option.group = "Published methods, for studies";
    } else if (place_of(option).second < std::ssize(first)) {
      option.group = main_group;
    } else if (option.group == main_group) {
      option.group = "Secrets and reports";
    }
  }
  return options;
}

// Nothing is required here, because a job file may still supply it.
CLI::Option* add_option(CLI::App& app, const Option& option) {
  const std::string help = option.help + (option.required ? " (required)" : "");
  if (option.values == Values::none)
    return app.add_flag(option.names, help)->disable_flag_override()->group(option.group);
  CLI::Option* added = app.add_option(option.names, CLI::callback_t{}, help);
  added->type_name(option.value_name)->group(option.group);
  if (option.values == Values::many) added->take_all();
  if (option.values == Values::many && !option.names.starts_with('-')) added->expected(1, -1)->allow_extra_args();
  return added;
}

}  // namespace

std::string key_of(const Option& option) {
  const auto dashes = option.names.find("--");
  if (dashes != std::string::npos) return option.names.substr(dashes + 2);
  return CLI::detail::to_lower(option.names.substr(option.names.starts_with('-') ? 1 : 0));
}

CommandLine parse_command_line(const std::vector<Command>& commands, int argument_count, const char* const* arguments) {
  CLI::App program("Hides sensitive association rules in a transaction database, and proves it.", "ruleveil");
  program.set_version_flag("--version", "ruleveil " RULEVEIL_VERSION);
  program.require_subcommand(0, 1);
  program.footer("Run `ruleveil COMMAND --help` for a command's options and an example.");
  program.get_formatter()->column_width(32);
  std::map<const Command*, CLI::App*> apps;
  std::map<std::pair<const Command*, std::string>, CLI::Option*> options;
  for (const Command& command : commands) {
    apps[&command] = add_command(program, command);
    // Adding the options of every command would slow every start.
    if (!may_be_named(command, std::span(arguments, argument_count))) continue;
    for (const Option& option : in_order_of_help(command))
      options[{&command, option.names}] = add_option(*apps[&command], option);
  }
  try {
    program.parse(argument_count, arguments);
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    program.exit(request, answer);
    return {.answer = answer.str()};
  } catch (const CLI::ParseError& error) {
    throw input_error(fmt::format("{}; see --help", error.what()));
  }
  for (const auto& [command, app] : apps) {
    if (!app->parsed()) continue;
    CommandLine line{command};
    for (const Option& option : command->options) {
      const CLI::Option* parsed = options[{command, option.names}];
      if (!parsed->empty()) line.values[key_of(option)] = parsed->results();
    }
    return line;
  }
  throw input_error("name a command\n\n" + program.help());
}

}  // namespace ruleveil::cli
