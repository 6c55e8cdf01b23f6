#pragma once

#include "hiding/impact_counter.hpp"
#include "ruleveil/impact.hpp"

namespace ruleveil {

// What hiding did for one secret, in the verdict's items.
struct SecretEffort {
  Count line = 0;
  Itemset named;
  Count rows = 0;  // about how many were edited for it
};

// Shares the lost and ghost rules out among the secrets. A rule goes to those that name one of its edited items or, in
// a table, that item's column, by how many of the rule's rows their edits are likely to have met. Nothing, if the
// verdict has such rules but lists none. `column_of` has a number for each item: its column's, or one of its own.
// Collective.
std::vector<SecretCost> share_side_effects(const ItemsetCounter& release, const Verdict& verdict,
                                           std::span<const SecretEffort> secrets,
                                           std::span<const std::uint32_t> column_of);

}  // namespace ruleveil
