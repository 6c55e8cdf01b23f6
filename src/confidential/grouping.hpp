#pragma once

#include "parallel/communicator.hpp"
#include "ruleveil/partition.hpp"

// RobFrugal's groups (Giannotti, Lakshmanan, Monreale, Pedreschi and Wang, 2013): items that get one padded count.
namespace ruleveil::confidential {

using Groups = std::vector<Itemset>;

// Cuts the items that have a count but no group yet, by falling count, into groups of `least_size`. A remainder joins
// the last group.
void group_new_items(std::span<const Count> counts, Count least_size, Groups& groups);

// Swaps members until no row holds a whole group, since that itemset would have no look-alike. Collective.
void make_robust(const Communicator& ranks, const Partition& rows, std::span<const Count> counts, Groups& groups);

}  // namespace ruleveil::confidential
