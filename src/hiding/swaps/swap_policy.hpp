#pragma once

#include <set>

#include "hiding/columns.hpp"
#include "hiding/swaps/row_pool.hpp"

namespace ruleveil::swaps {

// The row loses `given` and gains `taken`, and its partner does the reverse. Either item may be none. Without a
// partner it is a removal, an insertion or a replacement.
struct Swap {
  RowId row = no_row;
  RowId partner = no_row;
  Item given = no_item;
  Item taken = no_item;
  std::uint32_t goal = 0;        // that it was made for; see SwapState
  std::uint32_t unlikeness = 0;  // of the two rows: the other columns in which they differ, or strata of length

  auto operator<=>(const Swap&) const = default;
};

// A row's items after it has lost one and gained another.
void exchange_items(Itemset& items, Item given, Item taken);

// Says which edits are allowed, whatever they cost.
class SwapPolicy {
 public:
  SwapPolicy(const HidingProblem& problem, const priced::EditableItems& editable_items);

  bool may_edit(Item item) const { return item < editable.is_editable.size() && editable.is_editable[item]; }
  bool is_cell(Item item) const { return ruleveil::is_cell(item, *editable.columns); }
  std::uint32_t column_of(Item item) const {
    return editable.columns->names.empty() ? item : editable.columns->of_item[item];
  }
  bool is_in_a_secret(std::uint32_t column) const { return secret_columns_.contains(column); }
  bool is_swapped(Item item) const { return editable.is_swapped(item); }
  // The edits of one row alone. By default they are the last resort for an item that no swap can take.
  bool is_removed(Item item) const;
  bool is_replaced(Item item) const;
  bool is_inserted(Item item) const;

  // Whether a row that was `original` and is now `items` may lose the one item and gain the other. No edit is undone
  // or built upon, so edits can be made and undone in any order.
  bool allows(ItemSpan original, ItemSpan items, Item given, Item taken) const;

  const priced::EditableItems& editable;

 private:
  bool fits(Item value, ItemSpan items) const;

  bool keeps_totals_;  // without exception
  std::set<std::uint32_t> secret_columns_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> erased_columns_;  // sorted, and in both orders
};

// What turns a pool's rows into the edited ones, with the rows' numbers in the data.
std::vector<Edit> edits_of(const RowPool& pool, std::vector<Edit> edits_in_pool);

}  // namespace ruleveil::swaps
