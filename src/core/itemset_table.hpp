#pragma once

#include <optional>

#include "ruleveil/itemset.hpp"

namespace ruleveil {

// Itemsets with their counts, stored end to end.
struct ItemsetTable {
  std::vector<Count> offsets = {0};
  std::vector<Item> items;
  std::vector<Count> counts;

  Count size() const { return Count(counts.size()); }
  ItemSpan operator[](Count index) const { return {items.data() + offsets[index], items.data() + offsets[index + 1]}; }
  void append(ItemSpan itemset, Count count);
  bool operator==(const ItemsetTable&) const = default;
};

// Finds itemsets in a table, which must outlive it unchanged. Threads may share one.
class ItemsetIndex {
 public:
  explicit ItemsetIndex(const ItemsetTable& table);

  const ItemsetTable& table() const { return *table_; }
  std::optional<Count> find(ItemSpan itemset) const;
  // Zero for an itemset that is not in the table.
  Count count_of(ItemSpan itemset) const;

 private:
  const ItemsetTable* table_;
  std::vector<std::uint32_t> slots_;  // a position plus one, or zero
};

}  // namespace ruleveil
