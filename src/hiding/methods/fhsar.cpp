// Weng, Chen and Lo, 2008.
#include <algorithm>
#include <bit>
#include <tuple>

#include "hiding/classic/edit_kinds.hpp"
#include "hiding/classic/row_queue.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

using namespace classic;

struct Victim {
  Item item = 0;
  Count rules = 0;
  Count consequents = 0;
};

// The item that most of the row's open rules share. It has no rules if the row holds none.
Victim victim_in(const Draft& draft, ItemSpan row, const Secrets& open) {
  // By item, and zero between calls. A pattern can name thousands of rules, so each must cost only its own items.
  thread_local std::vector<std::uint32_t> places;
  places.resize(draft.problem.data.dictionary.size());
  std::vector<Victim> victims(1);
  victims.reserve(row.size() + 1);
  for (const Item item : row) {
    places[item] = std::uint32_t(victims.size());
    victims.push_back({item});
  }
  for (const Secret* secret : open) {
    if (std::ranges::any_of(secret->whole, [](Item item) { return places[item] == 0; })) continue;
    for (const Item item : secret->whole) ++victims[places[item]].rules;
    for (const Item item : secret->rule.consequent) ++victims[places[item]].consequents;
  }
  for (const Item item : row) places[item] = 0;

  Victim best;
  for (const Victim& victim : victims) {
    const bool is_better = std::tie(victim.rules, victim.consequents) > std::tie(best.rules, best.consequents);
    if (is_better && !draft.is_frozen(victim.item)) best = victim;
  }
  return best;
}

// The heaviest first, where the weight is rules / 2^(length - 1), as an exponent and a mantissa that cannot overflow.
RowKey by_weight(Count rules, std::size_t length) {
  const auto bits = Count(std::bit_width(std::uint64_t(rules)));
  return {Count(length) - bits, -(rules << (62 - bits))};
}

HidingPlan plan_fhsar(Runtime& runtime, const HidingProblem& problem) {
  require_removals(problem);
  Draft draft(runtime.ranks, problem);
  for (Secrets open = draft.holding(); !open.empty(); open = draft.holding()) {
    const auto ranking = [&](ItemSpan row, Count) -> std::optional<RowKey> {
      const Victim victim = victim_in(draft, row, open);
      return victim.rules == 0 ? std::nullopt : std::optional(by_weight(victim.rules, row.size()));
    };
    const auto edit = [&](SharedRow& row) {
      draft.remove(row, victim_in(draft, row.items, open).item);
      draft.retire_hidden(open);
    };
    if (!RowQueue(draft, ranking).edit_until(edit, [&] { return open.empty(); })) throw frozen_rule_error();
  }
  return {draft.edits()};
}

}  // namespace

HidingMethod fhsar_method() {
  return {"fhsar",
          "removes the item that most rules share, from short rows",
          {.edits = true, .freeze = true},
          {},
          plan_fhsar};
}

}  // namespace ruleveil
