#pragma once

#include <functional>

#include "ruleveil/itemset.hpp"

namespace ruleveil {

int thread_count();
void set_thread_count(int threads);

// Runs tasks 0 to tasks - 1, handing them to threads in order as those come free. `thread` is below thread_count(),
// for scratch space. If tasks throw, later ones are skipped and the exception of the lowest is thrown here.
void parallel_for(Count tasks, const std::function<void(Count task, int thread)>& body);

// The same over 0 to total - 1, cut into blocks of `block` things.
void parallel_blocks(Count total, Count block, const std::function<void(Count begin, Count end, int thread)>& body);

}  // namespace ruleveil
