#pragma once

#include "hiding/secret_rules.hpp"

namespace ruleveil {

// Each edit of a row must update every secret rule that the row holds, and in dense data a few secrets cover very many.
// This shortens the list of find_secret_rules until a mean row holds at most `most_rules_of_row`, if it can. First go
// the rules that only insertions could expose, so the caller must look for those afterwards. Then the secrets with the
// most rules get the demand that their itemsets be rare, which hides all their rules.
std::vector<SecretRule> fewer_secret_rules(std::vector<SecretRule> rules, std::span<const RulePattern> secrets,
                                           Count rows, double most_rules_of_row);

}  // namespace ruleveil
