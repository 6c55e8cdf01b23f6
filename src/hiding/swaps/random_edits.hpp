#pragma once

#include "hiding/swaps/swap_policy.hpp"

// Edits that are left to chance, with no regard to their price.
namespace ruleveil::swaps {

// Deals the items out anew among a pool's rows of like length, which leaves all their ties to chance at once. Any
// smaller change would leave an item's closest partners at the top of its list. The edits have the data's row numbers.
std::vector<Edit> shuffle_items(const RowPool& pool, const SwapPolicy& policy, ItemSpan items, std::uint64_t key);

// Takes each of the items from a random share of its rows, which leaves its ties as they are.
std::vector<Edit> thin_items(const RowPool& pool, const SwapPolicy& policy, ItemSpan items, double share,
                             std::uint64_t key);

}  // namespace ruleveil::swaps
