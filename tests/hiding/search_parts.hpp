#pragma once

#include "hiding/priced/plan_state.hpp"
#include "trial.hpp"

namespace ruleveil::test {

// A search of one trial, up to its first step.
struct Parts {
  explicit Parts(const Trial& trial, std::size_t table_bytes = 0)
      : dealt({}, trial),
        editable({}, dealt.problem, dealt.problem.edits),
        ledger(priced::make_ledger({}, dealt.problem, editable, {}, settings, {.stretch = 1000}, [] {})),
        policy(editable, ledger),
        pool(*priced::gather_pool({}, EditedRows(dealt.data.rows), policy.keys, {}, settings.pool)),
        space{settings, ledger, policy, pool, ledger.itemsets.counts},
        memory{std::size_t{1} << 30, priced::RemovalTable({}, space, table_bytes)},
        state(space, memory) {}

  void take_random_step(Random& random) {
    const auto variant = priced::VariantId(random.below(state.graph.size()));
    std::vector<priced::StepId> steps;
    state.graph.for_each_step(
        variant, [](Item, Item) { return true; }, [&](priced::StepId step) { steps.push_back(step); });
    if (!steps.empty()) state.take(steps[random.below(steps.size())], 1 + Count(random.below(2)));
  }

  Rows release() const {
    EditedRows rows(dealt.data.rows);
    apply_plan({}, state.plan(), pool, policy.keys, {}, 1, rows);
    return dealt.after(rows.edits());
  }

  Dealt dealt;
  priced::SearchSettings settings{.table_threads = 1, .price_lag = 0};
  priced::EditableItems editable;
  priced::Ledger ledger;
  priced::EditPolicy policy;
  priced::Pool pool;
  priced::SearchSpace space;
  priced::SearchMemory memory;
  priced::PlanState state;
};

inline Trial trial_with_depths(Random& random) {
  Trial trial = random_trial(random, 120, 7);
  trial.request.margin = {1, 50};
  trial.request.literal = false;
  return trial;
}

// Four columns of three values each.
inline Trial trial_of_table(Random& random) {
  Trial trial(Rows(150), {rule_of("a>d"), rule_of("g>j")}, 6, {1, 5});
  trial.request.edits = EditKinds::replace;
  trial.columns.names.assign(9, "column");
  for (Item item = 0; item < 26; ++item) trial.columns.of_item.push_back(item / 3);
  for (Itemset& row : trial.rows) {
    for (Item column = 0; column < 4; ++column) row.push_back(3 * column + Item(random.below(3)));
  }
  return trial;
}

}  // namespace ruleveil::test
