#pragma once

#include "hiding/classic/draft.hpp"

// ISL: hiding a rule by increasing the support of its left side. Every call is collective.
namespace ruleveil::classic {

// Adds the antecedent to rows that hold neither side, until the rule is hidden: first those where that also serves more
// of `peers`, then those that lack the fewest items, then the shortest. No edit brings a sensitive rule nearer to
// holding. If there are too few such rows, it edits none and returns false.
bool increase_antecedent(Draft& draft, const Secret& secret, Secrets peers = {});

// Hides each rule of each group by ISL if that alone can do it and by DSR if not, preferring edits that serve the
// rest of its group. Then hides the rules that came back.
void hide_by_isl_or_dsr(Draft& draft, const std::vector<Secrets>& groups);

}  // namespace ruleveil::classic
