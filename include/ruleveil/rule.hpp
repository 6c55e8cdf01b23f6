#pragma once

#include <compare>

#include "ruleveil/itemset.hpp"

namespace ruleveil {

struct Rule {
  Itemset antecedent;
  Itemset consequent;

  Itemset whole() const { return united(antecedent, consequent); }
  // Whether the other rule has at least this one's support and confidence, in any database.
  bool implies(ItemSpan other_antecedent, ItemSpan other_consequent) const;
  bool operator==(const Rule&) const = default;
  std::strong_ordering operator<=>(const Rule&) const = default;
};

struct RuleCounts {
  Count whole = 0;  // rows that hold both sides
  Count antecedent = 0;

  double confidence() const { return antecedent == 0 ? 0 : double(whole) / double(antecedent); }
  bool operator==(const RuleCounts&) const = default;
};

// A rule as an owner names it. An open side (`*`) stands for its named items and zero or more others.
struct RulePattern {
  Rule named;
  bool open_antecedent = false;
  bool open_consequent = false;
  Count line = 0;  // in the rule file, so that a log can point to a secret without spelling it out
  // Whether it also stands for the rules that tell it: those with its two sides within their own, in either direction.
  bool covers_telling = false;
  std::vector<Rule> spared;  // rules to keep: the cover leaves out these, and those that hold wherever they do
  // Whether it stands for every rule that has all its items, on whichever side, as a secret that is erased does.
  bool covers_itemset = false;

  bool has_star() const { return open_antecedent || open_consequent; }
  // Whether it stands for one rule alone.
  bool is_exact() const { return !has_star() && !covers_telling && !covers_itemset; }
  bool matches_as_written(ItemSpan antecedent, ItemSpan consequent) const;
  bool matches(ItemSpan antecedent, ItemSpan consequent) const;
};

}  // namespace ruleveil
