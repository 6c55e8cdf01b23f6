#pragma once

#include "hiding/renumbering.hpp"
#include "mining/counting.hpp"
#include "ruleveil/database.hpp"

namespace ruleveil {

// Each measure of the impact counts at most about this many itemsets, however wide the table and many the secrets.
inline constexpr Count most_measured_itemsets = 150'000;

// Counts itemsets in a database that may number its items otherwise than `names` does.
class ItemsetCounter {
 public:
  ItemsetCounter(const Communicator& ranks, const Dictionary& names, const Database& database)
      : ranks_(ranks), rows_(database.rows), renumbering_(names, database.dictionary) {}

  Count rows() const { return rows_.total_rows; }
  // Collective.
  std::vector<Count> count(std::vector<Itemset> itemsets) const {
    for (Itemset& itemset : itemsets) renumbering_.apply(itemset);
    return count_itemsets(ranks_, rows_, itemsets);
  }

 private:
  const Communicator& ranks_;
  const Partition& rows_;
  Renumbering renumbering_;
};

}  // namespace ruleveil
