#pragma once

#include "hiding/priced/pool.hpp"
#include "search/population.hpp"

namespace ruleveil::priced {

// Whether its edits are open to the pool's rows.
bool fits(const Plan& plan, const SearchSpace& space);

// Refuses a population that this search could not have left. A checksum does not show that, since another
// version of the search may have saved it.
void check_saved_search(const Population& population, const std::function<bool(const Agent&)>& has_fitting_solution,
                        const std::vector<std::vector<Label>>& alternatives, Breeding breed);

}  // namespace ruleveil::priced
