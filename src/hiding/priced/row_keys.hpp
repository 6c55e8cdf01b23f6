#pragma once

#include "hiding/priced/editable_items.hpp"
#include "hiding/priced/ledger.hpp"

namespace ruleveil::priced {

// Rows that allow the same edits with the same effects form a class, named by a key. A key has the row's items that
// matter, among them its length marker if it has one. Then come a bit for each value that its other cells let it take,
// a word with the parts that it has if the data is split, and a word with the parts that removals could empty. A row of
// other data is one part.
class RowKeys {
 public:
  RowKeys(const EditableItems& items, const Ledger& ledger);

  // `original` is the row before any edit.
  void make(ItemSpan row, ItemSpan original, Itemset& key) const;
  ItemSpan items_of(ItemSpan key) const {
    return key.first(key.size() - 2 * items_->precedents.words() - (is_split() ? 2 : 1));
  }
  bool may_take(ItemSpan key, Item value) const;
  // Whether the row has the parts that these items belong to.
  bool may_gain(ItemSpan key, ItemSpan items) const;
  bool may_empty_part(ItemSpan key, Item item) const { return (key.back() & items_->part_bit(item)) != 0; }
  // One more than the greatest item of any key.
  Item item_limit() const { return lengths_->marker_limit(); }

 private:
  bool is_split() const { return !items_->part_of_item.empty(); }

  const EditableItems* items_;
  const LengthMarkers* lengths_;
  std::vector<std::uint8_t> matters_;  // both by item
  std::vector<std::uint8_t> stays_;    // whether no edit takes it without a replacement
};

}  // namespace ruleveil::priced
