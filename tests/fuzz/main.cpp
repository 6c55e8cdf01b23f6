#include <cstdio>
#include <cstdlib>

#include "fuzz/targets.hpp"
#include "parallel/threads.hpp"

// libFuzzer's entry points. The target is named by --target=NAME, which libFuzzer itself ignores.
namespace {
const ruleveil::fuzz::Target* chosen = nullptr;
}

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* argument_count, char*** arguments) {
  ruleveil::set_thread_count(1);
  std::string names;
  for (const auto& target : ruleveil::fuzz::targets()) {
    names.append(" ").append(target.name);
    for (const std::string_view argument : std::span(*arguments, *argument_count)) {
      if (argument == "--target=" + std::string(target.name)) chosen = &target;
    }
  }
  if (chosen != nullptr) return 0;
  std::fprintf(stderr, "give --target=NAME, with one of:%s\n", names.c_str());
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  ruleveil::fuzz::accepts(*chosen, {bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
