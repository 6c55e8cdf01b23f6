#pragma once

#include "search/best_so_far.hpp"
#include "search/islands.hpp"

namespace ruleveil {

// Breeds the generation with this number from the groups of the one before, refines it on this rank's islands, and
// merges their results. It needs and fills only the groups that this rank has islands of. Collective in the team.
std::vector<Group> next_generation(const IslandSearch& search, Count number, const std::vector<Group>& groups,
                                   BestSoFar& best);

}  // namespace ruleveil
