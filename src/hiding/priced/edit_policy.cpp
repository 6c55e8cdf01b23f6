#include "hiding/priced/edit_policy.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "mining/counting.hpp"
#include "parallel/rows.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::priced {
namespace {

constexpr std::size_t most_values_of_column = 256;
constexpr std::size_t most_replacements_of_cell = 6;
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

}  // namespace

void ItemChange::apply_to(Itemset& items) const {
  if (removed != no_item) items.erase(std::ranges::lower_bound(items, removed));
  if (added != no_item) items.insert(std::ranges::lower_bound(items, added), added);
}

EditPolicy::EditPolicy(const Communicator& ranks, const HidingProblem& problem, EditKinds kinds)
    : columns_(&problem.data.columns),
      removes_(kinds != EditKinds::replace),
      replaces_(kinds != EditKinds::remove && problem.data.is_table()),
      editable_(problem.data.dictionary.size()),
      place_(editable_.size(), no_item) {
  Itemset named;
  for (const Rule& rule : problem.sensitive) named = united(named, rule.whole());
  if (problem.data.is_table()) {
    choose_table_values(ranks, problem, named);
  } else {
    choose_basket_items(problem, named);
    if (kinds == EditKinds::both) insertable_ = without(named, problem.request.frozen);
    if (insertable_.size() > most_inserted_items) insertable_.resize(most_inserted_items);
  }
  for (const Item item : problem.request.frozen) editable_[item] = false;
  matters_ = editable_;
  for (Item place = 0; place < insertable_.size(); ++place) place_[insertable_[place]] = place;
  if (!replaces_) return;
  find_pairs(ranks, problem.data.rows);
  forget_stray_pairs(ranks, problem.data.rows);
}

// Removing a neighbour of the secrets' items can win back a rule's confidence. That is worth it unless it makes the
// ledger much larger.
void EditPolicy::choose_basket_items(const HidingProblem& problem, const Itemset& named) {
  constexpr double affordable_splits = 200'000;
  const ItemsetTable& frequent = problem.frequent.table();
  for (const Item item : named) editable_[item] = true;
  std::vector<bool> with_neighbours = editable_;
  for (Count index = 0; index < frequent.size(); ++index) {
    const ItemSpan pair = frequent[index];
    if (pair.size() == 2 && (editable_[pair[0]] || editable_[pair[1]])) {
      with_neighbours[pair[0]] = with_neighbours[pair[1]] = true;
    }
  }
  if (splits_touching(frequent, with_neighbours) <= affordable_splits + 1.5 * splits_touching(frequent, editable_)) {
    editable_ = with_neighbours;
  }
}

// Only the secrets' columns are edited: those are the ones checked against columns that would give an edit away.
void EditPolicy::choose_table_values(const Communicator& ranks, const HidingProblem& problem, const Itemset& named) {
  std::vector<bool> secret_column(columns_->names.size());
  for (const Item item : named) secret_column[columns_->of_item[item]] = true;
  for (Item item = 0; item < item_count(); ++item) editable_[item] = secret_column[columns_->of_item[item]];
  if (!replaces_) return;
  counts_ = count_items(ranks, problem.data.rows, item_count());
  values_.resize(columns_->names.size());
  for (Item item = 0; item < item_count(); ++item) {
    if (editable_[item] && counts_[item] > 0 && !contains(problem.request.frozen, item)) {
      values_[columns_->of_item[item]].push_back(item);
    }
  }
  for (std::vector<Item>& values : values_) {
    std::ranges::stable_sort(values, [&](Item first, Item second) { return counts_[first] > counts_[second]; });
    if (values.size() > most_values_of_column) values.resize(most_values_of_column);
    insertable_.insert(insertable_.end(), values.begin(), values.end());
  }
  normalize(insertable_);
}

void EditPolicy::find_pairs(const Communicator& ranks, const Partition& rows) {
  words_ = (insertable_.size() + 63) / 64;
  pairs_.assign(words_ * item_count(), 0);
  parallel_blocks(rows.size(), 1 << 14, [&](Count begin, Count end, int) {
    for (Count row = begin; row < end; ++row) {
      for (const Item value : rows[row]) {
        if (place_[value] == no_item) continue;
        const std::uint64_t bit = std::uint64_t{1} << place_[value] % 64;
        for (const Item item : rows[row]) {
          const std::atomic_ref word(pairs_[item * words_ + place_[value] / 64]);
          if ((word.load(std::memory_order_relaxed) & bit) == 0) word.fetch_or(bit, std::memory_order_relaxed);
        }
      }
    }
  });
  ranks.bitwise_or(pairs_);
}

// Real data has a female husband or two. A pair that is ten times rarer than chance would have it is no precedent.
void EditPolicy::forget_stray_pairs(const Communicator& ranks, const Partition& rows) {
  const auto least_count = [&](Item item, Item value) {
    return double(counts_[item]) * double(counts_[value]) / double(rows.total_rows) / 10;
  };
  std::vector<Itemset> pairs;
  for (const Item value : insertable_) {
    for (Item item = 0; item < item_count(); ++item) {
      if (item == value || least_count(item, value) <= 1 || !seen_together(item, value)) continue;
      pairs.push_back({std::min(item, value), std::max(item, value)});
    }
  }
  const std::vector<Count> together = count_itemsets(ranks, rows, pairs);
  const auto forget = [&](Item item, Item value) {
    if (place_[value] != no_item)
      pairs_[item * words_ + place_[value] / 64] &= ~(std::uint64_t{1} << place_[value] % 64);
  };
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    if (double(together[pair]) >= least_count(pairs[pair][0], pairs[pair][1])) continue;
    forget(pairs[pair][0], pairs[pair][1]);
    forget(pairs[pair][1], pairs[pair][0]);
  }
}

bool EditPolicy::seen_together(Item item, Item value) const {
  return (pairs_[item * words_ + place_[value] / 64] >> place_[value] % 64 & 1) != 0;
}

bool EditPolicy::may_stand_together(Item first, Item second) const {
  if (!replaces_) return true;
  if (place_[second] != no_item) return seen_together(first, second);
  return place_[first] == no_item || seen_together(second, first);
}

void EditPolicy::track(const ItemsetTable& itemsets) {
  for (const Item item : itemsets.items) matters_[item] = true;
}

void EditPolicy::make_key(ItemSpan row, Itemset& key) const {
  key.clear();
  bool fragile = removes_;
  for (const Item item : row) {
    if (matters_[item]) key.push_back(item);
    fragile = fragile && editable_[item];
  }
  for (std::size_t word = 0; word < words_; ++word) {
    std::uint64_t allowed = ~std::uint64_t{0};
    for (const Item item : row) allowed &= editable_[item] ? allowed : pairs_[item * words_ + word];
    for (; allowed != 0; allowed &= allowed - 1) {
      const std::size_t place = word * 64 + std::countr_zero(allowed);
      if (place < insertable_.size()) key.push_back(mark_of(insertable_[place]));
    }
  }
  if (fragile) key.push_back(fragile_mark());
}

ItemSpan EditPolicy::items_of(ItemSpan key) const { return {key.begin(), std::ranges::lower_bound(key, item_count())}; }

// Whether the data shows `value` with each of the row's items outside its column.
bool EditPolicy::fits(Item value, ItemSpan original, ItemSpan items) const {
  const bool restored = contains(original, value);
  return !replaces_ || std::ranges::all_of(items, [&](Item other) {
    return columns_->of_item[other] == columns_->of_item[value] || (restored && contains(original, other)) ||
           may_stand_together(other, value);
  });
}

void EditPolicy::list_replacements(ItemSpan key, ItemSpan items, Item cell, std::vector<ItemChange>& changes) const {
  const ItemSpan original = items_of(key);
  std::size_t listed = 0;
  for (const Item value : values_[columns_->of_item[cell]]) {
    if (value == cell || contains(original, value) || !contains(key, mark_of(value))) continue;
    if (!fits(value, original, items)) continue;
    changes.push_back({cell, value});
    if (++listed == most_replacements_of_cell) return;
  }
}

void EditPolicy::list_changes(ItemSpan key, ItemSpan items, std::vector<ItemChange>& changes) const {
  const ItemSpan original = items_of(key);
  const bool last_item = items.size() == 1 && key.back() == fragile_mark();
  changes.clear();
  for (const Item item : items) {
    if (!editable_[item]) continue;
    if (removes_ && !last_item) changes.push_back({.removed = item});
    if (replaces_) list_replacements(key, items, item, changes);
  }
  for (const Item gone : original) {
    if (contains(items, gone) || !fits(gone, original, items)) continue;
    const auto stand_in = std::ranges::find_if(
        items, [&](Item item) { return replaces_ && columns_->of_item[item] == columns_->of_item[gone]; });
    changes.push_back({stand_in == items.end() ? no_item : *stand_in, gone});
  }
  if (replaces_) return;
  for (const Item item : insertable_) {
    if (!contains(items, item) && !contains(original, item)) changes.push_back({.added = item});
  }
}

}  // namespace ruleveil::priced
