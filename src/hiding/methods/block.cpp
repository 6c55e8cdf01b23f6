// Saygin, Verykios and Clifton, 2001. In the draft, a removal stands for a 1 made unknown, and an unknown for a 0.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "hiding/classic/decrease.hpp"
#include "hiding/classic/row_queue.hpp"
#include "hiding/method.hpp"
#include "hiding/tuning.hpp"
#include "hiding/unknowns.hpp"
#include "parallel/rows.hpp"

namespace ruleveil {
namespace {

using namespace classic;

void check_data(const Database& data) {
  if (data.is_table()) {
    throw input_error(
        "--method block does not suit a table, where a row's other value would give a decoy away; use dsr with "
        "--edits remove to blank cells");
  }
  for (const std::string& name : data.dictionary.names()) {
    if (!data.dictionary.find(unknown_name(name))) continue;
    throw input_error(fmt::format("--method block writes an unknown {} as {}, which is an item already; rename that",
                                  name, unknown_name(name)));
  }
}

void block_support(Draft& draft, const Secret& secret) {
  const Itemset removable = without(secret.whole, draft.problem.request.frozen);
  const auto ranking = [&](ItemSpan row, Count) {
    return !removable.empty() && contains_all(row, secret.whole) ? std::optional(RowKey{Count(row.size())})
                                                                 : std::nullopt;
  };
  const auto edit = [&](SharedRow& row) {
    draft.remove(row, std::ranges::max(removable, {}, [&](Item item) { return draft.count_of(item); }));
  };
  RowQueue(draft, ranking).edit_until(edit, [&] { return secret.counts.whole < secret.demand.least_count(); });
}

// Makes the antecedent possible in rows that hold neither side, for as long as they last. If `by_turns`, only as often
// as is needed when each such step follows a step on the consequent.
void block_antecedent(Draft& draft, const Secret& secret, bool by_turns) {
  const Rule& rule = secret.rule;
  const auto missing_from = [&](ItemSpan row) {
    Itemset missing = rule.antecedent;
    std::erase_if(missing, [&](Item item) { return draft.may_hold(row, {&item, 1}); });
    return missing;
  };
  const auto ranking = [&](ItemSpan row, Count) -> std::optional<RowKey> {
    const Itemset missing = missing_from(row);
    const bool is_frozen = std::ranges::any_of(missing, [&](Item item) { return draft.is_frozen(item); });
    if (missing.empty() || is_frozen || contains_all(row, rule.consequent)) return std::nullopt;
    return RowKey{Count(missing.size()), Count(row.size())};
  };
  Count turns = by_turns ? 1 : 0;
  const auto edit = [&](SharedRow& row) {
    Itemset items = row.items;
    for (const Item item : missing_from(row.items)) items.push_back(draft.unknown(item));
    normalize(items);
    draft.rewrite(row, items);
    turns += Count(by_turns);
  };
  RowQueue(draft, ranking).edit_until(edit, [&] {
    return !secret.demand.exposes({secret.counts.whole - turns, secret.counts.antecedent});
  });
}

// Calls `visit` with the unknown items of a row of this rank, and whether the data has each.
void for_each_unknown(const Draft& draft, Count row, const std::function<void(Item item, bool is_present)>& visit) {
  const ItemSpan original = draft.problem.data.rows[row];
  const ItemSpan items = draft.local_row(row);
  for (const Item item : without(original, items)) visit(item, true);
  for (const Item mark : without(items, original)) {
    const Item item = mark - draft.unknown(0);
    if (!contains(original, item)) visit(item, false);
  }
}

// For each item, its unknowns over a true 1 less those over a true 0.
std::vector<Count> imbalances(const Draft& draft) {
  std::vector<Count> excess(draft.problem.data.dictionary.size());
  for (Count row = 0; row < draft.problem.data.rows.size(); ++row) {
    for_each_unknown(draft, row, [&](Item item, bool is_present) { excess[item] += is_present ? 1 : -1; });
  }
  draft.ranks.sum(excess);
  return excess;
}

// Blocks the item in up to `wanted` random rows that have it, or that lack it. Returns how many it was short.
Count add_decoys(Draft& draft, Item item, bool is_present, Count wanted, std::uint64_t salt) {
  const Partition& data = draft.problem.data.rows;
  RowQueue queue(draft, [&](ItemSpan row, Count number) -> std::optional<RowKey> {
    const bool will_do = is_present
                             ? contains(row, item) && row.size() > 1 && row[1] < draft.unknown(0)
                             : !contains(data[number - data.first_row], item) && !draft.may_hold(row, {&item, 1});
    if (!will_do) return std::nullopt;
    return RowKey{Count(Random({salt, item, std::uint64_t(number)}).next())};
  });
  const Item mark = draft.unknown(item);
  while (wanted > 0) {
    std::vector<Nominee> batch = queue.best(wanted);
    if (batch.empty()) break;
    for (Nominee& nominee : batch) {
      const Itemset& items = nominee.row.items;
      draft.rewrite(nominee.row, is_present ? without(items, {&item, 1}) : united(items, {&mark, 1}));
    }
    wanted -= Count(batch.size());
  }
  return wanted;
}

// Evens out the items that have too few unknowns over 1s, or over 0s. Returns the decoys that found no row.
Count balance(Draft& draft, bool is_present, std::uint64_t salt) {
  const std::vector<Count> excess = imbalances(draft);
  Count short_by = 0;
  for (Item item = 0; item < excess.size(); ++item) {
    const Count wanted = is_present ? -excess[item] : excess[item];
    if (wanted > 0) short_by += add_decoys(draft, item, is_present, wanted, salt);
  }
  return short_by;
}

HidingPlan blocked_release(const Draft& draft) {
  const Database& data = draft.problem.data;
  std::vector<Count> unknowns(data.dictionary.size());
  for (Count row = 0; row < data.rows.size(); ++row) {
    for_each_unknown(draft, row, [&](Item item, bool) { ++unknowns[item]; });
  }
  draft.ranks.sum(unknowns);
  std::vector<std::string> names = data.dictionary.names();
  for (Item item = 0; item < unknowns.size(); ++item) {
    if (unknowns[item] > 0) names.push_back(unknown_name(names[item]));
  }
  Database release{Dictionary(names)};
  std::vector<Item> renumbered;
  for (const std::string& name : data.dictionary.names()) renumbered.push_back(*release.dictionary.find(name));
  for (Count row = 0; row < data.rows.size(); ++row) {
    Itemset items;
    for (const Item item : draft.local_row(row)) {
      if (item < renumbered.size()) items.push_back(renumbered[item]);
    }
    for_each_unknown(draft, row, [&](Item item, bool) {
      items.push_back(*release.dictionary.find(unknown_name(data.dictionary.name(item))));
    });
    normalize(items);
    release.rows.append(items);
  }
  number_rows(draft.ranks, release.rows);
  HidingPlan plan{.rebuilt = std::move(release)};
  plan.account.notes = {
      fmt::format("{} cells are unknown, written as ?ITEM, decoys included; a rule holds when it is certain",
                  std::reduce(unknowns.begin(), unknowns.end()))};
  return plan;
}

HidingPlan plan_block(Runtime& runtime, const HidingProblem& problem) {
  const std::string mode = tuned_choice(problem.request, "mode", {"confidence", "support", "antecedent", "alternate"});
  check_data(problem.data);
  Draft draft(runtime.ranks, problem);
  const Secrets open = draft.holding();
  if (open.empty()) return {};
  const std::uint64_t salt = problem.private_key;
  for (const Secret* secret : open) {
    if (mode == "support") block_support(draft, *secret);
    if (mode == "antecedent" || mode == "alternate") block_antecedent(draft, *secret, mode == "alternate");
    decrease_consequent(draft, *secret);
  }
  Count short_by = balance(draft, true, salt);
  // Those decoys can bring a rule back. Decoys over 0s cannot.
  finish_with_dsr(draft);
  short_by += balance(draft, false, salt);
  HidingPlan blocked = blocked_release(draft);
  if (mode == "confidence" || mode == "support") blocked.unknowns = Unknowns::are_skipped;
  if (short_by > 0)
    blocked.account.notes.push_back(fmt::format("{} unknowns have no decoy, for want of rows", short_by));
  return blocked;
}

}  // namespace

HidingMethod block_method() {
  return {"block",          "marks cells as unknown, among as many decoys", {.freeze = true}, {"mode"}, plan_block,
          PlanKind::rebuilt};
}

}  // namespace ruleveil
