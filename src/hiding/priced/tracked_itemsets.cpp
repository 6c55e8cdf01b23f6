#include "hiding/priced/tracked_itemsets.hpp"

#include <algorithm>
#include <numeric>

#include "mining/counting.hpp"
#include "mining/frequent.hpp"

namespace ruleveil::priced {
namespace {

void leave_out(ItemSpan itemset, std::size_t place, Itemset& rest) {
  rest.assign(itemset.begin(), itemset.end());
  rest.erase(rest.begin() + Count(place));
}

ItemsetTable touched_with_subsets(const ItemsetIndex& index, const EditPolicy& policy) {
  const ItemsetTable& all = index.table();
  std::vector<bool> wanted(all.size());
  std::vector<Count> touched;
  for (Count entry = 0; entry < all.size(); ++entry) {
    if (std::ranges::any_of(all[entry], [&](Item item) { return policy.may_edit(item); })) touched.push_back(entry);
  }
  // An untouched subset of a touched itemset is frequent with one of its editable items, so one step finds it.
  Itemset rest;
  for (const Count entry : touched) {
    wanted[entry] = true;
    for (std::size_t place = 0; all[entry].size() > 1 && place < all[entry].size(); ++place) {
      if (!policy.may_edit(all[entry][place])) continue;
      leave_out(all[entry], place, rest);
      wanted[index.find(rest).value()] = true;
    }
  }
  ItemsetTable table;
  for (Count entry = 0; entry < all.size(); ++entry) {
    if (wanted[entry]) table.append(all[entry], all.counts[entry]);
  }
  return table;
}

// The members of the negative border that hold an insertable item and that a row could hold.
std::vector<Itemset> guards_of(const ItemsetIndex& index, const EditPolicy& policy, Count max_length) {
  const ItemsetTable& all = index.table();
  std::vector<Itemset> guards;
  Itemset guard;
  Itemset rest;
  for (const Item added : policy.insertable()) {
    if (!index.find({&added, 1})) {
      guards.push_back({added});
      continue;
    }
    for (Count entry = 0; entry < all.size(); ++entry) {
      const ItemSpan base = all[entry];
      const auto rules_out = [&](Item item) { return item == added || !policy.may_stand_together(item, added); };
      if (Count(base.size()) >= max_length || std::ranges::any_of(base, rules_out)) continue;
      guard.assign(base.begin(), base.end());
      ItemChange{.added = added}.apply_to(guard);
      bool minimal = !index.find(guard);
      for (std::size_t place = 0; minimal && place < guard.size(); ++place) {
        leave_out(guard, place, rest);
        minimal = index.find(rest).has_value();
      }
      if (minimal) guards.push_back(guard);
    }
  }
  return guards;
}

void append_counted(const Communicator& ranks, const Partition& rows, std::vector<Itemset> itemsets,
                    ItemsetTable& table) {
  std::ranges::sort(itemsets);
  itemsets.erase(std::unique(itemsets.begin(), itemsets.end()), itemsets.end());
  if (itemsets.empty()) return;
  const std::vector<Count> counts = count_itemsets(ranks, rows, itemsets);
  for (std::size_t index = 0; index < itemsets.size(); ++index) table.append(itemsets[index], counts[index]);
}

std::vector<Itemset> missing_sides(const ItemsetTable& table, const std::vector<Rule>& rules) {
  const ItemsetIndex index(table);
  std::vector<Itemset> missing;
  for (const Rule& rule : rules) {
    for (const Itemset& side : {rule.antecedent, rule.whole()}) {
      if (!index.find(side)) missing.push_back(side);
    }
  }
  return missing;
}

}  // namespace

TrackedItemsets track_itemsets(Runtime& runtime, const HidingProblem& problem, const EditPolicy& policy,
                               const std::vector<Rule>& named_rules, Count least_count) {
  const Partition& rows = problem.data.rows;
  const MiningLimits& limits = problem.request.limits;
  const bool deeper = least_count < problem.lowered.least_count();
  const ItemsetTable deep_table =
      deeper ? mine_frequent(runtime, rows, problem.data.dictionary.size(), least_count, limits) : ItemsetTable{};
  const ItemsetIndex deep_index(deep_table);
  const ItemsetIndex& index = deeper ? deep_index : problem.frequent;

  TrackedItemsets tracked{touched_with_subsets(index, policy)};
  tracked.bearers_end = tracked.table.size();
  append_counted(runtime.ranks, rows, guards_of(index, policy, limits.max_length), tracked.table);
  tracked.guards_end = tracked.table.size();
  append_counted(runtime.ranks, rows, missing_sides(tracked.table, named_rules), tracked.table);
  return tracked;
}

}  // namespace ruleveil::priced
