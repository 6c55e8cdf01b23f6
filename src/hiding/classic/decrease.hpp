#pragma once

#include "hiding/classic/draft.hpp"

// DSR: hiding a rule by decreasing the support of its right side. Every call is collective.
namespace ruleveil::classic {

// The items that DSR may take from a rule: its consequent or, if all of that is frozen, its antecedent. Throws a
// hiding_error if that leaves none. Not collective.
Itemset removable_items(const Draft& draft, const Secret& secret);

// Takes the commonest removable item from the shortest rows that hold the rule, until it is hidden. Rows and items
// that also serve more of `peers` come first.
void decrease_consequent(Draft& draft, const Secret& secret, Secrets peers = {});

// Hides every sensitive rule that holds, and again those that come back.
void finish_with_dsr(Draft& draft);

}  // namespace ruleveil::classic

namespace ruleveil {

// `edits` of this rank's rows, and the removals that it takes after them for no sensitive rule to hold.
std::vector<Edit> finished_with_dsr(const Communicator& ranks, const HidingProblem& problem,
                                    const std::vector<Edit>& edits);

}  // namespace ruleveil
