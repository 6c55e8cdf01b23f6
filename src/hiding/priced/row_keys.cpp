#include "hiding/priced/row_keys.hpp"

#include <algorithm>

#include "hiding/priced/marked_items.hpp"

namespace ruleveil::priced {

RowKeys::RowKeys(const EditableItems& items, const Ledger& ledger)
    : items_(&items), lengths_(&ledger.lengths), matters_(items.is_editable.begin(), items.is_editable.end()) {
  for (const Item item : ledger.itemsets.items) {
    if (item < matters_.size()) matters_[item] = 1;
  }
  stays_.resize(matters_.size());
  for (Item item = 0; item < stays_.size(); ++item)
    stays_[item] = std::uint8_t(!items.is_editable[item] || !items.is_removed(item));
}

void RowKeys::make(ItemSpan row, ItemSpan original, Itemset& key) const {
  keep_marked(row, matters_, key);
  Item held_parts = 0;
  Item safe_parts = 0;
  for (const Item item : row) {
    held_parts |= items_->part_bit(item);
    safe_parts |= items_->part_bit(item) * stays_[item];
  }
  if (const Item marker = lengths_->marker_of(original); marker != no_item) key.push_back(marker);
  for (std::size_t word = 0; word < items_->precedents.words(); ++word) {
    std::uint64_t allowed = ~std::uint64_t{0};
    for (const Item item : row) {
      if (!items_->is_editable[item]) allowed &= items_->precedents.values_beside(item)[word];
    }
    key.insert(key.end(), {Item(allowed), Item(allowed >> 32)});
  }
  if (is_split()) key.push_back(held_parts);
  key.push_back(held_parts & ~safe_parts);
}

bool RowKeys::may_take(ItemSpan key, Item value) const {
  const Item place = items_->precedents.place_of(value);
  return (key[items_of(key).size() + place / 32] >> place % 32 & 1) != 0 && may_gain(key, {&value, 1});
}

bool RowKeys::may_gain(ItemSpan key, ItemSpan items) const {
  const auto has_part = [&](Item item) { return (key[key.size() - 2] & items_->part_bit(item)) != 0; };
  return !is_split() || std::ranges::all_of(items, has_part);
}

}  // namespace ruleveil::priced
