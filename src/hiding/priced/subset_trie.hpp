#pragma once

#include <limits>

#include "core/itemset_table.hpp"

namespace ruleveil::priced {

using Entry = std::uint32_t;  // a position in a table of itemsets

inline constexpr Item no_item = std::numeric_limits<Item>::max();

// Finds the itemsets of a table that lie within a row.
class SubsetTrie {
 public:
  SubsetTrie() = default;
  explicit SubsetTrie(const ItemsetTable& table);

  // Appends them to `found`: all of them, or those that hold the item `required`.
  void find_within(ItemSpan row, Item required, std::vector<Entry>& found) const;

 private:
  static constexpr Entry no_entry = std::numeric_limits<Entry>::max();
  struct Node {
    Entry entry = no_entry;
    std::uint32_t first_child = 0;
    std::uint32_t last_child = 0;  // one past it
  };
  void walk(const Node& node, ItemSpan rest, Item required, std::vector<Entry>& found) const;

  std::vector<Node> nodes_;
  std::vector<Item> labels_;  // by node; ascending among siblings
};

}  // namespace ruleveil::priced
