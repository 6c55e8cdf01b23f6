#pragma once

#include "hiding/published/genes.hpp"
#include "mining/bitsets.hpp"

namespace ruleveil {

// The map step: counts itemsets in one rank's share of the pool's rows, as a cuckoo would leave them.
class GeneCounter {
 public:
  GeneCounter(const GenePool& pool, Communicator::Range share, const std::vector<Itemset>& itemsets);

  // Writes a count for each itemset, and then the number of rows changed. Threads may share a counter.
  void count(const BitString& chosen, std::span<std::int32_t> counts) const;

 private:
  // Itemsets are visited in lexicographic order, so that neighbours share the intersections of their first items.
  struct Visit {
    Count itemset = 0;
    std::vector<Count> columns;
    std::size_t ready = 0;  // the leading columns whose intersection the visit before has left
  };

  const GenePool& pool_;
  Communicator::Range share_;
  Count words_;
  std::size_t longest_ = 0;
  Count edited_columns_ = 0;  // the columns of the genes' items come first
  std::vector<Count> column_of_gene_;
  std::vector<Word> columns_;
  std::vector<Visit> visits_;
};

}  // namespace ruleveil
