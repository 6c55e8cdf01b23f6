#pragma once

#include "hiding/method.hpp"
#include "search/population.hpp"

namespace ruleveil::priced {

inline constexpr Honours honours = {
    .edits = true, .keep = true, .freeze = true, .effort = true, .time_limit = true, .checkpoint = true};
inline const std::vector<std::string_view> tuning = {"population", "pool", "work", "growth"};

// Hides the secrets by a population of agents over the ledger, the prices and the decoder. Collective.
HidingPlan plan_by_prices(Runtime& runtime, const HidingProblem& problem, Breeding breed);

}  // namespace ruleveil::priced
