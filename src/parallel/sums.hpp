#pragma once

#include <algorithm>

#include "parallel/communicator.hpp"

namespace ruleveil {

// Adds up counts of which each thread has a vector, element by element. Collective.
inline std::vector<Count> sum_over_threads_and_ranks(const Communicator& ranks,
                                                     std::vector<std::vector<Count>> by_thread) {
  std::vector<Count> total = std::move(by_thread.back());
  by_thread.pop_back();
  for (const auto& counts : by_thread) std::ranges::transform(total, counts, total.begin(), std::plus<>());
  ranks.sum(total);
  return total;
}

}  // namespace ruleveil
