#pragma once

#include "hiding/priced/tracked_itemsets.hpp"

namespace ruleveil::priced {

using SecretId = std::uint32_t;  // a position in Ledger::secrets

struct TrackedRule {
  Entry whole = 0;
  Entry antecedent = 0;

  auto operator<=>(const TrackedRule&) const = default;
};

// The rules over one itemset that a plan could lose or create, as a run of RuleList::antecedents.
struct RuleGroup {
  Entry whole = 0;
  std::uint32_t held = 0;    // so many hold in the data,
  std::uint32_t unheld = 0;  // and the next so many do not
};

struct RuleList {
  std::vector<RuleGroup> groups;
  std::vector<Entry> antecedents;
  Count settled = 0;  // lost and ghost rules that are left out of the groups
};

// All that is needed to score any plan exactly from the counts of some itemsets, without mining again. It is the
// same on every rank, and its size does not grow with the rows.
struct Ledger {
  TrackedItemsets itemsets;
  SubsetTrie trie;
  Thresholds stated;
  Thresholds lowered;
  Count reach = 0;  // the score is exact while no count moves further than this

  RuleList rules;  // those that fall with a secret are settled

  std::vector<TrackedRule> secrets;         // sorted; with those that a pattern would match if edits made them hold
  std::vector<std::uint32_t> first_secret;  // by entry: the secrets with that whole, up to the next entry's
  std::vector<TrackedRule> kept;
  std::vector<Count> ceilings;  // by entry: what no step may raise its count past

  ItemSpan operator[](Entry entry) const { return itemsets.table[entry]; }
  ItemSpan whole_of(SecretId secret) const { return itemsets.table[secrets[secret].whole]; }
};

// How much room a ledger leaves for plans. More room costs time.
struct Depth {
  Count least_count = 0;  // of a tracked itemset
  Count stretch = 1;      // multiplies the reach
  Count growth = 1;       // a value of a table may become so many times as common
};

// `kept` are the rules that must survive. Collective.
Ledger make_ledger(Runtime& runtime, const HidingProblem& problem, const EditPolicy& policy,
                   const std::vector<Rule>& kept, Depth depth);

}  // namespace ruleveil::priced
