#pragma once

#include "hiding/priced/variants.hpp"
#include "search/population.hpp"

namespace ruleveil::priced {

// Refuses a population that no search on this terrain could have left. A checksum does not show that, since another
// version of the search may have saved it.
void check_saved_search(const Population& population, const Terrain& terrain,
                        const std::vector<std::vector<Label>>& alternatives, Breeding breed);

}  // namespace ruleveil::priced
