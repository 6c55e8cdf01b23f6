#define CATCH_CONFIG_RUNNER
#include <cstdio>

#include "parallel/world.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"

namespace ruleveil::test {
namespace {
const Communicator* all_ranks = nullptr;
}

const Communicator& world() { return *all_ranks; }

}  // namespace ruleveil::test

// NOLINTNEXTLINE(bugprone-exception-escape): run_world catches what the job throws
int main(int argument_count, char** arguments) {
  using namespace ruleveil;
  const auto job = [&](const Communicator& ranks) {
    test::all_ranks = &ranks;
    Catch::Session tests;
    // A rank that goes on after a failure would leave the others waiting in a collective.
    if (ranks.size() > 1) tests.configData().abortAfter = 1;
    if (tests.run(argument_count, arguments) != 0) throw machine_error("a test failed");
    return ExitStatus::done;
  };
  return int(run_world(job, [](const Error& error) { std::puts(error.what()); }));
}
