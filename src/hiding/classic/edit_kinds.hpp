#pragma once

#include "hiding/problem.hpp"

// Each of these refuses a problem whose kind of edits the method cannot keep to. On a table, no method leaves a blank
// where a secret was unless the owner asks for it.
namespace ruleveil {

void require_removals(const HidingProblem& problem);
// On a table, adding a value replaces the one that its column had.
void require_additions(const HidingProblem& problem);
void require_additions_and_removals(const HidingProblem& problem);
void require_added_rows(const HidingProblem& problem);

}  // namespace ruleveil
