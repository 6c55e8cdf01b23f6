#include "parallel/core_turn.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <future>
#include <latch>
#include <thread>

#include "parallel/threads.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace ruleveil::test {
namespace {

// What mpirun tells ranks that outnumber the cores.
struct Oversubscribed {
  Oversubscribed() {
    setenv("OMPI_MCA_mpi_oversubscribe", "1", 1);
    setenv("OMPI_MCA_orte_jobfam_session_dir", std::string(scratch.folder()).c_str(), 1);
  }
  Oversubscribed(const Oversubscribed&) = delete;
  Oversubscribed& operator=(const Oversubscribed&) = delete;
  ~Oversubscribed() { unsetenv("OMPI_MCA_mpi_oversubscribe"); }

  Scratch scratch{Communicator()};
};

// A thread stands in for a rank.
template <class Work>
auto start_rank(int threads, const Work& work) {
  return std::async(std::launch::async, [=] {
    set_thread_count(threads);
    return work();
  });
}

int allowed_cores() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  return CPU_COUNT(&allowed);
}

}  // namespace

TEST_CASE("a rank is held to one core only during its turn, and only if it has one thread") {
  const Oversubscribed node;
  const auto cores_during_and_after = [] {
    int during = 0;
    {
      const CoreTurn turn;
      during = allowed_cores();
    }
    return std::pair(during, allowed_cores());
  };
  CHECK(start_rank(1, cores_during_and_after).get() == std::pair(1, allowed_cores()));
  CHECK(start_rank(2, cores_during_and_after).get() == std::pair(allowed_cores(), allowed_cores()));
}

TEST_CASE("turns use every core, and no two use one at once") {
  constexpr int turns_of_core = 3;
  const Oversubscribed node;
  std::array<std::atomic<int>, CPU_SETSIZE> users{};
  const auto take_turn = [&] {
    const CoreTurn turn;
    const int core = sched_getcpu();
    const bool is_alone = ++users[core] == 1;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    --users[core];
    return std::pair(core, is_alone);
  };
  std::vector<std::future<std::pair<int, bool>>> ranks(std::size_t{turns_of_core} * allowed_cores());
  for (auto& rank : ranks) rank = start_rank(1, take_turn);
  std::array<int, CPU_SETSIZE> turns{};
  for (auto& rank : ranks) {
    const auto [core, is_alone] = rank.get();
    CHECK(is_alone);
    ++turns[core];
  }
  CHECK(std::ranges::count(turns, turns_of_core) == allowed_cores());
}

TEST_CASE("a turn ends when the others have had theirs") {
  if (allowed_cores() < 2) return;
  const Oversubscribed node;
  std::latch have_begun(2);
  std::atomic<bool> slow_one_is_done = false;
  const auto slow = start_rank(1, [&] {
    const CoreTurn turn;
    have_begun.arrive_and_wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    slow_one_is_done = true;
  });
  auto quick = start_rank(1, [&] {
    {
      const CoreTurn turn;
      have_begun.arrive_and_wait();
    }
    return slow_one_is_done.load();
  });
  CHECK(quick.get());
}

}  // namespace ruleveil::test
