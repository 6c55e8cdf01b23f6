#pragma once

#include "hiding/priced/ledger.hpp"

namespace ruleveil::priced {

// How far the ledger's rules lie from their thresholds under some counts.
//
// Most rules lie so far away that a small move can neither flip them nor price them. So the rules are sorted into ever
// narrower lists round the counts of a recent moment, and a pass reads only the narrowest list that is wide enough.
class Margins {
 public:
  explicit Margins(const Ledger& ledger);

  // Call after counts have changed, before anything else.
  void update(const std::vector<Count>& counts);
  // Makes the lists anew round the current counts, and returns the work that it took.
  Count recentre();
  void drop_lists();

  // A list that has every rule within `distance` rows of flipping, and counts the other flipped ones as settled.
  const RuleList& rules_within(double distance) const;
  bool within_reach() const { return beyond_reach_ == 0; }

  // The count that a rule with this antecedent needs for its confidence.
  Count needed(Entry antecedent) const { return needed_[antecedent]; }
  // As floats: a rule's support margin is level(whole), and its confidence margin level(whole) - bar(antecedent).
  // Both are half a row off, so that neither is ever zero.
  float level(Entry whole) const { return levels_[whole]; }
  float bar(Entry antecedent) const { return bars_[antecedent]; }

 private:
  struct NearList {
    Count radius = 0;
    RuleList rules;
    bool worthwhile = false;  // whether it is much shorter than the next wider one
  };
  void narrow(const RuleList& wider, RuleList& near, Count radius) const;

  const Ledger* ledger_;
  std::vector<Count> counts_;
  std::vector<Count> needed_;
  std::vector<float> levels_;
  std::vector<float> bars_;
  Count beyond_reach_ = 0;

  std::vector<Count> centre_;
  Count drift_ = 0;              // a bound on how far any margin has moved since then
  std::vector<NearList> lists_;  // the widest first
  RuleList spare_;
};

// The cost of reading a list, in the units of a search's budget.
inline Count work_of(const RuleList& rules) { return 4 * Count(rules.antecedents.size() + 4 * rules.groups.size()); }

}  // namespace ruleveil::priced
