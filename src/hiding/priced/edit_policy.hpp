#pragma once

#include "hiding/priced/row_keys.hpp"

namespace ruleveil::priced {

// One edit of a row: a removal, an insertion, or both at once to replace a cell.
struct ItemChange {
  Item removed = no_item;
  Item added = no_item;
  // A second cell that has to follow the first, as a husband who turns female must become a wife.
  Item also_removed = no_item;
  Item also_added = no_item;

  void apply_to(Itemset& items) const;
};

// Says which edits a row may take.
class EditPolicy {
 public:
  EditPolicy(const EditableItems& editable_items, const Ledger& ledger);

  bool may_edit(Item item) const { return item < editable.is_editable.size() && editable.is_editable[item]; }
  // The removals and replacements open to a row of this class that has become `items`, and the edits that undo
  // earlier ones. A row may also gain the plain items that are inserted, if RowKeys::may_gain says so.
  void list_changes(ItemSpan key, ItemSpan items, std::vector<ItemChange>& changes) const;

  const EditableItems& editable;
  const RowKeys keys;

 private:
  std::uint32_t column_of(Item item) const { return editable.columns->of_item[item]; }
  bool clashes(Item value, Item other, ItemSpan original) const;
  bool fits(Item value, ItemSpan original, ItemSpan items) const;
  Item cell_in(ItemSpan items, Item value) const;
  std::optional<ItemChange> with_follower(ItemSpan key, ItemSpan items, ItemChange change) const;
  void list_replacements(ItemSpan key, ItemSpan items, Item cell, std::vector<ItemChange>& changes) const;

  // How an edit may begin with an item.
  struct Beginnings {
    bool is_removed = false;
    bool is_replaced = false;
  };
  std::vector<Beginnings> beginnings_;  // by item of a key
};

}  // namespace ruleveil::priced
