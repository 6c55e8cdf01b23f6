#include "hiding/published/gene_counter.hpp"

#include <algorithm>
#include <unordered_map>

namespace ruleveil {

GeneCounter::GeneCounter(const GenePool& pool, Communicator::Range share, const std::vector<Itemset>& itemsets)
    : pool_(pool), share_(share), words_(words_for(share.end - share.begin)) {
  std::unordered_map<Item, Count> columns;
  const auto column_of = [&](Item item) { return columns.try_emplace(item, columns.size()).first->second; };
  for (const Edit& gene : pool.genes) column_of_gene_.push_back(column_of(gene.item));
  edited_columns_ = std::ssize(columns);

  for (const Itemset& itemset : itemsets) {
    Visit visit{std::ssize(visits_), {}};
    for (const Item item : itemset) visit.columns.push_back(column_of(item));
    longest_ = std::max(longest_, itemset.size());
    visits_.push_back(std::move(visit));
  }
  std::ranges::sort(visits_, {}, &Visit::columns);
  for (std::size_t index = 1; index < visits_.size(); ++index) {
    const auto& before = visits_[index - 1].columns;
    const auto& now = visits_[index].columns;
    visits_[index].ready =
        std::mismatch(now.begin(), now.end() - 1, before.begin(), before.end() - 1).first - now.begin();
  }

  columns_.resize(columns.size() * words_);
  for (Count row = share.begin; row < share.end; ++row) {
    for (const Item item : pool.rows[row]) {
      if (columns.contains(item)) set_bit(&columns_[columns[item] * words_], row - share.begin);
    }
  }
}

void GeneCounter::count(const BitString& chosen, std::span<std::int32_t> counts) const {
  std::vector<Word> edited(columns_.begin(), columns_.begin() + edited_columns_ * words_);
  Count last_row = -1;
  counts.back() = 0;
  for (const Count gene : chosen.ones()) {
    const Count row = pool_.genes[gene].row - share_.begin;
    if (row < 0 || row >= share_.end - share_.begin) continue;
    edited[column_of_gene_[gene] * words_ + row / word_bits] ^= Word{1} << (row % word_bits);
    if (row != last_row) ++counts.back();
    last_row = row;
  }

  const auto column = [&](Count index) {
    return (index < edited_columns_ ? edited : columns_).data() + index * words_;
  };
  std::vector<Word> prefixes(longest_ * words_, ~Word{0});
  const auto prefix = [&](std::size_t length) { return prefixes.data() + length * words_; };
  for (const Visit& visit : visits_) {
    const std::size_t last = visit.columns.size() - 1;
    for (std::size_t depth = visit.ready; depth < last; ++depth) {
      intersect(prefix(depth), column(visit.columns[depth]), words_, prefix(depth + 1));
    }
    counts[visit.itemset] = std::int32_t(count_common(prefix(last), column(visit.columns[last]), words_));
  }
}

}  // namespace ruleveil
