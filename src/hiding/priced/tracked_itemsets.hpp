#pragma once

#include "hiding/priced/edit_policy.hpp"
#include "parallel/runtime.hpp"

namespace ruleveil::priced {

// The itemsets whose counts decide what a plan of edits costs, in three runs.
struct TrackedItemsets {
  ItemsetTable table;
  // Up to here: the itemsets that may bear a rule and that an edit can change, with all their subsets.
  Count bearers_end = 0;
  // Then the guards: the smallest untracked itemsets that an insertion can raise. While they stay infrequent, so does
  // every itemset that is not tracked. After them come the sides of named rules that are still missing.
  Count guards_end = 0;
};

// Tracks itemsets down to `least_count`, which lies under the minimum count if items are inserted. Collective.
TrackedItemsets track_itemsets(Runtime& runtime, const HidingProblem& problem, const EditPolicy& policy,
                               const std::vector<Rule>& named_rules, Count least_count);

}  // namespace ruleveil::priced
