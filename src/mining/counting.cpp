#include "mining/counting.hpp"

#include <algorithm>
#include <numeric>

#include "mining/bitsets.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

// Counts a list of itemsets in a block of rows at a time, on bitsets of the block that stay in the cache.
class BlockCounter {
 public:
  explicit BlockCounter(std::span<const Itemset> itemsets) : itemsets_(itemsets), order_(itemsets.size()) {
    for (const Itemset& itemset : itemsets) {
      longest_ = std::max(longest_, Count(itemset.size()));
      for (const Item item : itemset) {
        if (item >= column_of_.size()) column_of_.resize(std::size_t{item} + 1);
        if (column_of_[item] == 0) column_of_[item] = Item(columns_++);
      }
    }
    column_of_.push_back(0);
    std::iota(order_.begin(), order_.end(), 0);
    if (std::is_sorted(itemsets.begin(), itemsets.end())) return;
    std::sort(order_.begin(), order_.end(), [&](Count left, Count right) { return itemsets[left] < itemsets[right]; });
  }

  Count rows_in_block(Count rows) const {
    constexpr Count cached_bits = Count{8} << 18;
    const Count wanted = std::min(std::max<Count>(2048, cached_bits / columns_), rows / thread_count() + 1);
    return words_for(wanted) * word_bits;
  }

  void add(const Partition& rows, Count begin, Count end, std::vector<Word>& bits, std::vector<Count>& counts) const {
    const Count words = words_for(end - begin);
    bits.assign((columns_ + longest_) * words, 0);
    const std::size_t unnamed = column_of_.size() - 1;
    for (Count row = begin; row < end; ++row) {
      for (const Item item : rows[row]) {
        set_bit(&bits[column_of_[std::min<std::size_t>(item, unnamed)] * words], row - begin);
      }
    }
    const auto column = [&](Item item) { return &bits[column_of_[item] * words]; };
    // Neighbours in the order share a prefix, whose rows are kept for each length.
    std::vector<const Word*> prefix_rows(longest_);
    ItemSpan prefix;
    for (const Count index : order_) {
      const ItemSpan itemset = itemsets_[index];
      if (itemset.empty()) {
        counts[index] += end - begin;
        continue;
      }
      const ItemSpan stem = itemset.first(itemset.size() - 1);
      const Count shared = std::mismatch(stem.begin(), stem.end(), prefix.begin(), prefix.end()).first - stem.begin();
      for (Count place = shared; place < Count(stem.size()); ++place) {
        Word* common = &bits[(columns_ + place) * words];
        if (place > 0) intersect(prefix_rows[place - 1], column(stem[place]), words, common);
        prefix_rows[place] = place > 0 ? common : column(stem[0]);
      }
      prefix = stem;
      const Word* last = column(itemset.back());
      counts[index] += count_common(stem.empty() ? last : prefix_rows[stem.size() - 1], last, words);
    }
  }

 private:
  std::span<const Itemset> itemsets_;
  std::vector<Count> order_;
  std::vector<Item> column_of_;  // column 0 takes the items that no itemset holds, which saves a branch
  Count columns_ = 1;
  Count longest_ = 0;
};

}  // namespace

std::vector<Count> count_itemsets(const Communicator& ranks, const Partition& rows, std::span<const Itemset> itemsets) {
  std::vector<Count> total(itemsets.size());
  if (itemsets.empty()) return total;
  struct Scratch {
    std::vector<Word> bits;
    std::vector<Count> counts;
  };
  std::vector<Scratch> by_thread(thread_count());
  const BlockCounter counter(itemsets);
  parallel_blocks(rows.size(), counter.rows_in_block(rows.size()), [&](Count begin, Count end, int thread) {
    by_thread[thread].counts.resize(itemsets.size());
    counter.add(rows, begin, end, by_thread[thread].bits, by_thread[thread].counts);
  });
  for (const Scratch& scratch : by_thread) {
    std::transform(scratch.counts.begin(), scratch.counts.end(), total.begin(), total.begin(), std::plus<>());
  }
  ranks.sum(total);
  return total;
}

std::vector<Count> recount(const Communicator& ranks, const Partition& rows, const ItemsetTable& table) {
  std::vector<Itemset> itemsets(table.size());
  for (Count index = 0; index < table.size(); ++index) itemsets[index].assign(table[index].begin(), table[index].end());
  return count_itemsets(ranks, rows, itemsets);
}

std::vector<RuleCounts> count_rules(const Communicator& ranks, const Partition& rows, std::span<const Rule> rules) {
  std::vector<Itemset> itemsets;
  for (const Rule& rule : rules) {
    itemsets.push_back(rule.whole());
    itemsets.push_back(rule.antecedent);
  }
  const std::vector<Count> counts = count_itemsets(ranks, rows, itemsets);
  std::vector<RuleCounts> paired(rules.size());
  for (std::size_t index = 0; index < rules.size(); ++index) paired[index] = {counts[2 * index], counts[2 * index + 1]};
  return paired;
}

}  // namespace ruleveil
