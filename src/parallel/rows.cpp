#include "parallel/rows.hpp"

#include "parallel/threads.hpp"

namespace ruleveil {

void number_rows(const Communicator& ranks, Partition& rows) {
  rows.first_row = ranks.sum_before(rows.size());
  rows.total_rows = ranks.sum(rows.size());
}

std::vector<Count> count_items(const Communicator& ranks, const Partition& rows, Item item_count) {
  std::vector<std::vector<Count>> by_thread(thread_count());
  parallel_blocks(Count(rows.items.size()), 1 << 20, [&](Count begin, Count end, int thread) {
    std::vector<Count>& counts = by_thread[thread];
    counts.resize(item_count);
    for (Count place = begin; place < end; ++place) ++counts[rows.items[place]];
  });
  std::vector<Count> total(item_count);
  for (const auto& counts : by_thread) {
    for (std::size_t item = 0; item < counts.size(); ++item) total[item] += counts[item];
  }
  ranks.sum(total);
  return total;
}

}  // namespace ruleveil
