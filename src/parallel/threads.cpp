#include "parallel/threads.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

namespace ruleveil {

int thread_count() { return omp_get_max_threads(); }

void set_thread_count(int threads) { omp_set_num_threads(threads); }

void parallel_for(Count tasks, const std::function<void(Count, int)>& body) {
  std::atomic<Count> first_failed = tasks;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) if (tasks > 1)
  for (Count task = 0; task < tasks; ++task) {
    if (task > first_failed) continue;
    try {
      body(task, omp_get_thread_num());
    } catch (...) {
#pragma omp critical(first_failure)
      if (task < first_failed) {
        first_failed = task;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_blocks(Count total, Count block, const std::function<void(Count, Count, int)>& body) {
  parallel_for((total + block - 1) / block,
               [&](Count task, int thread) { body(task * block, std::min(total, (task + 1) * block), thread); });
}

}  // namespace ruleveil
