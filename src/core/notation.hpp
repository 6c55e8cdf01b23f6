#pragma once

#include <string>
#include <string_view>

#include "ruleveil/dictionary.hpp"
#include "ruleveil/rule.hpp"

// Rules as users type them: `{bread, "nuts, salted"} => {butter, *}`.
namespace ruleveil {

// The name itself or, if it could be misread inside braces, the name in double quotes with its own quotes doubled.
std::string typed_name(std::string_view name);

std::string typed_itemset(ItemSpan items, const Dictionary& dictionary);
std::string typed_rule(const Rule& rule, const Dictionary& dictionary);
std::string typed_pattern(const RulePattern& pattern, const Dictionary& dictionary);

}  // namespace ruleveil
