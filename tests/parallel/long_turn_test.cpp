#include "parallel/long_turn.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <atomic>
#include <cstdlib>
#include <future>
#include <latch>
#include <thread>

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

}  // namespace

TEST_CASE("a thread keeps its policy and its priority through a long turn") {
  constexpr int lowest_priority = 19;
  const Oversubscribed node;
  const auto take_turn = [] {
    const sched_param no_priority{};
    sched_setscheduler(0, SCHED_BATCH, &no_priority);
    setpriority(PRIO_PROCESS, 0, lowest_priority);
    { const LongTurn turn; }
    return std::pair(sched_getscheduler(0), getpriority(PRIO_PROCESS, 0));
  };
  const auto [policy, priority] = std::async(std::launch::async, take_turn).get();
  CHECK(policy == SCHED_BATCH);
  CHECK(priority == lowest_priority);
}

TEST_CASE("a long turn ends when the others have had theirs") {
  const Oversubscribed node;
  std::latch have_begun(2);
  std::atomic<bool> other_is_done = false;
  const std::jthread other([&] {
    const LongTurn turn;
    have_begun.arrive_and_wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    other_is_done = true;
  });
  {
    const LongTurn turn;
    have_begun.arrive_and_wait();
  }
  CHECK(other_is_done);
}

}  // namespace ruleveil::test
