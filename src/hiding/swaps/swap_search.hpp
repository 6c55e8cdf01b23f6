#pragma once

#include "hiding/priced/search_control.hpp"

namespace ruleveil::swaps {

// Hides the secrets by swaps, or erases them by any kind of edit. It throws a hiding_error if it finds no plan, and
// does so early if cells may be replaced instead. `kept` are the rules that must survive. Collective.
HidingPlan plan_swaps(priced::SearchControl& control, const HidingProblem& problem,
                      const priced::SearchSettings& settings, const std::vector<Rule>& kept, Breeding breed);

}  // namespace ruleveil::swaps
