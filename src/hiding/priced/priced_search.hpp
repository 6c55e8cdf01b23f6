#pragma once

#include "hiding/method.hpp"
#include "hiding/priced/settings.hpp"
#include "search/population.hpp"

namespace ruleveil::priced {

inline constexpr Honours honours = {
    .edits = true, .keep = true, .freeze = true, .effort = true, .time_limit = true, .checkpoint = true, .swaps = true};

// Hides the secrets by a population of agents over the ledger, the prices and the decoder. Collective.
HidingPlan plan_by_prices(Runtime& runtime, const HidingProblem& problem, Breeding breed);

}  // namespace ruleveil::priced
