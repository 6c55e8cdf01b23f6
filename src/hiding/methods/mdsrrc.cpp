// Domadiya and Rao, 2013.
#include <algorithm>
#include <tuple>

#include "hiding/classic/edit_kinds.hpp"
#include "hiding/classic/sensitivity.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

using namespace classic;

// What follows from the rules that are still open.
struct Aim {
  explicit Aim(const Secrets& open) : sensitivity(open) {
    std::map<Item, Secrets> by_consequent_item;
    for (const Secret* secret : open) {
      for (const Item item : secret->rule.consequent) by_consequent_item[item].push_back(secret);
    }
    for (const auto& [item, rules] : by_consequent_item) {
      if (std::tuple(rules.size(), sensitivity.of(item)) > std::tuple(targets.size(), sensitivity.of(victim))) {
        victim = item;
        targets = rules;
      }
    }
  }

  Sensitivity sensitivity;
  Item victim = 0;  // the item in the most consequents
  Secrets targets;  // the rules with those consequents
};

HidingPlan plan_mdsrrc(Runtime& runtime, const HidingProblem& problem) {
  require_removals(problem);
  Draft draft(runtime.ranks, problem);
  for (Secrets open = draft.holding(); !open.empty(); open = draft.holding()) {
    Aim aim(open);
    const Item victim = aim.victim;
    const auto ranking = [&](ItemSpan row, Count) { return aim.sensitivity.key(row, aim.targets); };
    const auto edit = [&](SharedRow& row) {
      draft.remove(row, victim);
      if (draft.retire_hidden(open)) aim = Aim(open);
    };
    RowQueue(draft, ranking).edit_until(edit, [&] { return open.empty() || aim.victim != victim; });
  }
  return {draft.edits()};
}

}  // namespace

HidingMethod mdsrrc_method() {
  return {"mdsrrc",
          "removes the item in the most right sides, from the most sensitive rows",
          {.edits = true},
          {},
          plan_mdsrrc};
}

}  // namespace ruleveil
