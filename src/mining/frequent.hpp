#pragma once

#include "core/itemset_table.hpp"
#include "mining/limits.hpp"
#include "parallel/runtime.hpp"
#include "ruleveil/partition.hpp"

namespace ruleveil {

// Every non-empty itemset in at least `min_count` rows, with its exact count. The table is the same, in the same
// order, on every rank and for any number of ranks and threads. Items are below `item_count`. Collective.
ItemsetTable mine_frequent(Runtime& runtime, const Partition& rows, Item item_count, Count min_count,
                           const MiningLimits& limits);

}  // namespace ruleveil
