#include "hiding/priced/edit_policy.hpp"

#include <algorithm>

namespace ruleveil::priced {
namespace {

constexpr std::size_t most_replacements_of_cell = 6;
constexpr std::size_t few_replacements_of_cell = 3;  // with fewer, a second cell may be changed to make room

}  // namespace

void ItemChange::apply_to(Itemset& items) const {
  for (const Item item : {removed, also_removed}) {
    if (item != no_item) items.erase(std::ranges::lower_bound(items, item));
  }
  for (const Item item : {added, also_added}) {
    if (item != no_item) items.insert(std::ranges::lower_bound(items, item), item);
  }
}

EditPolicy::EditPolicy(const EditableItems& editable_items, const Ledger& ledger)
    : editable(editable_items), keys(editable_items, ledger), beginnings_(keys.item_limit()) {
  for (Item item = 0; item < beginnings_.size(); ++item) {
    if (may_edit(item) && editable.leads[item])
      beginnings_[item] = {editable.is_removed(item), editable.is_replaced(item)};
  }
}

// Two values that the row had from the start may stand together, however rare they are. Cells that cannot be edited
// have had their say in the key.
bool EditPolicy::clashes(Item value, Item other, ItemSpan original) const {
  return may_edit(other) && column_of(other) != column_of(value) &&
         !editable.precedents.may_stand_together(other, value) &&
         !(contains(original, value) && contains(original, other));
}

bool EditPolicy::fits(Item value, ItemSpan original, ItemSpan items) const {
  return !editable.is_replaced(value) ||
         std::ranges::none_of(items, [&](Item other) { return clashes(value, other, original); });
}

// The row's value in the column of `value`, or no_item.
Item EditPolicy::cell_in(ItemSpan items, Item value) const {
  const auto cell =
      std::ranges::find_if(items, [&](Item item) { return may_edit(item) && column_of(item) == column_of(value); });
  return cell == items.end() ? no_item : *cell;
}

// Completes a change that one other cell stands against. That cell goes back to its own value if it can.
std::optional<ItemChange> EditPolicy::with_follower(ItemSpan key, ItemSpan items, ItemChange change) const {
  const ItemSpan original = keys.items_of(key);
  const auto in_the_way = [&](Item other) { return clashes(change.added, other, original); };
  if (std::ranges::count_if(items, in_the_way) != 1) return std::nullopt;
  const Item follower = *std::ranges::find_if(items, in_the_way);
  if (!editable.is_replaced(follower)) return std::nullopt;
  Itemset changed(items.begin(), items.end());
  change.apply_to(changed);
  change.also_removed = follower;
  change.also_added = cell_in(original, follower);
  if (change.also_added != no_item && fits(change.also_added, original, changed)) return change;
  if (contains(original, change.added)) return std::nullopt;
  for (const Item value : editable.precedents.values_of(column_of(follower))) {
    change.also_added = value;
    if (keys.may_take(key, value) && fits(value, original, changed)) return change;
  }
  return std::nullopt;
}

void EditPolicy::list_replacements(ItemSpan key, ItemSpan items, Item cell, std::vector<ItemChange>& changes) const {
  const Precedents& precedents = editable.precedents;
  // A bit for each value that at least one, or at least two, of the other cells stand against.
  std::vector<std::uint64_t> once(precedents.words());
  std::vector<std::uint64_t> twice(precedents.words());
  for (const Item other : items) {
    for (std::size_t word = 0; other != cell && may_edit(other) && word < precedents.words(); ++word) {
      twice[word] |= once[word] & ~precedents.values_beside(other)[word];
      once[word] |= ~precedents.values_beside(other)[word];
    }
  }
  const Item own_value = cell_in(keys.items_of(key), cell);
  const auto is_open = [&](Item value) { return value != cell && value != own_value && keys.may_take(key, value); };
  const std::size_t first = changes.size();
  for (const Item value : precedents.values_of(column_of(cell))) {
    if (Precedents::has_bit(once, precedents.place_of(value)) || !is_open(value)) continue;
    changes.push_back({cell, value});
    if (changes.size() - first == most_replacements_of_cell) return;
  }
  for (const Item value : precedents.values_of(column_of(cell))) {
    if (changes.size() - first >= few_replacements_of_cell) return;
    const Item place = precedents.place_of(value);
    if (!Precedents::has_bit(once, place) || Precedents::has_bit(twice, place) || !is_open(value)) continue;
    if (const auto change = with_follower(key, items, {cell, value})) changes.push_back(*change);
  }
}

void EditPolicy::list_changes(ItemSpan key, ItemSpan items, std::vector<ItemChange>& changes) const {
  const ItemSpan original = keys.items_of(key);
  const auto is_last_of_part = [&](Item item) {
    const auto is_beside = [&](Item other) {
      return may_edit(other) && editable.part_bit(other) == editable.part_bit(item);
    };
    return keys.may_empty_part(key, item) && std::ranges::count_if(items, is_beside) == 1;
  };
  changes.clear();
  for (const Item item : items) {
    if (beginnings_[item].is_removed && !is_last_of_part(item)) changes.push_back({.removed = item});
    if (beginnings_[item].is_replaced) list_replacements(key, items, item, changes);
  }
  if (items.data() == original.data()) return;
  for (const Item gone : original) {
    if (contains(items, gone)) continue;
    const ItemChange undoing{editable.is_replaced(gone) ? cell_in(items, gone) : no_item, gone};
    if (fits(gone, original, items)) {
      changes.push_back(undoing);
    } else if (const auto change = with_follower(key, items, undoing)) {
      changes.push_back(*change);
    }
  }
}

}  // namespace ruleveil::priced
