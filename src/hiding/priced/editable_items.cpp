#include "hiding/priced/editable_items.hpp"

#include <algorithm>
#include <cmath>

#include "hiding/columns.hpp"
#include "parallel/rows.hpp"

namespace ruleveil::priced {
namespace {

constexpr std::size_t most_inserted_items = 64;

// A bound on the rules that edits of the marked items can change.
double splits_touching(const ItemsetTable& itemsets, const std::vector<bool>& marked) {
  double splits = 0;
  for (Count index = 0; index < itemsets.size(); ++index) {
    const ItemSpan itemset = itemsets[index];
    if (std::ranges::any_of(itemset, [&](Item item) { return marked[item]; })) {
      splits += std::ldexp(1.0, int(itemset.size())) - 2;
    }
  }
  return splits;
}

// Removing a neighbour of the secrets' items can win back a rule's confidence. That is worth it unless it makes the
// ledger much larger.
void add_plain_neighbours(const HidingProblem& problem, std::vector<bool>& is_editable) {
  constexpr double affordable_splits = 200'000;
  const ItemsetTable& frequent = problem.frequent.table();
  std::vector<bool> with_neighbours = is_editable;
  for (Count index = 0; index < frequent.size(); ++index) {
    const ItemSpan pair = frequent[index];
    if (pair.size() != 2 || !(is_editable[pair[0]] || is_editable[pair[1]])) continue;
    for (const Item item : pair) with_neighbours[item] = with_neighbours[item] || !is_cell(item, problem.columns);
  }
  if (splits_touching(frequent, with_neighbours) <= affordable_splits + 1.5 * splits_touching(frequent, is_editable)) {
    is_editable = with_neighbours;
  }
}

void open_columns_of(ItemSpan items, const HidingProblem& problem, std::vector<bool>& is_editable) {
  std::vector<bool> is_open(problem.columns.names.size());
  for (const Item item : items) {
    if (is_cell(item, problem.columns)) is_open[problem.columns.of_item[item]] = true;
  }
  for (Item item = 0; item < is_editable.size(); ++item) {
    if (is_cell(item, problem.columns) && is_open[problem.columns.of_item[item]]) is_editable[item] = true;
  }
  for (const Item item : problem.request.frozen) is_editable[item] = false;
}

// The frequent values that leave an item at stake no alternative, as a husband cannot be female.
Itemset pinning_values(const HidingProblem& problem, const EditableItems& items, const std::vector<Count>& counts) {
  Itemset pinning;
  for (Item item = 0; item < counts.size(); ++item) {
    if (items.is_editable[item] || counts[item] < problem.stated.min_count) continue;
    const auto is_pinned = [&](Item secret) {
      if (!is_cell(secret, problem.columns)) return false;
      const std::vector<Item>& values = items.precedents.values_of(problem.columns.of_item[secret]);
      const auto is_as_pinned = [&](Item value) { return items.precedents.allows(item, value) == (value == secret); };
      return values.size() > 1 && std::ranges::all_of(values, is_as_pinned);
    };
    if (std::ranges::any_of(problem.items_at_stake, is_pinned)) pinning.push_back(item);
  }
  return pinning;
}

}  // namespace

EditableItems::EditableItems(const Communicator& ranks, const HidingProblem& problem, EditKinds edit_kinds)
    : columns(&problem.columns),
      kinds(edit_kinds),
      swaps_plain_items(kinds == EditKinds::swap && !may_replace(problem.request)),
      part_of_item(problem.request.part_of_item),
      is_editable(problem.data.dictionary.size()) {
  for (const Item item : problem.items_at_stake) {
    is_editable[item] = true;
    const bool is_inserted =
        kinds == EditKinds::both && (inserted.size() < most_inserted_items || problem.request.erase);
    if (!is_cell(item, *columns) && (is_inserted || swaps_plain_items)) inserted.push_back(item);
  }
  // The search for swaps, which also erases, edits only the secrets' own items.
  const bool edits_others = kinds != EditKinds::swap && !problem.request.erase;
  if (edits_others && !problem.data.is_table()) add_plain_neighbours(problem, is_editable);
  open_columns_of(problem.items_at_stake, problem, is_editable);
  leads = is_editable;
  if (kinds != EditKinds::remove && !columns->names.empty()) {
    const std::vector<Count> counts = count_items(ranks, problem.data.rows, Item(is_editable.size()));
    precedents = Precedents(ranks, problem, counts, is_editable);
    if (edits_others) open_columns_of(pinning_values(problem, *this, counts), problem, is_editable);
    if (is_editable != leads) precedents = Precedents(ranks, problem, counts, is_editable);
  }
  insertable = united(inserted, precedents.values());
}

bool EditableItems::is_swapped(Item item) const {
  return kinds == EditKinds::swap && (swaps_plain_items || is_cell(item, *columns));
}

bool EditableItems::is_replaced(Item item) const { return kinds != EditKinds::remove && is_cell(item, *columns); }

bool EditableItems::is_removed(Item item) const {
  return kinds == EditKinds::remove || kinds == EditKinds::both || !is_cell(item, *columns);
}

}  // namespace ruleveil::priced
