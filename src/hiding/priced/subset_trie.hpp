#pragma once

#include <limits>

#include "core/itemset_table.hpp"

namespace ruleveil::priced {

using Entry = std::uint32_t;  // a position in a table of itemsets

// Finds the itemsets of a table that lie within a row.
class SubsetTrie {
 public:
  SubsetTrie() = default;
  explicit SubsetTrie(const ItemsetTable& table);
  // Only for these entries, which all hold `pivot`. The row is taken to hold that too.
  SubsetTrie(const ItemsetTable& table, const std::vector<Entry>& entries, Item pivot);

  // Appends them all to `found`.
  void find_within(ItemSpan row, std::vector<Entry>& found) const;
  std::size_t bytes() const { return nodes_.size() * (sizeof(Node) + sizeof(Item)); }

 private:
  static constexpr Entry no_entry = std::numeric_limits<Entry>::max();
  struct Node {
    Entry entry = no_entry;
    std::uint32_t first_child = 0;
    std::uint32_t last_child = 0;  // one past it
  };
  class IndexedRow;
  void walk(const Node& node, const IndexedRow& row, std::size_t passed, std::vector<Entry>& found) const;

  std::vector<Node> nodes_;
  std::vector<Item> labels_;  // by node; ascending among siblings
  Item greatest_label_ = 0;
};

// Finds the itemsets that an edit takes from a row or gives to it, in a time that follows their number.
class EffectFinder {
 public:
  EffectFinder() = default;
  // Only the marked items may be edited. Threaded.
  EffectFinder(const ItemsetTable& table, const std::vector<bool>& is_editable);

  // Appends the itemsets that lie within `row` and not within `other`. `scratch` is any vector.
  void find_only_in(ItemSpan row, ItemSpan other, Itemset& scratch, std::vector<Entry>& found) const;
  // Appends the itemsets that have `item`, and whose other items lie within `row`.
  void find_with(Item item, ItemSpan row, std::vector<Entry>& found) const { trie_of(item).find_within(row, found); }
  std::size_t bytes() const;

 private:
  const SubsetTrie& trie_of(Item item) const { return tries_[trie_of_item_[item]]; }

  std::vector<SubsetTrie> tries_;  // the first is empty, for the many items that are never edited
  std::vector<std::uint32_t> trie_of_item_;
};

}  // namespace ruleveil::priced
