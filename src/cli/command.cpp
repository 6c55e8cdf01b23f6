#include "cli/command.hpp"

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
  if (runtime.ranks.is_root() && !text.empty()) write_result(text);
}

}  // namespace ruleveil::cli
