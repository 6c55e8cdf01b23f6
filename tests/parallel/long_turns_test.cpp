#include "parallel/long_turns.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <future>

#include "support/catch.hpp"

namespace ruleveil::test {

TEST_CASE("a thread that asks for long turns keeps its policy and its priority") {
  constexpr int lowest_priority = 19;
  const auto ask = [] {
    const sched_param no_priority{};
    sched_setscheduler(0, SCHED_BATCH, &no_priority);
    setpriority(PRIO_PROCESS, 0, lowest_priority);
    ask_for_long_turns();
    return std::pair(sched_getscheduler(0), getpriority(PRIO_PROCESS, 0));
  };
  const auto [policy, priority] = std::async(std::launch::async, ask).get();
  CHECK(policy == SCHED_BATCH);
  CHECK(priority == lowest_priority);
}

}  // namespace ruleveil::test
