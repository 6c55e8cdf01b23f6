#pragma once

#include "cli/command.hpp"

namespace ruleveil::cli {

struct CommonSettings {
  std::optional<std::uint64_t> seed;
  bool quiet = false;
};

// The options that every command takes.
std::vector<Option> common_options(CommonSettings& settings);

}  // namespace ruleveil::cli
