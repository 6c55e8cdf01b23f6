#include "hiding/priced/spread.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "hiding/priced/marked_items.hpp"
#include "parallel/sums.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::priced {

LengthMarkers::LengthMarkers(Item item_count, const ItemsetTable& itemsets)
    : item_count_(item_count), itemsets_(itemsets.size()), is_named_(item_count), trie_(itemsets) {
  for (const Item item : itemsets.items) is_named_[item] = 1;
}

// Two strata for each doubling of the length, from rows of two items up.
Item LengthMarkers::stratum_of(std::size_t length) {
  return std::clamp<Item>(Item(std::bit_width(length * length)), 3, strata + 2) - 3;
}

void LengthMarkers::find_within(ItemSpan row, std::vector<Entry>& found) const {
  thread_local Itemset named;
  keep_marked(row, is_named_, named);
  found.clear();
  if (named.size() > 1) trie_.find_within(named, found);
}

Item LengthMarkers::marker_of(ItemSpan row) const {
  if (!marks_rows()) return no_item;
  thread_local std::vector<Entry> found;
  find_within(row, found);
  return found.empty() ? no_item : marker(stratum_of(row.size()));
}

std::vector<Count> LengthMarkers::count_by_stratum(const Communicator& ranks, const Partition& rows) const {
  std::vector<Count> total(itemsets_ * strata);
  if (!marks_rows()) return total;
  std::vector<std::vector<Count>> by_thread(thread_count(), total);
  parallel_blocks(rows.size(), 1 << 13, [&](Count begin, Count end, int thread) {
    std::vector<Entry> found;
    for (Count row = begin; row < end; ++row) {
      find_within(rows[row], found);
      for (const Entry itemset : found) ++by_thread[thread][itemset * strata + stratum_of(rows[row].size())];
    }
  });
  return sum_over_threads_and_ranks(ranks, std::move(by_thread));
}

std::vector<Balance> balances_of_lengths(std::span<const Count> by_stratum, Count debt) {
  constexpr double least_step = 0.12;  // of the rows, between one cut and the next
  const auto rows = double(std::reduce(by_stratum.begin(), by_stratum.end()));
  std::vector<Balance> balances;
  double short_share = 0;
  double last_cut = 0;
  for (std::size_t cut = 0; cut < by_stratum.size(); ++cut) {
    short_share += double(by_stratum[cut]) / rows;
    if (short_share < last_cut + least_step || short_share > 1 - least_step) continue;
    last_cut = short_share;
    const double error = std::sqrt(double(debt) * short_share * (1 - short_share));
    Balance& balance = balances.emplace_back();
    for (Entry stratum = 0; stratum < by_stratum.size(); ++stratum) {
      if (by_stratum[stratum] == 0) continue;
      balance.terms.push_back({stratum, (short_share - (stratum <= cut ? 1 : 0)) / error});
    }
  }
  return balances;
}

}  // namespace ruleveil::priced
