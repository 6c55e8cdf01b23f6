#include "cli/command.hpp"

#include <cstdio>

#include "cli/console.hpp"

namespace ruleveil::cli {

#define COMMAND(name) Command name##_command();
#include "cli/commands.inc"
#undef COMMAND

std::vector<Command> commands() {
  return {
#define COMMAND(name) name##_command(),
#include "cli/commands.inc"
#undef COMMAND
  };
}

void Invocation::print(std::string_view text) const {
  if (!runtime.ranks.is_root() || text.empty()) return;
  if (on_terminal) Console::clear_bar();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw machine_error("cannot write to standard output");
  }
}

}  // namespace ruleveil::cli
