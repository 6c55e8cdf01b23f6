#include "parallel/threads.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <ctime>
#include <exception>

#include "parallel/critical_time.hpp"
#include "parallel/interruption.hpp"

namespace ruleveil {
namespace {

// What the busiest threads of this thread's regions took beyond its own time in them.
thread_local Count nanoseconds_of_others = 0;

}  // namespace

Count busy_nanoseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return Count(time.tv_sec) * 1'000'000'000 + time.tv_nsec + nanoseconds_of_others;
}

int thread_count() { return omp_get_max_threads(); }

void set_thread_count(int threads) { omp_set_num_threads(threads); }

void parallel_for(Count tasks, const std::function<void(Count, int)>& body) {
  std::atomic<Count> first_failed = tasks;
  std::exception_ptr failure;
  const auto run = [&](Count task, int thread) {
    if (task > first_failed) return;
    try {
      stop_if_interrupted();
      body(task, thread);
    } catch (...) {
#pragma omp critical(first_failure)
      if (task < first_failed) {
        first_failed = task;
        failure = std::current_exception();
      }
    }
  };
  if (tasks <= 1 || thread_count() == 1) {
    for (Count task = 0; task < tasks; ++task) run(task, 0);
  } else {
    const Count before = busy_nanoseconds();
    Count busiest = 0;
#pragma omp parallel reduction(max : busiest)
    {
      const Count start = busy_nanoseconds();
#pragma omp for schedule(dynamic) nowait
      for (Count task = 0; task < tasks; ++task) run(task, omp_get_thread_num());
      busiest = busy_nanoseconds() - start;
    }
    const Count after = busy_nanoseconds();
    nanoseconds_of_others += busiest - (after - before);
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_blocks(Count total, Count block, const std::function<void(Count, Count, int)>& body) {
  parallel_for((total + block - 1) / block,
               [&](Count task, int thread) { body(task * block, std::min(total, (task + 1) * block), thread); });
}

}  // namespace ruleveil
