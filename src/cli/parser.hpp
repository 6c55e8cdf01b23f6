#pragma once

#include <map>

#include "cli/command.hpp"

namespace ruleveil::cli {

// The values given for each option, by its long name without dashes or its positional name in lower case.
using GivenValues = std::map<std::string, std::vector<std::string>>;

std::string key_of(const Option& option);

struct CommandLine {
  const Command* command = nullptr;  // none if the line only asks for help or the version
  GivenValues values;
  std::string answer;  // the help or the version
};

CommandLine parse_command_line(const std::vector<Command>& commands, int argument_count, const char* const* arguments);

}  // namespace ruleveil::cli
