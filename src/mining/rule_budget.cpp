#include "mining/rule_budget.hpp"

#include <algorithm>
#include <atomic>

#include "mining/rules.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

constexpr Count itemsets_per_task = 256;

// Adds up the rules of the wanted itemsets, and stops as soon as this rank has too many.
void check_sum(const Communicator& ranks, const RuleBudget& budget, const std::function<Count(Count)>& rules_of) {
  const ItemsetTable& table = budget.frequent.table();
  const Communicator::Range share = ranks.share_of(table.size());
  std::atomic<Count> total = 0;
  ranks.agree([&] {
    parallel_blocks(share.end - share.begin, itemsets_per_task, [&](Count begin, Count end, int) {
      Count rules = 0;
      for (Count whole = share.begin + begin; whole < share.begin + end; ++whole) {
        if (budget.is_wanted(table[whole])) rules += rules_of(whole);
      }
      budget.limits.check_rules(total += rules);
    });
  });
  budget.limits.check_rules(ranks.sum(total.load()));
}

bool may_exceed(const ItemsetTable& table, Count max_rules) {
  Count splits = 0;
  for (Count whole = 0; whole < table.size() && splits <= max_rules; ++whole) splits += Count{1} << table[whole].size();
  return splits > max_rules;
}

}  // namespace

// A rule holds if one item of its antecedent alone is enough.
void RuleBudget::check_roughly(const Communicator& ranks) const {
  constexpr Count least_length = 8;  // shorter itemsets have few rules
  check_sum(ranks, *this, [&](Count whole) -> Count {
    const ItemSpan items = frequent.table()[whole];
    const auto length = Count(items.size());
    if (length < least_length || length > limits.max_length || length > limits.max_consequent) return 0;
    const Count weak = std::ranges::count_if(items, [&](Item item) {
      return !thresholds.holds({frequent.table().counts[whole], frequent.count_of({&item, 1})});
    });
    return weak < length ? (Count{1} << length) - (Count{1} << weak) - 1 : 0;
  });
}

void RuleBudget::check(const Communicator& ranks) const {
  if (!may_exceed(frequent.table(), limits.max_rules)) return;
  check_roughly(ranks);
  check_sum(ranks, *this, [&](Count whole) {
    Count rules = 0;
    for_each_rule(frequent, whole, whole + 1, thresholds, limits, [&](const RuleView&) { ++rules; });
    return rules;
  });
}

}  // namespace ruleveil
