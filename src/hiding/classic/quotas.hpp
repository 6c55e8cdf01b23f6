#pragma once

#include "hiding/classic/draft.hpp"
#include "hiding/classic/programme.hpp"
#include "hiding/classic/row_tally.hpp"

// What `exact` and `exact-rows` share. Rows that hold the same itemsets are one class, and a variable says how many
// rows of a class give up one choice of items.
namespace ruleveil::classic {

// The positions of the sensitive sets that lie within the row.
Itemset sensitive_sets_in(ItemSpan row, const Borders& borders);

// Adds a constraint for each sensitive set, at its own position: enough rows must give it up. Returns the sum of those
// debts. Throws a hiding_error if a set is all frozen.
Count add_debts(IntegerProgramme& programme, const HidingProblem& problem, const Borders& borders);

struct Quota {
  Itemset row_class;
  Itemset removed;
};

// Edits `rows[i]` rows as `quotas[i]` says, the shortest of each class first. Collective.
std::vector<Edit> fill_quotas(const Communicator& ranks, const HidingProblem& problem, const std::vector<Quota>& quotas,
                              const std::vector<Count>& rows, const std::function<Itemset(ItemSpan row)>& class_of);

}  // namespace ruleveil::classic
