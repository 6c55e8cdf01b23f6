#pragma once

#include "hiding/priced/precedents.hpp"

namespace ruleveil::priced {

// Whether swaps are only the default, so that totals may move where they must.
inline bool may_replace(const HidingRequest& request) { return !request.edits && !request.erase; }

// The items that a search may take from rows or give to them.
struct EditableItems {
  // Collective.
  EditableItems(const Communicator& ranks, const HidingProblem& problem, EditKinds kinds);

  bool is_swapped(Item item) const;
  bool is_replaced(Item item) const;
  bool is_removed(Item item) const;
  Item part_bit(Item item) const { return Item(1) << (part_of_item.empty() ? 0 : part_of_item[item]); }

  const Columns* columns;
  EditKinds kinds;
  bool swaps_plain_items;                       // by default, only cells are swapped
  std::span<const std::uint32_t> part_of_item;  // see HidingRequest
  std::vector<bool> is_editable;
  std::vector<bool> leads;  // editable, and not only to follow another cell
  Itemset inserted;         // plain items that a row may gain
  Itemset insertable;       // those, and the values that may replace a cell
  Precedents precedents;
};

}  // namespace ruleveil::priced
