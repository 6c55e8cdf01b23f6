// Modi, Rao and Patel, 2010.
#include <algorithm>

#include "hiding/classic/edit_kinds.hpp"
#include "hiding/classic/sensitivity.hpp"
#include "hiding/method.hpp"
#include "hiding/tuning.hpp"

namespace ruleveil {
namespace {

using namespace classic;

// The rules that hold, grouped by consequent, the most sensitive group first.
std::vector<Secrets> clusters_of(const Draft& draft) {
  std::map<Itemset, Secrets> by_consequent;
  for (const Secret* secret : draft.holding()) by_consequent[secret->rule.consequent].push_back(secret);
  std::vector<Secrets> clusters;
  clusters.reserve(by_consequent.size());
  for (auto& entry : by_consequent) clusters.push_back(std::move(entry.second));
  std::ranges::stable_sort(clusters, {}, [](const Secrets& cluster) { return -Sensitivity(cluster).total(); });
  return clusters;
}

void hide_cluster(Draft& draft, Secrets open) {
  const Sensitivity sensitivity(open);
  const Item victim =
      std::ranges::max(open.front()->rule.consequent, {}, [&](Item item) { return draft.count_of(item); });
  draft.retire_hidden(open);
  const auto ranking = [&](ItemSpan row, Count) { return sensitivity.key(row, open); };
  const auto edit = [&](SharedRow& row) {
    draft.remove(row, victim);
    draft.retire_hidden(open);
  };
  RowQueue(draft, ranking).edit_until(edit, [&] { return open.empty(); });
}

HidingPlan plan_dsrrc(Runtime& runtime, const HidingProblem& problem) {
  require_removals(problem);
  if (tuned_choice(problem.request, "consequents", {"single", "any"}) == "single" &&
      std::ranges::any_of(problem.secrets,
                          [](const RulePattern& secret) { return secret.named.consequent.size() > 1; })) {
    throw input_error("--method dsrrc takes rules with one item on the right; use mdsrrc, or --set consequents=any");
  }
  Draft draft(runtime.ranks, problem);
  for (auto clusters = clusters_of(draft); !clusters.empty(); clusters = clusters_of(draft)) {
    for (const Secrets& cluster : clusters) hide_cluster(draft, cluster);
  }
  return {draft.edits()};
}

}  // namespace

HidingMethod dsrrc_method() {
  return {"dsrrc", "dsr on clusters of rules with the same right side", {.edits = true}, {"consequents"}, plan_dsrrc};
}

}  // namespace ruleveil
