#pragma once

#include "hiding/priced/editable_items.hpp"
#include "hiding/priced/rule_blocks.hpp"
#include "hiding/priced/settings.hpp"
#include "hiding/priced/spread.hpp"

namespace ruleveil::priced {

using SecretId = std::uint32_t;  // a position in Ledger::secrets, and in HidingProblem::sensitive

struct TrackedRule {
  Entry whole = 0;
  Entry antecedent = 0;
};

struct TrackedSecret {
  TrackedRule rule;
  Demand demand;
  Item surest_victim = no_item;  // the item to give up when there is no time to choose
};

// All that is needed to score any plan from the counts of some itemsets, without mining again. It is the same on
// every rank, and its size does not grow with the rows.
struct Ledger {
  ItemsetTable itemsets;       // with their counts in the data
  Entry priced_entries = 0;    // the itemsets of rules come first; the rest are only watched
  double itemsets_of_row = 0;  // in the mean
  EffectFinder effects;
  Thresholds stated;
  Count reach = 0;  // the score is right while no count moves further than this

  RuleBlocks rules;
  bool is_sample = false;  // whether the rules stand for more, so that the score is an estimate

  std::vector<TrackedSecret> secrets;
  Lists secrets_of_entry;
  // The secrets that are exposed in the data and hold no other such secret's itemset, the largest debt first.
  std::vector<SecretId> roots;
  std::vector<TrackedRule> kept;

  LengthMarkers lengths;
  std::vector<Balance> balances;
  Lists balances_of_entry;

  std::vector<Count> ceilings;  // by entry: what no edit may raise its count past; empty if nothing is inserted

  ItemSpan operator[](Entry entry) const { return itemsets[entry]; }
  ItemSpan whole_of(SecretId secret) const { return itemsets[secrets[secret].rule.whole]; }
  std::size_t bytes() const;
};

// How much room a ledger leaves for plans. More room costs time.
struct Room {
  double depth = 0.9;  // if items are inserted, itemsets are tracked down to this share of the minimum count
  Count stretch = 1;   // multiplies the reach
  bool has_guards = true;
  Count further_rows = 0;                 // that are edited for other ends than the secret rules
  const ItemsetTable* watched = nullptr;  // more itemsets to count, with their counts
};

// `kept` are the rules that must survive. `between_steps` may throw, to stop. Collective.
Ledger make_ledger(const Communicator& ranks, const HidingProblem& problem, const EditableItems& editable,
                   const std::vector<Rule>& kept, const SearchSettings& settings, Room room,
                   const std::function<void()>& between_steps);

}  // namespace ruleveil::priced
