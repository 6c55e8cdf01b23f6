// Menon, Sarkar and Mukherjee, 2005.
#include <algorithm>

#include "hiding/classic/edit_kinds.hpp"
#include "hiding/classic/quotas.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

using namespace classic;

// Items that break all the sets, taking each time the one that lies in most of those left.
Itemset items_breaking(Itemset sets, const Borders& borders, const Itemset& frozen) {
  Itemset removed;
  while (true) {
    std::map<Item, Count> shares;
    for (const Item set : sets) {
      for (const Item item : without(borders.sensitive[set].items, frozen)) ++shares[item];
    }
    if (shares.empty()) break;
    const Item victim = std::ranges::max_element(shares, {}, [](const auto& entry) { return entry.second; })->first;
    removed.push_back(victim);
    std::erase_if(sets, [&](Item set) { return contains(borders.sensitive[set].items, victim); });
  }
  normalize(removed);
  return removed;
}

HidingPlan fewest_rows(const Communicator& ranks, const HidingProblem& problem, const Borders& borders) {
  IntegerProgramme programme(problem);
  add_debts(programme, problem, borders);
  const auto class_of = [&](ItemSpan row) { return sensitive_sets_in(row, borders); };
  std::vector<Quota> quotas;
  for (const auto& [sets, rows] : tally_rows(ranks, problem, IntegerProgramme::most_variables, class_of)) {
    if (sets.empty()) continue;
    programme.add_variable(1, rows, {sets.begin(), sets.end()});
    quotas.push_back({sets, items_breaking(sets, borders, problem.request.frozen)});
  }
  const auto answer = programme.solve(ranks);
  if (!answer) throw hiding_error("the solver found no answer within its limit of nodes; raise --effort");
  HidingPlan plan{fill_quotas(ranks, problem, quotas, answer->values, class_of)};
  plan.account.proved_optimal = answer->is_optimal;
  return plan;
}

HidingPlan plan_exact_rows(Runtime& runtime, const HidingProblem& problem) {
  require_removals(problem);
  return hide_itemsets(runtime.ranks, problem,
                       [&](const Borders& borders) { return fewest_rows(runtime.ranks, problem, borders); });
}

}  // namespace

HidingMethod exact_rows_method() {
  return {"exact-rows",
          "an integer programme: the fewest rows changed",
          {.edits = true, .freeze = true, .effort = true},
          {},
          plan_exact_rows};
}

}  // namespace ruleveil
