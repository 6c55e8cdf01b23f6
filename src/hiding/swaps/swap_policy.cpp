#include "hiding/swaps/swap_policy.hpp"

#include <algorithm>

#include "hiding/erasure.hpp"

namespace ruleveil::swaps {

void exchange_items(Itemset& items, Item given, Item taken) {
  if (given != no_item) items.erase(std::ranges::lower_bound(items, given));
  if (taken != no_item) items.insert(std::ranges::lower_bound(items, taken), taken);
}

SwapPolicy::SwapPolicy(const HidingProblem& problem, const priced::EditableItems& editable_items)
    : editable(editable_items),
      keeps_totals_(problem.edits == EditKinds::swap && !priced::may_replace(problem.request)) {
  for (const RulePattern& secret : problem.secrets) {
    for (const Item item : secret.named.whole()) secret_columns_.insert(column_of(item));
  }
  if (problem.erasure == nullptr || problem.columns.names.empty()) return;
  for (const Rule& tie : problem.erasure->ties()) {
    for (const Item first : tie.antecedent) {
      for (const Item second : tie.consequent) {
        erased_columns_.emplace_back(column_of(first), column_of(second));
        erased_columns_.emplace_back(column_of(second), column_of(first));
      }
    }
  }
  std::ranges::sort(erased_columns_);
  erased_columns_.erase(std::unique(erased_columns_.begin(), erased_columns_.end()), erased_columns_.end());
}

bool SwapPolicy::is_removed(Item item) const { return !keeps_totals_ && editable.is_removed(item); }

bool SwapPolicy::is_replaced(Item item) const { return !keeps_totals_ && editable.is_replaced(item); }

bool SwapPolicy::is_inserted(Item item) const { return editable.kinds == EditKinds::both && !is_cell(item); }

// Values that never meet must come to meet if their tie is to be erased.
bool SwapPolicy::fits(Item value, ItemSpan items) const {
  if (editable.precedents.place_of(value) == no_item) return false;
  return std::ranges::all_of(items, [&](Item item) {
    return editable.precedents.allows(item, value) || column_of(item) == column_of(value) ||
           std::ranges::binary_search(erased_columns_, std::pair(column_of(item), column_of(value)));
  });
}

bool SwapPolicy::allows(ItemSpan original, ItemSpan items, Item given, Item taken) const {
  const auto keeps_part_of = [&](Item edited) {
    return std::ranges::any_of(original, [&](Item item) {
      return item != given && editable.part_bit(item) == editable.part_bit(edited) && contains(items, item);
    });
  };
  if (given != no_item && !(may_edit(given) && contains(original, given) && contains(items, given))) return false;
  if (taken == no_item) return given != no_item && keeps_part_of(given);
  if (!may_edit(taken) || contains(original, taken) || contains(items, taken)) return false;
  if (!is_cell(taken)) return given == no_item && keeps_part_of(taken);
  return given != no_item && column_of(given) == column_of(taken) && fits(taken, items) &&
         (items.data() == original.data() || fits(taken, original));
}

std::vector<Edit> edits_of(const RowPool& pool, std::vector<Edit> edits_in_pool) {
  for (Edit& edit : edits_in_pool) edit.row = pool.numbers[edit.row];
  return edits_in_pool;
}

}  // namespace ruleveil::swaps
