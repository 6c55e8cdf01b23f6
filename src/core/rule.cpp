#include "ruleveil/rule.hpp"

#include <algorithm>

namespace ruleveil {
namespace {

bool side_matches(ItemSpan side, ItemSpan named, bool open) {
  return (open || side.size() == named.size()) && contains_all(side, named);
}

}  // namespace

bool Rule::implies(ItemSpan other_antecedent, ItemSpan other_consequent) const {
  return contains_all(other_antecedent, antecedent) && contains_all(consequent, other_consequent) &&
         std::ranges::all_of(other_antecedent,
                             [&](Item item) { return contains(antecedent, item) || contains(consequent, item); });
}

bool RulePattern::matches_as_written(ItemSpan antecedent, ItemSpan consequent) const {
  return side_matches(antecedent, named.antecedent, open_antecedent) &&
         side_matches(consequent, named.consequent, open_consequent);
}

bool RulePattern::matches(ItemSpan antecedent, ItemSpan consequent) const {
  if (matches_as_written(antecedent, consequent)) return true;
  if (covers_itemset) return contains_all(united(antecedent, consequent), named.whole());
  const auto lies_within = [&](ItemSpan first, ItemSpan second) {
    return contains_all(first, named.antecedent) && contains_all(second, named.consequent);
  };
  return covers_telling && (lies_within(antecedent, consequent) || lies_within(consequent, antecedent)) &&
         std::ranges::none_of(spared, [&](const Rule& kept) { return kept.implies(antecedent, consequent); });
}

}  // namespace ruleveil
