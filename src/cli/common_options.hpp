#pragma once

#include "cli/parser.hpp"

namespace ruleveil::cli {

struct CommonSettings {
  std::optional<std::uint64_t> seed;
  bool quiet = false;
};

// The options that every command takes.
std::vector<Option> common_options(CommonSettings& settings);

// Every command, with those options.
std::vector<Command> commands_with(CommonSettings& settings);

// Hands each value to its option, and refuses a missing or repeated one.
void take_values(const Command& command, GivenValues& given);

}  // namespace ruleveil::cli
