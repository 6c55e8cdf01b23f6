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
constexpr std::size_t few_replacements_of_cell = 3;  // with fewer, a second cell may be changed to make room
constexpr std::size_t most_inserted_items = 64;

bool has_bit(const std::uint64_t* words, Item place) { return (words[place / 64] >> place % 64 & 1) != 0; }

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
  for (const Item item : {removed, also_removed}) {
    if (item != no_item) items.erase(std::ranges::lower_bound(items, item));
  }
  for (const Item item : {added, also_added}) {
    if (item != no_item) items.insert(std::ranges::lower_bound(items, item), item);
  }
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
    for (const Item item : named) open_column(columns_->of_item[item]);
  } else {
    choose_basket_items(problem, named);
    if (kinds == EditKinds::both) insertable_ = without(named, problem.request.frozen);
    if (insertable_.size() > most_inserted_items) insertable_.resize(most_inserted_items);
    for (Item place = 0; place < insertable_.size(); ++place) place_[insertable_[place]] = place;
  }
  for (const Item item : problem.request.frozen) editable_[item] = false;
  leads_ = editable_;
  if (replaces_) {
    counts_ = count_items(ranks, problem.data.rows, item_count());
    find_replacements(ranks, problem.data.rows);
    if (add_followers(problem, named)) find_replacements(ranks, problem.data.rows);
  }
  matters_ = editable_;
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

void EditPolicy::open_column(std::uint32_t column) {
  for (Item item = 0; item < item_count(); ++item) {
    if (columns_->of_item[item] == column) editable_[item] = true;
  }
}

// Opens each column in which a frequent value leaves a secret's item no alternative. False if there is none.
bool EditPolicy::add_followers(const HidingProblem& problem, const Itemset& named) {
  const std::vector<bool> before = editable_;
  for (const Item secret : named) {
    for (Item item = 0; leads_[secret] && item < item_count(); ++item) {
      if (editable_[item] || counts_[item] < problem.lowered.least_count()) continue;
      const auto is_as_pinned = [&](Item value) { return seen_together(item, value) == (value == secret); };
      if (std::ranges::all_of(values_[columns_->of_item[secret]], is_as_pinned)) open_column(columns_->of_item[item]);
    }
  }
  for (const Item item : problem.request.frozen) editable_[item] = false;
  return editable_ != before;
}

void EditPolicy::find_replacements(const Communicator& ranks, const Partition& rows) {
  values_.assign(columns_->names.size(), {});
  insertable_.clear();
  for (Item item = 0; item < item_count(); ++item) {
    if (editable_[item] && counts_[item] > 0) values_[columns_->of_item[item]].push_back(item);
  }
  for (std::vector<Item>& values : values_) {
    std::ranges::stable_sort(values, [&](Item first, Item second) { return counts_[first] > counts_[second]; });
    if (values.size() > most_values_of_column) values.resize(most_values_of_column);
    insertable_.insert(insertable_.end(), values.begin(), values.end());
  }
  normalize(insertable_);
  for (Item place = 0; place < insertable_.size(); ++place) place_[insertable_[place]] = place;
  find_pairs(ranks, rows);
  forget_stray_pairs(ranks, rows);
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

bool EditPolicy::seen_together(Item item, Item value) const { return has_bit(&pairs_[item * words_], place_[value]); }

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
    key.insert(key.end(), {Item(allowed), Item(allowed >> 32)});
  }
  key.push_back(Item(fragile));
}

bool EditPolicy::is_marked(ItemSpan key, Item value) const {
  return (key[items_of(key).size() + place_[value] / 32] >> place_[value] % 32 & 1) != 0;
}

// Two values that the row had from the start may stand together, however rare they are.
bool EditPolicy::clashes(Item value, Item other, ItemSpan original) const {
  return columns_->of_item[other] != columns_->of_item[value] && !may_stand_together(other, value) &&
         !(contains(original, value) && contains(original, other));
}

bool EditPolicy::fits(Item value, ItemSpan original, ItemSpan items) const {
  return !replaces_ || std::ranges::none_of(items, [&](Item other) { return clashes(value, other, original); });
}

// The row's value in the column of `value`, or no_item.
Item EditPolicy::cell_in(ItemSpan items, Item value) const {
  const auto cell =
      std::ranges::find(items, columns_->of_item[value], [&](Item item) { return columns_->of_item[item]; });
  return cell == items.end() ? no_item : *cell;
}

// Completes a change that one other cell stands against. That cell goes back to its own value if it can.
std::optional<ItemChange> EditPolicy::with_follower(ItemSpan key, ItemSpan items, ItemChange change) const {
  const ItemSpan original = items_of(key);
  const auto in_the_way = [&](Item other) { return clashes(change.added, other, original); };
  if (std::ranges::count_if(items, in_the_way) != 1) return std::nullopt;
  const Item follower = *std::ranges::find_if(items, in_the_way);
  if (!editable_[follower]) return std::nullopt;
  Itemset changed(items.begin(), items.end());
  change.apply_to(changed);
  change.also_removed = follower;
  change.also_added = cell_in(original, follower);
  if (change.also_added != no_item && fits(change.also_added, original, changed)) return change;
  if (contains(original, change.added)) return std::nullopt;
  for (const Item value : values_[columns_->of_item[follower]]) {
    change.also_added = value;
    if (is_marked(key, value) && fits(value, original, changed)) return change;
  }
  return std::nullopt;
}

void EditPolicy::list_replacements(ItemSpan key, ItemSpan items, Item cell, std::vector<ItemChange>& changes) const {
  const std::uint32_t column = columns_->of_item[cell];
  // A bit for each value that at least one, or at least two, of the other cells stand against.
  std::vector<std::uint64_t> once(words_);
  std::vector<std::uint64_t> twice(words_);
  for (const Item other : items) {
    for (std::size_t word = 0; other != cell && word < words_; ++word) {
      twice[word] |= once[word] & ~pairs_[other * words_ + word];
      once[word] |= ~pairs_[other * words_ + word];
    }
  }
  const Item own_value = cell_in(items_of(key), cell);
  const auto is_open = [&](Item value) { return value != cell && value != own_value && is_marked(key, value); };
  const std::size_t first = changes.size();
  for (const Item value : values_[column]) {
    if (has_bit(once.data(), place_[value]) || !is_open(value)) continue;
    changes.push_back({cell, value});
    if (changes.size() - first == most_replacements_of_cell) return;
  }
  for (const Item value : values_[column]) {
    if (changes.size() - first >= few_replacements_of_cell) return;
    if (!has_bit(once.data(), place_[value]) || has_bit(twice.data(), place_[value]) || !is_open(value)) continue;
    if (const auto change = with_follower(key, items, {cell, value})) changes.push_back(*change);
  }
}

void EditPolicy::list_changes(ItemSpan key, ItemSpan items, std::vector<ItemChange>& changes) const {
  const ItemSpan original = items_of(key);
  const bool last_item = items.size() == 1 && key.back() != 0;
  changes.clear();
  for (const Item item : items) {
    if (!leads_[item]) continue;
    if (removes_ && !last_item) changes.push_back({.removed = item});
    if (replaces_) list_replacements(key, items, item, changes);
  }
  for (const Item gone : original) {
    if (contains(items, gone)) continue;
    const ItemChange undoing{replaces_ ? cell_in(items, gone) : no_item, gone};
    if (fits(gone, original, items)) {
      changes.push_back(undoing);
    } else if (const auto change = with_follower(key, items, undoing)) {
      changes.push_back(*change);
    }
  }
  if (replaces_) return;
  for (const Item item : insertable_) {
    if (!contains(items, item) && !contains(original, item)) changes.push_back({.added = item});
  }
}

}  // namespace ruleveil::priced
