#include "hiding/classic/decrease.hpp"

#include <algorithm>

#include "hiding/classic/row_queue.hpp"

namespace ruleveil::classic {
namespace {

struct Victim {
  Item item = 0;
  Count peers_served = -1;
};

Victim choose_victim(const Draft& draft, ItemSpan row, const Itemset& removable, const Secrets& peers) {
  Victim best;
  for (const Item item : removable) {
    const Count served = std::ranges::count_if(peers, [&](const Secret* peer) {
      return contains(peer->rule.consequent, item) && contains_all(row, peer->whole);
    });
    if (served > best.peers_served ||
        (served == best.peers_served && draft.count_of(item) > draft.count_of(best.item))) {
      best = {item, served};
    }
  }
  return best;
}

}  // namespace

Itemset removable_items(const Draft& draft, const Secret& secret) {
  const Itemset& frozen = draft.problem.request.frozen;
  Itemset items = without(secret.rule.consequent, frozen);
  if (items.empty()) items = without(secret.rule.antecedent, frozen);
  if (items.empty()) throw frozen_rule_error();
  return items;
}

void decrease_consequent(Draft& draft, const Secret& secret, Secrets peers) {
  if (!draft.holds(secret)) return;
  const Itemset removable = removable_items(draft, secret);
  draft.retire_hidden(peers);
  const auto ranking = [&](ItemSpan row, Count) -> std::optional<RowKey> {
    if (!contains_all(row, secret.whole)) return std::nullopt;
    return RowKey{-choose_victim(draft, row, removable, peers).peers_served, Count(row.size())};
  };
  // The row holds both sides of a rule, so it keeps an item.
  const auto edit = [&](SharedRow& row) {
    draft.remove(row, choose_victim(draft, row.items, removable, peers).item);
    draft.retire_hidden(peers);
  };
  RowQueue(draft, ranking).edit_until(edit, [&] { return !draft.holds(secret); });
}

void finish_with_dsr(Draft& draft) {
  for (Secrets open = draft.holding(); !open.empty(); open = draft.holding()) {
    for (const Secret* secret : open) decrease_consequent(draft, *secret);
  }
}

}  // namespace ruleveil::classic

namespace ruleveil {

std::vector<Edit> finished_with_dsr(const Communicator& ranks, const HidingProblem& problem,
                                    const std::vector<Edit>& edits) {
  classic::Draft draft(ranks, problem, edits);
  finish_with_dsr(draft);
  return draft.edits();
}

}  // namespace ruleveil
