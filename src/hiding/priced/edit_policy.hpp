#pragma once

#include "hiding/priced/subset_trie.hpp"
#include "hiding/problem.hpp"
#include "parallel/communicator.hpp"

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
//
// Rows that allow the same edits with the same effects form a class, named by a key: the row's items that matter,
// followed by a fixed number of words of marks. There is a bit for each value that the row's other cells let it take,
// and a last word that says whether removals could empty the row.
class EditPolicy {
 public:
  // Collective.
  EditPolicy(const Communicator& ranks, const HidingProblem& problem, EditKinds kinds);

  Item item_count() const { return Item(editable_.size()); }
  bool replaces() const { return replaces_; }
  bool may_edit(Item item) const { return editable_[item]; }
  // The items that a row may gain; none when edits only remove.
  const Itemset& insertable() const { return insertable_; }
  bool may_stand_together(Item first, Item second) const;

  // Call once, before keys are made: the items of these itemsets matter too.
  void track(const ItemsetTable& itemsets);
  void make_key(ItemSpan row, Itemset& key) const;
  ItemSpan items_of(ItemSpan key) const { return key.first(key.size() - 2 * words_ - 1); }

  // The edits open to a row of this class that has become `items`, those that undo earlier ones included.
  void list_changes(ItemSpan key, ItemSpan items, std::vector<ItemChange>& changes) const;

 private:
  void choose_basket_items(const HidingProblem& problem, const Itemset& named);
  void open_column(std::uint32_t column);
  void find_replacements(const Communicator& ranks, const Partition& rows);
  bool add_followers(const HidingProblem& problem, const Itemset& named);
  void find_pairs(const Communicator& ranks, const Partition& rows);
  void forget_stray_pairs(const Communicator& ranks, const Partition& rows);
  bool seen_together(Item item, Item value) const;
  bool clashes(Item value, Item other, ItemSpan original) const;
  bool fits(Item value, ItemSpan original, ItemSpan items) const;
  Item cell_in(ItemSpan items, Item value) const;
  std::optional<ItemChange> with_follower(ItemSpan key, ItemSpan items, ItemChange change) const;
  void list_replacements(ItemSpan key, ItemSpan items, Item cell, std::vector<ItemChange>& changes) const;

  bool is_marked(ItemSpan key, Item value) const;

  const Columns* columns_;
  bool removes_;
  bool replaces_;
  std::vector<bool> editable_;
  std::vector<bool> leads_;  // editable, and not only to follow another cell
  std::vector<bool> matters_;
  Itemset insertable_;
  std::vector<Count> counts_;              // by item, when cells are replaced
  std::vector<Item> place_;                // of an item in insertable_
  std::vector<std::vector<Item>> values_;  // by column: its insertable values, the commonest first
  std::size_t words_ = 0;                  // of pairs_, for each item
  std::vector<std::uint64_t> pairs_;       // by item: a bit for each insertable value that the data shows with it
};

}  // namespace ruleveil::priced
