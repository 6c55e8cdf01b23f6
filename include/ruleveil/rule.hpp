#pragma once

#include <compare>

#include "ruleveil/itemset.hpp"

namespace ruleveil {

struct Rule {
  Itemset antecedent;
  Itemset consequent;

  Itemset whole() const { return united(antecedent, consequent); }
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

  bool is_exact() const { return !open_antecedent && !open_consequent; }
  bool matches(ItemSpan antecedent, ItemSpan consequent) const;
};

}  // namespace ruleveil
