#include "parallel/teams.hpp"

#include "parallel/critical_time.hpp"
#include "parallel/interruption.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"

namespace ruleveil::test {
namespace {

bool is_last_rank() { return world().rank() == world().size() - 1; }

}  // namespace

TEST_CASE("teams make collectives of their own, which count in the job's traffic", "[ranks]") {
  const Teams teams(world(), world().size());
  CHECK(teams.count() == world().size());
  const auto collectives_with = [&](Count sums) {
    const Count before = world().traffic().collectives;
    teams.run([&] {
      for (Count sum = 0; sum < sums; ++sum) CHECK(teams.own().sum(1) == 1);
    });
    return world().traffic().collectives - before;
  };
  const Count own_sums = 2 + world().rank();
  CHECK(collectives_with(own_sums) == collectives_with(0) + own_sums);
}

TEST_CASE("an error in one team is thrown on all ranks", "[ranks]") {
  const Teams teams(world(), world().size());
  const auto fail_in_last = [&] {
    teams.own().agree([] {
      if (is_last_rank()) throw input_error("line 7");
    });
  };
  CHECK_THROWS_WITH(teams.run(fail_in_last), "line 7");
}

TEST_CASE("an interruption of one team stops all ranks", "[ranks]") {
  const Teams teams(world(), world().size());
  std::atomic<bool> flag = false;
  const Interruptible interruptible(flag, world().size());
  const auto interrupt_last = [&] {
    flag = is_last_rank();
    if (flag) throw Interrupted();
  };
  CHECK_THROWS_AS(teams.run(interrupt_last), Interrupted);
}

TEST_CASE("the critical time takes in the work of the busiest team", "[ranks]") {
  constexpr Count nanoseconds = 5'000'000;
  const Teams teams(world(), world().size());
  const Count before = critical_nanoseconds(world());
  teams.run([] {
    for (const Count start = busy_nanoseconds(); is_last_rank() && busy_nanoseconds() - start < nanoseconds;) {
    }
  });
  CHECK(critical_nanoseconds(world()) - before >= nanoseconds);
}

}  // namespace ruleveil::test
