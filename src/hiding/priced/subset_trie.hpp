#pragma once

#include <bitset>
#include <limits>

#include "core/itemset_table.hpp"

namespace ruleveil::priced {

using Entry = std::uint32_t;  // a position in a table of itemsets

// Finds the itemsets of a table that lie within a row.
class SubsetTrie {
 public:
  SubsetTrie() = default;
  explicit SubsetTrie(const ItemsetTable& table);

  // Appends them all to `found`.
  void find_within(ItemSpan row, std::vector<Entry>& found) const { walk(nodes_.front(), row, no_item, found); }
  // Appends those that hold `first` or `second`. Either may be no_item.
  void find_with_either(ItemSpan row, Item first, Item second, std::vector<Entry>& found) const;
  // Cuts a row down to about those items that share an itemset with `first` or `second`, which finds the same sooner.
  void keep_partners(ItemSpan row, Item first, Item second, Itemset& partners) const;

 private:
  static constexpr Entry no_entry = std::numeric_limits<Entry>::max();
  struct Node {
    Entry entry = no_entry;
    std::uint32_t first_child = 0;
    std::uint32_t last_child = 0;  // one past it
  };
  void walk(const Node& node, ItemSpan rest, Item required, std::vector<Entry>& found) const;

  std::vector<Node> nodes_;
  std::vector<Item> labels_;          // by node; ascending among siblings
  using Partners = std::bitset<512>;  // a bit for each item, modulo the size
  std::vector<Partners> partners_;    // by item
};

}  // namespace ruleveil::priced
