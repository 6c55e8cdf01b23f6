#include "ruleveil/rule.hpp"

namespace ruleveil {
namespace {

bool side_matches(ItemSpan side, ItemSpan named, bool open) {
  return (open || side.size() == named.size()) && contains_all(side, named);
}

}  // namespace

bool RulePattern::matches(ItemSpan antecedent, ItemSpan consequent) const {
  return side_matches(antecedent, named.antecedent, open_antecedent) &&
         side_matches(consequent, named.consequent, open_consequent);
}

}  // namespace ruleveil
