// Run by the build: writes the manual page and the bash completion from the table of commands.
#include <fmt/core.h>

#include <fstream>
#include <map>

#include "cli/common_options.hpp"

namespace ruleveil::cli {
namespace {

bool is_named(const Option& option) { return option.names.starts_with('-'); }

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    const std::map<char, std::string> special = {{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'\n', "\n\\&"}};
    escaped += special.contains(letter) ? special.at(letter) : std::string(1, letter);
  }
  return escaped;
}

std::string option_list(const std::vector<Option>& options) {
  std::string list;
  for (const Option& option : options) {
    list += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}{}\n", roff(option.names),
                        roff(is_named(option) ? option.value_name : ""), roff(option.help),
                        option.required ? " (required)" : "");
  }
  return list;
}

std::string manual_page(const std::vector<Command>& all, const std::vector<Option>& common) {
  std::string page = R"(.TH RULEVEIL 1
.SH NAME
ruleveil \- hide sensitive association rules in a transaction database
.SH SYNOPSIS
[\fBmpirun \-n\fR \fIRANKS\fR] \fBruleveil\fR \fICOMMAND\fR [\fIOPTIONS\fR]
.SH DESCRIPTION
ruleveil finds the association rules of a database, changes as little as it can so that the secret ones can no
longer be mined, proves that by mining the release afresh, and writes the release.
.SH OPTIONS OF EVERY COMMAND
)" + option_list(common) +
                     ".SH COMMANDS\n";
  for (const Command& command : all) {
    page += fmt::format(".SS {}\n{}.\n.PP\n.EX\n{}\n.EE\n{}", roff(command.name), roff(command.summary),
                        roff(command.example), option_list(command.options));
  }
  return page + R"(.SH EXIT STATUS
0 done; 1 a sensitive rule holds or could not be hidden; 2 bad options or input; 3 the machine failed;
75 stopped at a checkpoint.
)";
}

// Offers what may follow the words of a command; where nothing fits, bash offers file names.
std::string bash_completion(const std::vector<Command>& all, const std::vector<Option>& common) {
  std::map<std::string, std::string> next_words;  // by the first word of a command, or by nothing
  std::string cases;
  for (Command command : all) {
    const std::size_t space = command.name.find(' ');
    const std::string first_word = command.name.substr(0, space);
    if (!next_words.contains(first_word)) next_words[""] += ' ' + first_word;
    if (space != std::string::npos) next_words[first_word] += command.name.substr(space);
    command.add(common);
    std::string names = "--help";
    for (const Option& option : command.options) names += is_named(option) ? ' ' + option.long_name() : "";
    cases += fmt::format("    '{0}' | '{0} '*) [[ $2 == -* ]] && words='{1}' ;;\n", command.name, names);
  }
  for (const auto& [typed, words] : next_words) cases += fmt::format("    '{}') words='{}' ;;\n", typed, words);
  return fmt::format(R"script(_ruleveil() {{
  local words=
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}}" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _ruleveil ruleveil
)script",
                     cases);
}

}  // namespace
}  // namespace ruleveil::cli

int main(int argument_count, char** arguments) {
  using namespace ruleveil::cli;
  if (argument_count != 3) return 2;
  CommonSettings unused;
  const std::vector<Option> common = common_options(unused);
  const bool written = (std::ofstream(arguments[1]) << manual_page(commands(), common)).flush() &&
                       (std::ofstream(arguments[2]) << bash_completion(commands(), common)).flush();
  return written ? 0 : 3;
}
