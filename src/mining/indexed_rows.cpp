#include "mining/indexed_rows.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "parallel/threads.hpp"

namespace ruleveil::mining {

std::vector<CodedRows> code_rows(const Partition& rows, Item item_count, std::span<const Item> items,
                                 Count block_words) {
  // Each block has a table by code, which must stay small beside its rows.
  const auto total = Count(rows.items.size());
  const Count wanted = std::min(block_words, std::max<Count>(1 << 16, total / (8 * Count{thread_count()})));
  const Count block = std::max(wanted, 8 * Count(items.size()));
  const auto first_row = [&](Count index) {
    return std::lower_bound(rows.offsets.begin(), rows.offsets.end() - 1, index * block) - rows.offsets.begin();
  };
  std::vector<CodedRows> blocks(total / block + 1);
  std::vector<std::optional<Recoder>> recoders(thread_count());
  parallel_for(Count(blocks.size()), [&](Count index, int thread) {
    if (!recoders[thread]) {
      recoders[thread].emplace().allow_codes(item_count);
      for (Code code = 0; code < items.size(); ++code) recoders[thread]->keep(items[code], code);
    }
    blocks[index] = recoders[thread]->recode(rows, first_row(index), first_row(index + 1));
  });
  return blocks;
}

IndexedRows::IndexedRows(std::vector<CodedRows> blocks, Code codes, Count least_listed)
    : blocks_(std::move(blocks)), occurrences_(blocks_.size()), sizes_(codes), prefix_words_(codes) {
  parallel_for(Count(blocks_.size()), [&](Count block, int) { occurrences_[block].count(blocks_[block], codes); });
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    words_ += Count(blocks_[block].size());
    for (Code code = 0; code < codes; ++code) {
      sizes_[code] += occurrences_[block].size(code);
      prefix_words_[code] += occurrences_[block].words(code);
    }
  }
  most_listed_ = std::max(least_listed, std::reduce(sizes_.begin(), sizes_.end()) * 51 / 100);
}

Code IndexedRows::prepare(Code first, Code last) {
  if (last <= ready_) return ready_;
  Count listed = 0;
  for (ready_ = first; ready_ < sizes_.size(); ++ready_) {
    listed += sizes_[ready_];
    if (ready_ >= last && listed > most_listed_) break;
  }
  parallel_for(Count(blocks_.size()), [&](Count block, int) { occurrences_[block].list(first, ready_); });
  return ready_;
}

Prefixes IndexedRows::prefixes(Code code, std::vector<Run>& runs) const {
  runs.clear();
  for (const Occurrences& block : occurrences_) runs.push_back(block.run(code));
  return {code, runs, prefix_words_[code]};
}

}  // namespace ruleveil::mining
